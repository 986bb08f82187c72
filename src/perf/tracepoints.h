/* tracepoints.h: the names and fields of a recording's tracepoints. */
#ifndef FG_PERF_TRACEPOINTS_H
#define FG_PERF_TRACEPOINTS_H

#include "perf/evlist.h"

/* A zeroed set is empty. */
struct fg_tracepoints {
    struct tep_handle *formats;
    struct fg_map fields; /* by tracepoint id */
};

/* Takes perf's tracing data. Formats that cannot be parsed are left out. */
void fg_tracepoints_load(struct fg_tracepoints *tracepoints, struct fg_text tracing_data);
void fg_tracepoints_free(struct fg_tracepoints *tracepoints);

/* If the evsel's format is known, gives it its fields, and "system:name" if it has no name yet. */
void fg_tracepoints_describe(struct fg_tracepoints *tracepoints, struct fg_evsel *evsel);

#endif
