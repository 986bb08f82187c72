/* probes.c: each reader's probe claims its own files, and none of any other format. */
#include "collapse/format/detect.h"
#include "tests/unit/unit.h"

#include <fnmatch.h>
#include <ftw.h>

/* The first pattern that matches a file's path gives its format. "" is for what no reader reads. */
static const struct {
    const char *pattern, *format;
} formats[] = {
    {"*/foreign/*", ""},
    {"*/@(perf-map|jitdump|kallsyms|nameattr|palette|runtime-tables)/*", ""},
    {"*@(-vectors.txt|index.tsv)", ""},
    {"*/version-?-@(diff|compare).want", "folded-diff"},
    {"*.@(want|folded)", "folded"},
    {"*/folded-*", "folded"},
    {"*.data", "perf"},
    {"*.svg", "svg"},
    {"*.jfr*", "jfr"},
    {"*.pb.gz", "pprof"},
    {"*.speedscope.json*", "speedscope"},
    {"*cpuprofile*", "cpuprofile"},
    {"*/@(trace-event/|chrome-trace)*", "trace-event"},
    {"*/@(firefox/|samply|gecko)*", "firefox"},
    {"*/@(bpftrace-json/*|bpftrace-*.json)", "bpftrace-json"},
    {"*/bpftrace*", "bpftrace"},
    {"*/bcc-hist*", "bcc-histogram"},
    {"*/bcc*", "bcc"},
    {"*/dtrace*", "dtrace"},
    {"*/systemtap*", "systemtap"},
    {"*/@(jstack-json/|dump-to-file-*.json)*", "jstack-json"},
    {"*/@(jstack|jcmd|dump-to-file)*", "jstack"},
    {"*/gdb*", "gdb"},
    {"*/values/*", "values"},
    {"*/@(perf|sym)-*", "perf-script"},
};

static size_t faults;
static struct fg_names tried; /* the formats that had a file */

static const char *format_of(const char *path)
{
    for (size_t i = 0; i < FG_COUNT(formats); i++) {
        if (fnmatch(formats[i].pattern, path, FNM_EXTMATCH) == 0)
            return formats[i].format;
    }
    fail_msg("%s has no format in the table", path);
    return "";
}

/* Some files are of two formats. The order of the probes, and foreign.c, tell these apart. */
static const struct {
    const char *pattern, *reader;
} overlaps[] = {
    {"*/version-?-@(diff|compare).want", "folded"}, /* whose names would end in a number */
    {"*/bpftrace-perf-mode.in", "perf-script"},     /* it imitates perf's frames */
    {"*/@(cachegrind.out|strace.txt)", "values"},   /* they are mostly columns of numbers */
};

static bool should_claim(const char *reader, const char *path)
{
    for (size_t i = 0; i < FG_COUNT(overlaps); i++) {
        if (!strcmp(reader, overlaps[i].reader) &&
            fnmatch(overlaps[i].pattern, path, FNM_EXTMATCH) == 0)
            return true;
    }
    return !strcmp(reader, format_of(path));
}

static int probe_file(const char *path, const struct stat *status, int type)
{
    (void)status;
    if (type != FTW_F)
        return 0;
    fg_names_intern(&tried, fg_text_of(format_of(path)));
    struct fg_error error;
    struct fg_stream *stream = fg_stream_open(path, NULL, &error);
    struct fg_text head = FG_TEXT("");
    assert_true(stream && fg_stream_peek(stream, 1 << 20, &head, &error));
    const struct fg_reader *reader;
    for (size_t i = 0; (reader = fg_reader_at(i)); i++) {
        bool claims = reader->probe(head);
        if (claims == should_claim(reader->name, path))
            continue;
        print_error("%s %s %s\n", reader->name, claims ? "claims" : "does not claim", path);
        faults++;
    }
    fg_stream_close(stream);
    return 0;
}

TEST(each_file_is_claimed_by_its_own_reader_alone)
{
    assert_int_equal(ftw("tests/data", probe_file, 8), 0);
    assert_int_equal(ftw("tests/fuzz/seeds", probe_file, 8), 0);
    assert_int_equal(faults, 0);
    const struct fg_reader *reader;
    for (size_t i = 0; (reader = fg_reader_at(i)); i++) {
        if (!fg_names_find(&tried, fg_text_of(reader->name), &(fg_name_id){0}))
            fail_msg("no file has the format %s", reader->name);
    }
    fg_names_free(&tried);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_file_is_claimed_by_its_own_reader_alone)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
