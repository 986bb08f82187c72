/* recording.h: what is known about a stream of events as a whole. */
#ifndef FG_PROCESS_RECORDING_H
#define FG_PROCESS_RECORDING_H

#include "process/event.h"

enum fg_measure {
    FG_MEASURE_SAMPLES,
    FG_MEASURE_WAITS,        /* the time from each switch off a CPU to the switch back */
    FG_MEASURE_WAITS_IF_ANY, /* waits if switches were recorded and no other event is asked for */
    FG_MEASURE_WALL,         /* waits, and the samples of a clock */
};

enum fg_wait_state { FG_WAIT_ANY, FG_WAIT_BLOCKED, FG_WAIT_PREEMPTED };

/* How a recording is drawn unless the user asks otherwise. Zero leaves a choice open. */
struct fg_recording_defaults {
    enum fg_measure measure;
    char *event; /* owned */
    uint64_t min_wait;
    enum fg_wait_state wait_state;
};

struct fg_recording {
    /* A source sets these before its first event. */
    struct fg_recording_defaults defaults;
    bool has_switches, has_clock; /* these were asked for, whether or not any event came */

    uint64_t start_time, end_time;     /* 0 if only the events tell */
    struct fg_time_of_day time_of_day; /* of the events' clock */

    /* A profile without stacks: the command, the host, and the facts and notes of the sources. */
    struct fg_profile description;

    /* Counted by fg_recording_count. */
    uint64_t samples, throttles;
    uint64_t last_change; /* the time of the last new task, mapping, truncated stack or block */
    uint64_t lost_records, lost_samples; /* perf repeats the first in the second */
};

static inline void fg_recording_count(struct fg_recording *recording, const struct fg_event *event)
{
    recording->samples += fg_event_is_sample(event) || event->kind == FG_EVENT_FREE;
    if (event->kind == FG_EVENT_FORK || event->kind == FG_EVENT_MMAP ||
        event->kind == FG_EVENT_ALLOC ||
        (event->kind == FG_EVENT_SAMPLE && event->stack.defects & FG_DEFECT_TRUNCATED))
        recording->last_change = event->time;
    recording->throttles += event->kind == FG_EVENT_THROTTLE;
    recording->lost_records += event->kind == FG_EVENT_LOST ? event->count : 0;
    recording->lost_samples += event->kind == FG_EVENT_LOST_SAMPLES ? event->count : 0;
}

static inline uint64_t fg_recording_losses(const struct fg_recording *recording)
{
    return FG_MAX(recording->lost_records, recording->lost_samples);
}

#endif
