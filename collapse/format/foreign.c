#include "collapse/format/foreign.h"

#include "base/buffer.h"
#include "base/lines.h"
#include "collapse/format/unknown.h"

#include <unistd.h>

#define THROUGH_SPEEDSCOPE "open it in speedscope, and give fgraph what that exports"
#define WEB_PAGE "a web page; if it shows a profile, download the raw file"
#define PERF_REPORT "the output of perf report; give fgraph the perf.data itself"
#define GO_TEXT "a pprof profile as text; convert it with go tool pprof -proto"
#define GPERFTOOLS(kind)                                                                           \
    "a " kind " profile of gperftools; convert it with google-pprof --collapsed PROGRAM FILE"
#define INSTRUMENTS                                                                                \
    "a trace of Instruments; convert it with xctrace export --input FILE --xpath "                 \
    "'//table[@schema=\"time-profile\"]' | inferno-collapse-xctrace"
#define INSTRUMENTS_COPY "a call tree copied from Instruments; " THROUGH_SPEEDSCOPE
#define VTUNE_REPORT "a report of VTune; convert it with inferno-collapse-vtune FILE"
#define CALLGRIND                                                                                  \
    "a callgrind profile, which has no whole stacks; to have them estimated, " THROUGH_SPEEDSCOPE
#define V8_LOG(kind) kind " of V8's --prof; run the program under node --cpu-prof or fgraph record"
#define ANDROID_TRACE                                                                              \
    "a method trace of Android; open it in the Firefox Profiler, and give fgraph what that saves"

struct signature {
    struct fg_text start;
    const char *also; /* must follow soon, where the start alone is not enough; or NULL */
    const char *explanation;
};

#define BYTES(literal)                                                                             \
    {                                                                                              \
        literal, sizeof(literal) - 1                                                               \
    }

static const struct signature of_the_file[] = {
    {BYTES("\xff\xfe"), NULL, FG_UTF_16_ADVICE},
    {BYTES("\xfe\xff"), NULL, FG_UTF_16_ADVICE},
    {BYTES("\177ELF"), NULL, "a program, not a profile; profile it with fgraph record"},
    {BYTES("\x28\xb5\x2f\xfd"), NULL, "compressed with zstd; pipe it in through zstdcat"},
    {BYTES("\3757zXZ"), NULL, "compressed with xz; pipe it in through xzcat"},
    {BYTES("BZh"), "1AY&SY", "compressed with bzip2; pipe it in through bzcat"},
    {BYTES("PK\3\4"), ".trace/", "a zip archive; unpacked, it is " INSTRUMENTS},
    {BYTES("PK\3\4"), NULL, "a zip archive; unpack it first"},
    {BYTES("\x89PNG"), NULL, "a PNG picture, which holds no stacks; " FG_GIVE_STACKS},
    {BYTES("%PDF-"), NULL, "a PDF document, which holds no stacks; " FG_GIVE_STACKS},
    {BYTES("<!DOCTYPE html"), NULL, WEB_PAGE},
    {BYTES("<!doctype html"), NULL, WEB_PAGE},
    {BYTES("<html"), "<head", WEB_PAGE},
    {BYTES("PERFFILE"), NULL, "a perf.data from before Linux 3.3; convert it with perf script"},
    {BYTES("\0\0\0\0\0\0\0\0\3\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0"), NULL, GPERFTOOLS("CPU")},
    {BYTES("\0\0\0\0\3\0\0\0\0\0\0\0"), NULL, GPERFTOOLS("CPU")},
    {BYTES("--- symbol\nbinary="), NULL, GPERFTOOLS("raw")},
    {BYTES("heap profile: "), "@ heapprofile", GPERFTOOLS("heap")},
    {BYTES("heap profile: "), "@ heap_v2", GPERFTOOLS("heap")},
    {BYTES("heap_v2/"), NULL,
     "a heap profile of jemalloc; convert it with jeprof --collapsed PROGRAM FILE"},
    {BYTES("v "), "\nX ",
     "a recording of heaptrack; convert it with heaptrack_print FILE -F stacks.folded"},
    {BYTES("reading file \""), "\nDebuggee command was: ",
     "the report of heaptrack_print; run that again with -F stacks.folded"},
    {BYTES("desc: "), "\ntime_unit: ", "a heap profile of massif; read it with ms_print FILE"},
    {BYTES("{"), "\"dhatFileVersion\"", "a heap profile of DHAT; read it with dh_view.html"},
    {BYTES("gmon\1\0\0\0"), NULL, "a profile for gprof, which has no whole stacks"},
    {BYTES("hdrb"), "hetb", "an event log of GHC; convert it with hs-speedscope FILE"},
    {BYTES("{"), "\"cost_centres\"", "a profile of GHC, as JSON; " THROUGH_SPEEDSCOPE},
    {BYTES("v8-version,"), NULL, V8_LOG("a log")},
    {BYTES("shared-library,"), NULL, V8_LOG("a log")},
    {BYTES("{"), "\"SHARED_LIB\"", V8_LOG("a preprocessed log")},
    {BYTES("{"), "\"selfSize\"", "a heap profile of V8; " THROUGH_SPEEDSCOPE},
    {BYTES("{"), "\"node_fields\"",
     "a heap snapshot of V8, which has objects and no stacks; read it in Chrome's DevTools"},
    {BYTES("{"), "\"missed_samples\"",
     "a profile of Ruby's stackprof; convert it with stackprof --stackcollapse FILE"},
    {BYTES("{\"version\":1,\"recording\":"), NULL, "a timeline of Safari; " THROUGH_SPEEDSCOPE},
    {BYTES("<?xml"), "<trace-query-result",
     "an export of xctrace; convert it with inferno-collapse-xctrace FILE"},
    {BYTES("@ "), " samples]\n",
     "a call graph of pmcstat; convert it with stackcollapse-pmc.pl FILE"},
    {BYTES("SIMPLEPERF"), NULL, "a report of simpleperf; give fgraph the perf.data itself"},
    {BYTES("*version\n"), NULL, ANDROID_TRACE},
    {BYTES("SLOW"), "\xf3", ANDROID_TRACE},
};

/* These are sought in the first lines, without their indentation. */
static const struct signature of_a_line[] = {
    {BYTES("# Overhead "), NULL, PERF_REPORT},
    {BYTES("# Children "), NULL, PERF_REPORT},
    {BYTES("Performance counter stats"), NULL,
     "the output of perf stat, which has no stacks; record some with fgraph record"},
    {BYTES("% time "), " usecs/call ",
     "the table of strace -c, which has no stacks; record some with fgraph record --latency "
     "syscall"},
    {BYTES("# callgrind format"), NULL, CALLGRIND},
    {BYTES("events: "), "\nfn=", CALLGRIND},
    {BYTES("heap profile: "), NULL, GO_TEXT},
    {BYTES("goroutine profile: "), NULL, GO_TEXT},
    {BYTES("Flat profile:"), NULL, "the output of gprof, which has no whole stacks"},
    {BYTES("ncalls  tottime "), NULL,
     "the table of Python's cProfile, which has no whole stacks; "
     "run the program under fgraph record"},
    {BYTES("Statistical profiling result from "), NULL, V8_LOG("the report")},
    {BYTES("total time  ="), "\nCOST CENTRE",
     "a profile of GHC; convert it with inferno-collapse-ghcprof FILE"},
    {BYTES("Analysis of sampling "), NULL,
     "the output of macOS's sample; convert it with inferno-collapse-sample FILE"},
    {BYTES("Weight\t"), "\tSymbol Name", INSTRUMENTS_COPY},
    {BYTES("Running Time\t"), "\tSymbol Name", INSTRUMENTS_COPY},
    {BYTES("Bytes Used\t"), "\tSymbol Name", INSTRUMENTS_COPY},
    {BYTES("Function Stack,"), NULL, VTUNE_REPORT},
    {BYTES("war:Column filter is ON"), NULL, VTUNE_REPORT},
    {BYTES("Level,Function Name,"), NULL,
     "a call tree of Visual Studio; convert it with inferno-collapse-vsprof FILE"},
};

/* A directory is known by an entry in it. */
static const struct {
    const char *entry, *explanation;
} of_a_directory[] = {
    {"form.template", INSTRUMENTS},
    {"config/collection.cfg", "a result of VTune; convert it with vtune -R top-down -r FILE "
                              "-format csv -csv-delimiter comma -column 'CPU Time:Self,Module' | "
                              "inferno-collapse-vtune"},
};

enum { LINES_TO_SEARCH = 50, BYTES_TO_SEARCH = 4096 };

static bool refuse(const struct signature *signatures, size_t count, struct fg_text text,
                   struct fg_error *error)
{
    text.length = FG_MIN(text.length, BYTES_TO_SEARCH);
    for (const struct signature *known = signatures; known < signatures + count; known++) {
        if (fg_text_common_prefix(text, known->start) == known->start.length &&
            (!known->also || fg_text_find(text, known->also))) {
            fg_error_set(error, "it is %s", known->explanation);
            return true;
        }
    }
    return false;
}

bool fg_refuse_foreign(struct fg_text head, struct fg_error *error)
{
    if (refuse(of_the_file, FG_COUNT(of_the_file), head, error))
        return true;
    struct fg_lines lines = fg_lines_of(head);
    for (struct fg_text line; lines.number < LINES_TO_SEARCH && fg_lines_next(&lines, &line);) {
        struct fg_text rest = fg_text_from(head, fg_text_trim(line).data);
        if (refuse(of_a_line, FG_COUNT(of_a_line), rest, error))
            return true;
    }
    return false;
}

void fg_explain_directory(const char *path, struct fg_error *error)
{
    fg_error_set(error,
                 "it is a directory, and not one that perf record made; name the files in it");
    for (size_t i = 0; i < FG_COUNT(of_a_directory); i++) {
        char *entry = fg_format("%s/%s", path, of_a_directory[i].entry);
        if (access(entry, F_OK) == 0)
            fg_error_set(error, "it is %s", of_a_directory[i].explanation);
        free(entry);
    }
}
