/* features.h: what a perf.data says about its recording, besides the records. */
#ifndef FG_PERF_FEATURES_H
#define FG_PERF_FEATURES_H

#include "perf/record.h"
#include "perf/tracepoints.h"
#include "process/pipeline.h"

enum fg_feature {
    FG_FEATURE_TRACING_DATA = 1,
    FG_FEATURE_BUILD_IDS = 2,
    FG_FEATURE_HOST = 3,
    FG_FEATURE_RELEASE = 4,
    FG_FEATURE_VERSION = 5,
    FG_FEATURE_ARCHITECTURE = 6,
    FG_FEATURE_CPU_COUNT = 7,
    FG_FEATURE_COMMAND_LINE = 11,
    FG_FEATURE_EVENTS = 12,
    FG_FEATURE_DIRECTORY = 24,
    FG_FEATURE_COMPRESSED = 27,
    FG_FEATURE_CPU_PMU_CAPS = 28,
    FG_FEATURE_CLOCK_DATA = 29,
    FG_FEATURE_PMU_CAPS = 31,
    FG_FEATURE_FGRAPH = 250, /* see extension.h */
    FG_FEATURE_COUNT = 256,
};

enum { FG_MISC_BUILD_ID_LENGTH = 1 << 15 };

/* The metadata of a file that is being read. What concerns the recording goes to the pipeline. */
struct fg_perf_file {
    struct fg_pipeline *pipeline;
    struct fg_evlist evlist;
    struct fg_tracepoints tracepoints;
    char *release; /* of the recorded kernel; the pipeline borrows it */
    bool is_split; /* into the files of a directory, by perf record --threads */
};

void fg_perf_file_free(struct fg_perf_file *file);

bool fg_feature_is_used(uint64_t feature);

/* Fails only where going on would give wrong results. */
bool fg_feature_take(struct fg_perf_file *file, uint64_t feature, struct fg_text bytes,
                     struct fg_error *error);

/* Reads one entry of the build id list. In pipe mode each entry is a record. */
void fg_feature_take_build_id(struct fg_perf_file *file, const struct fg_perf_record *record);

#endif
