/* options.h: what the user asks of the recorder. */
#ifndef FG_RECORD_OPTIONS_H
#define FG_RECORD_OPTIONS_H

#include "base/ids.h"
#include "base/pattern.h"

enum fg_call_graph { FG_CALL_GRAPH_AUTO, FG_CALL_GRAPH_FP, FG_CALL_GRAPH_DWARF, FG_CALL_GRAPH_LBR };

enum fg_allocation_mode { FG_NO_ALLOCATIONS, FG_ALL_ALLOCATIONS, FG_LIVE_ALLOCATIONS };

enum { FG_STACK_COPY_LIMIT = 65528 };

/* What makes a flight recorder take a snapshot: passing any of these that is not 0. */
struct fg_trigger_options {
    double cpu_percent;
    uint64_t wait, call;
    struct fg_pattern *focus; /* that a frame of the wait or the call must match, or NULL */
};

/* A number that is 0 was not given. */
struct fg_record_options {
    char *const *command;   /* up to a NULL; or NULL */
    bool diverts_output;    /* the command's standard output goes to standard error */
    int output;             /* or else a file that takes all its output, and it gets no input */
    bool holds_in_shell;    /* a shell waits in place of the fork of fgraph; it needs `output` */
    bool is_detached;       /* it has its own session, and so cannot reach the terminal */
    unsigned confined_cpus; /* it runs on only so many CPUs, the same for every command */
    struct fg_ids processes, threads, cpus;
    FG_VECTOR(char *) process_names;
    bool excludes_children; /* child processes, but not threads */
    bool all_cpus;
    const char *cgroups; /* with commas between */
    uint64_t duration;

    uint64_t last; /* how much of the past it keeps */
    struct fg_trigger_options trigger;
    bool switches_output;
    uint64_t switch_period, switch_size;
    unsigned max_files;

    const char *const *events; /* each may be a list, with commas between */
    size_t event_count;
    uint64_t frequency, period;
    uint64_t default_frequency; /* the kernel's limit lowers it without a message */
    uint64_t min_pause;         /* between polls, unless a runtime needs them sooner */
    bool keeps_idle, keeps_switches;
    enum fg_allocation_mode allocations;
    const char *const *timed; /* what --latency names */
    size_t timed_count;
    bool keeps_wakers;
    bool is_exact; /* no wait, call or block is skipped, however many there are */

    enum fg_call_graph call_graph;
    uint32_t stack_size;
    uint64_t ring_size;
    bool shares_locked_memory; /* with another recording, which is opened after this one */
    bool is_uncompressed;
};

static inline bool fg_record_attaches(const struct fg_record_options *options)
{
    return options->processes.count || options->process_names.count || options->threads.count;
}

/* Whether it records whole CPUs or cgroups, and not chosen threads. */
static inline bool fg_record_is_wide(const struct fg_record_options *options)
{
    return !fg_record_attaches(options) &&
           (options->all_cpus || options->cpus.count || options->cgroups);
}

/* Whether it records the command itself. Otherwise a command only sets how long to record. */
static inline bool fg_record_launches(const struct fg_record_options *options)
{
    return !fg_record_attaches(options) && !fg_record_is_wide(options);
}

/* Whether it is written as many parts, and may run for ever. */
static inline bool fg_record_is_continuous(const struct fg_record_options *options)
{
    return options->last || options->switches_output;
}

static inline bool fg_record_has_trigger(const struct fg_record_options *options)
{
    return options->trigger.cpu_percent > 0 || options->trigger.wait || options->trigger.call;
}

static inline bool fg_record_needs_perf_events(const struct fg_record_options *options)
{
    return options->event_count || options->keeps_switches || options->cpus.count ||
           options->call_graph == FG_CALL_GRAPH_LBR;
}

#endif
