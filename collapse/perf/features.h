/* features.h: what a perf.data says of its recording, beside the records. */
#ifndef FG_PERF_FEATURES_H
#define FG_PERF_FEATURES_H

#include "collapse/perf/consumer.h"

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
    FG_FEATURE_FGRAPH = 250, /* perf passes over it. docs/data-format.md has its layout */
    FG_FEATURE_COUNT = 256,
};

/* The entries of that last one. Their numbers are stored. */
enum fg_entry_kind {
    FG_ENTRY_NAMES = 1,
    FG_ENTRY_MEASURE = 2,
    FG_ENTRY_EVENT = 3,
    FG_ENTRY_COMMAND = 4,
    FG_ENTRY_WARNING = 5,
    FG_ENTRY_FACT = 6,
    FG_ENTRY_START_TIME = 7,
    FG_ENTRY_END_TIME = 8,
    FG_ENTRY_MIN_WAIT = 9,
    FG_ENTRY_WAIT_STATE = 10,
};

enum { FG_DATA_VERSION = 1, FG_MISC_BUILD_ID_LENGTH = 1 << 15 };

bool fg_feature_is_used(uint64_t feature);

/* Fails only where going on would give wrong results. */
bool fg_feature_take(struct fg_consumer *consumer, uint64_t feature, struct fg_text bytes,
                     struct fg_error *error);

/* Takes one entry of the list of build ids, which a pipe has as a record. */
void fg_feature_take_build_id(struct fg_consumer *consumer, const struct fg_perf_record *record);

#endif
