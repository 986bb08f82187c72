#include "symbol/advice.h"

#include "base/memory.h"

#include <unistd.h>

#define FOR_NODE                                                                                   \
    "for the names of JavaScript functions, run node with --perf-basic-prof, "                     \
    "or let fgraph record Node.js 18, 20, 22 or 24"

static const struct {
    const char *file; /* its name up to the first dot */
    const char *advice;
} runtimes[] = {
    {"libjvm", "for the names of Java methods, run java with -XX:+PreserveFramePointer "
               "-XX:+UnlockDiagnosticVMOptions -XX:+DumpPerfMapAtExit, or let fgraph record JDK "
               "11, 17, 21 or 25"},
    {"node", FOR_NODE},
    {"nodejs", FOR_NODE},
    {"libnode", FOR_NODE},
    {"libcoreclr", "for the names of .NET methods, set DOTNET_PerfMapEnabled=1"},
    {"beam", "for the names of Erlang functions, run erl with +JPperf true"},
};

const char *fg_jit_advice(struct fg_text path)
{
    struct fg_text name = fg_text_basename(path);
    name = fg_text_take_until(&name, '.');
    for (size_t i = 0; i < FG_COUNT(runtimes); i++) {
        if (fg_text_is(name, runtimes[i].file))
            return runtimes[i].advice;
    }
    return NULL;
}

const char *fg_advice_by_user(const char *for_root, const char *for_others)
{
    return geteuid() == 0 ? for_root : for_others;
}
