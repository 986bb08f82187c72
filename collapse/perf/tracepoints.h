/* tracepoints.h: the names and fields of a recording's tracepoints. */
#ifndef FG_PERF_TRACEPOINTS_H
#define FG_PERF_TRACEPOINTS_H

#include "base/buffer.h"
#include "collapse/perf/record.h"

/* A zeroed set is empty. */
struct fg_tracepoints {
    struct tep_handle *formats;
};

/* Takes perf's tracing data. Formats that cannot be parsed are left out. */
void fg_tracepoints_load(struct fg_tracepoints *tracepoints, struct fg_text tracing_data);
void fg_tracepoints_free(struct fg_tracepoints *tracepoints);

/* Names the event "system:name", if its format is known. */
void fg_tracepoints_name(const struct fg_tracepoints *tracepoints, struct fg_perf_event *event);

bool fg_tracepoints_have_field(const struct fg_tracepoints *tracepoints,
                               const struct fg_perf_event *event, const char *name);

/* Reads a sample's field, which must be a whole number. */
bool fg_tracepoints_read(const struct fg_tracepoints *tracepoints,
                         const struct fg_perf_record *sample, const char *name, int64_t *value);

/* Appends the names of the event's fields that are whole numbers. */
void fg_tracepoints_list_fields(const struct fg_tracepoints *tracepoints,
                                const struct fg_perf_event *event, struct fg_buffer *list);

#endif
