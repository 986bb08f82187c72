/* sample.h: what is known of a sample, apart from its stack. */
#ifndef FG_SAMPLE_H
#define FG_SAMPLE_H

#include "base/text.h"

enum fg_sample_field {
    FG_HAS_COMM = 1 << 0,
    FG_HAS_PID = 1 << 1,
    FG_HAS_TID = 1 << 2,
    FG_HAS_CPU = 1 << 3,
    FG_HAS_TIME = 1 << 4,
    FG_HAS_PERIOD = 1 << 5,
    FG_HAS_EVENT = 1 << 6,
    FG_HAS_CHAIN = 1 << 7,
    FG_HAS_SWITCH = 1 << 8, /* the fields of sched:sched_switch */
};

/* Why a thread left its CPU. */
enum fg_prev_state { FG_STATE_BLOCKED, FG_STATE_PREEMPTED, FG_STATE_DEAD };

struct fg_sample {
    unsigned fields; /* which of the following were recorded */
    struct fg_text comm, event;
    int32_t pid, tid, cpu;
    uint64_t time, period;
    int32_t previous_tid, next_tid;
    enum fg_prev_state prev_state; /* also in the record of a switch */
};

/* Reads the fields of sched:sched_switch as perf prints them, if that is the sample's event. */
void fg_sample_parse_switch(struct fg_sample *sample, struct fg_text payload);

#endif
