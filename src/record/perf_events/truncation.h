/* truncation.h: why stacks were truncated, and what would help. */
#ifndef FG_PERF_EVENTS_TRUNCATION_H
#define FG_PERF_EVENTS_TRUNCATION_H

#include "perf/record.h"
#include "process/pipeline.h"

enum fg_truncation_cause {
    FG_CUT_BY_LBR,
    FG_CUT_IN_JIT,
    FG_CUT_IN_RUNTIME,
    FG_CUT_BY_COPY_IN_RUNTIME,
    FG_CUT_IN_MISSING_FILE,
    FG_CUT_IN_CGO,
    FG_CUT_IN_GO_RUNTIME,
    FG_CUT_BY_COPY,
    FG_CUT_BY_HOLE,
    FG_CUT_IN_NATIVE,
    FG_CUT_CAUSE_COUNT,
};

struct fg_truncation_stats {
    uint64_t stacks, by_cause[FG_CUT_CAUSE_COUNT];
};

/* The sample's stack must be truncated. */
enum fg_truncation_cause fg_truncation_cause_of(struct fg_pipeline *pipeline,
                                                const struct fg_perf_record *record,
                                                const struct fg_event *sample);

void fg_truncation_count(struct fg_truncation_stats *stats, struct fg_pipeline *pipeline,
                         const struct fg_perf_record *record, const struct fg_event *sample);

/* Adds a hint for each cause that matters. */
void fg_truncation_advise(const struct fg_truncation_stats *stats, struct fg_profile *description);

#endif
