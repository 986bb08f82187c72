/* unfinished.h: the waits and the calls that are still going on as a recording, or a part of one,
 * ends, and the long waits before then.
 *
 * They have no sample, so the kernel gives each thread's registers and fgraph reads its stack. */
#ifndef FG_BPF_UNFINISHED_H
#define FG_BPF_UNFINISHED_H

#include "record/bpf/reports.h"
#include "record/bpf/tracer.h"

/* A zeroed one is empty. */
struct fg_survey {
    struct fg_unfinished_list threads;
    struct fg_buffer *stacks;          /* one for each */
    struct fg_map open_waits;          /* by tid: the start of a wait that has no report */
    uint64_t goroutines, oldest_start; /* of those that are in a timed call */
};

/* The tracer must still be running. */
void fg_survey_take(struct fg_survey *survey, const struct fg_tracer *tracer);

/* Must be shown the reports that are taken after that, since one may end a wait after all. */
void fg_survey_see(struct fg_survey *survey, const struct fg_perf_record *sample);

void fg_survey_deliver_waits(const struct fg_survey *survey, struct fg_reports *reports);
void fg_survey_note_calls(const struct fg_survey *survey, struct fg_recording *recording);

void fg_survey_free(struct fg_survey *survey);

/* When to look for long waits. A zeroed one has not looked yet. */
struct fg_patrol {
    uint64_t last_look;
    uint64_t cost; /* in CPU time, so far */
};

/* Call this after each poll. At growing intervals, it unwinds the waits that have lasted since the
 * look before, for `reports->long_waits`. */
void fg_patrol_look(struct fg_patrol *patrol, const struct fg_tracer *tracer,
                    struct fg_reports *reports);

#endif
