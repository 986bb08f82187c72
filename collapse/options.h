/* options.h: what the user asks of every reader. */
#ifndef FG_COLLAPSE_OPTIONS_H
#define FG_COLLAPSE_OPTIONS_H

#include "base/pattern.h"
#include "base/stream.h"
#include "collapse/aggregate/window.h"
#include "process/recording.h"
#include "symbol/options.h"

/* What the root frame of each stack stands for. */
enum fg_group {
    FG_GROUP_COMM,
    FG_GROUP_PID,
    FG_GROUP_TID,
    FG_GROUP_CPU,
    FG_GROUP_NONE,
    FG_GROUP_FILE
};

struct fg_read_options {
    const char *format; /* NULL to detect it from the content */
    const char *event;  /* NULL for the first */
    const char *map;    /* the bpftrace map to read; NULL for the first */
    const char *weight_field;
    bool count_samples;
    enum fg_group group_by;
    struct fg_pattern *comm;
    struct fg_window window;
    enum fg_measure measure;
    bool is_measure_implied; /* by min_wait or wait_state */
    uint64_t min_wait;
    enum fg_wait_state wait_state;
    bool has_min_wait, has_wait_state; /* they were given, and override a recording's defaults */
    double time_unit;                  /* nanoseconds, where the input does not say; or 0 */
    bool omits_stacks; /* of a recording's samples, so that only their threads are left */
    bool keep_timeline;
    bool keep_order; /* as a timeline, even of input without times */
    struct fg_symbol_options naming;
    unsigned jobs;
    fg_progress *progress;
};

#endif
