#include "collapse/format/foreign.h"

#include "base/lines.h"

#define GIVE_STACKS "give it perf.data, perf script text, folded stacks, pprof or a flame graph"
#define OTHER_JSON "JSON, but neither a V8 .cpuprofile nor speedscope's; " GIVE_STACKS
#define GO_TEXT "a pprof profile as text; convert it with go tool pprof -proto"

struct signature {
    struct fg_text bytes;
    const char *explanation;
};

#define SIGNATURE(literal, explanation)                                                            \
    {                                                                                              \
        {literal, sizeof(literal) - 1}, explanation                                                \
    }

static const struct signature at_the_start[] = {
    SIGNATURE("\xff\xfe", FG_UTF_16_ADVICE),
    SIGNATURE("\xfe\xff", FG_UTF_16_ADVICE),
    SIGNATURE("\177ELF", "a program, not a profile; profile it with fgraph record"),
    SIGNATURE("\x28\xb5\x2f\xfd", "compressed with zstd; pipe it in through zstdcat"),
    SIGNATURE("\3757zXZ", "compressed with xz; pipe it in through xzcat"),
    SIGNATURE("BZh91AY", "compressed with bzip2; pipe it in through bzcat"),
    SIGNATURE("PK\3\4", "a zip archive; unpack it first"),
    SIGNATURE("\x89PNG", "a PNG picture, which holds no stacks; " GIVE_STACKS),
    SIGNATURE("%PDF-", "a PDF document, which holds no stacks; " GIVE_STACKS),
    SIGNATURE("FLR\0", "a Java Flight Recorder file; convert it to folded stacks first"),
    SIGNATURE("PERFFILE", "a perf.data from before Linux 3.3; convert it with perf script"),
    SIGNATURE("<!DOCTYPE html", "a web page; if it shows a profile, download the raw file"),
    SIGNATURE("<!doctype html", "a web page; if it shows a profile, download the raw file"),
    SIGNATURE("{\"type\": \"attached_probes", "bpftrace's JSON; run it again without -f json"),
    SIGNATURE("{\"", OTHER_JSON),
    SIGNATURE("{\n", OTHER_JSON),
    SIGNATURE("{\r\n", OTHER_JSON),
    SIGNATURE("[{\"", OTHER_JSON),
};

static const struct signature at_a_line_start[] = {
    SIGNATURE("# Overhead ", "the output of perf report; give fgraph the perf.data itself"),
    SIGNATURE("# Children ", "the output of perf report; give fgraph the perf.data itself"),
    SIGNATURE(" Performance counter stats", "the output of perf stat, which has no stacks; "
                                            "record some with fgraph record"),
    SIGNATURE("# callgrind format", "a callgrind profile, which has no whole stacks"),
    SIGNATURE("heap profile: ", GO_TEXT),
    SIGNATURE("goroutine profile: ", GO_TEXT),
    SIGNATURE("Flat profile:", "the output of gprof, which has no whole stacks"),
};

enum { LINES_TO_SEARCH = 50, EXCERPT_LENGTH = 80 };

static bool refuse(const struct signature *signatures, size_t count, struct fg_text text,
                   struct fg_error *error)
{
    for (size_t i = 0; i < count; i++) {
        struct fg_text bytes = signatures[i].bytes;
        if (fg_text_common_prefix(text, bytes) == bytes.length) {
            fg_error_set(error, "it is %s", signatures[i].explanation);
            return true;
        }
    }
    return false;
}

bool fg_refuse_bare_returns(struct fg_text head, struct fg_error *error)
{
    while (fg_text_drop_suffix(&head, "\n") || fg_text_drop_suffix(&head, "\r"))
        ;
    if (fg_text_first(head, '\n') || fg_text_first(head, '\0') || !fg_text_first(head, '\r'))
        return false;
    fg_error_set(error, "its lines end in a bare CR; convert it with tr '\\r' '\\n'");
    return true;
}

bool fg_refuse_foreign(struct fg_text head, struct fg_error *error)
{
    if (refuse(at_the_start, FG_COUNT(at_the_start), head, error))
        return true;
    struct fg_lines lines = fg_lines_of(head);
    for (struct fg_text line; lines.number < LINES_TO_SEARCH && fg_lines_next(&lines, &line);) {
        if (refuse(at_a_line_start, FG_COUNT(at_a_line_start), line, error))
            return true;
    }
    return false;
}

/* Detects UTF-16LE without a byte-order mark, as iconv writes it. */
static bool is_wide_ascii(struct fg_text head)
{
    for (size_t i = 0; i < FG_MIN(head.length, EXCERPT_LENGTH); i++) {
        if ((head.data[i] == '\0') != (i % 2 == 1))
            return false;
    }
    return head.length > 1;
}

void fg_explain_unknown(struct fg_text head, bool is_all, struct fg_error *error)
{
    if (is_wide_ascii(head)) {
        fg_error_set(error, "it is " FG_UTF_16_ADVICE);
        return;
    }
    if (fg_text_first(head, '\0')) {
        fg_error_set(error, "it is binary data of no format that fgraph knows; " GIVE_STACKS);
        return;
    }
    if (fg_text_starts(head, "Attach") && fg_text_find(head, " probe")) {
        fg_error_set(error, "bpftrace printed no map; count stacks as in @[ustack] = count(), and "
                            "end it with Ctrl-C or exit()");
        return;
    }
    if (fg_text_starts(head, "Sampling at ") || fg_text_starts(head, "Tracing ")) {
        fg_error_set(error, "the tracer printed its banner, but no counted stack; "
                            "trace a busier or a longer run, and end it with Ctrl-C");
        return;
    }
    struct fg_lines lines = fg_lines_of(head);
    bool has_comments = false;
    for (struct fg_text line; fg_lines_next(&lines, &line);) {
        has_comments |= fg_text_starts(line, "#");
        if (!line.length || fg_text_starts(line, "#"))
            continue;
        line.length = FG_MIN(line.length, EXCERPT_LENGTH);
        fg_error_set(error, "no stacks in a format that fgraph knows; line %zu is \"%.*s\"; %s",
                     lines.number, FG_PRINTED(line), GIVE_STACKS);
        return;
    }
    if (!is_all && lines.number >= FG_MAX_PROBED_LINES)
        fg_error_set(error, "its first %zu lines are blank or comments; remove them", lines.number);
    else if (!is_all)
        fg_error_set(error, "a line is longer than the limit of %d MiB",
                     FG_SAMPLE_SIZE_LIMIT >> 20);
    else if (has_comments)
        fg_error_set(error, "it has comments but no samples; record a busier or a longer run");
    else
        fg_error_set(error, "it is empty; check that the command that made it succeeded");
}
