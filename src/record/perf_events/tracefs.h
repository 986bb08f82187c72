/* tracefs.h: finding tracepoints, and keeping their formats as a perf.data does. */
#ifndef FG_PERF_EVENTS_TRACEFS_H
#define FG_PERF_EVENTS_TRACEFS_H

#include "base/buffer.h"
#include "base/error.h"

/* A zeroed one is not open yet. */
struct fg_tracefs {
    bool is_open;
    int root;
    struct fg_buffer formats; /* of the tracepoints that were found, each as a system of its own */
    uint32_t format_count;
    bool has_uprobes; /* among those tracepoints */
};

/* Opening it again does nothing. */
bool fg_tracefs_open(struct fg_tracefs *tracefs, struct fg_error *error);
void fg_tracefs_close(struct fg_tracefs *tracefs);

/* `id` is the config of the tracepoint's event. */
bool fg_tracefs_find(struct fg_tracefs *tracefs, struct fg_text system, struct fg_text name,
                     uint64_t *id, struct fg_error *error);

/* Appends a line of SYSTEM:NAME for each tracepoint that matches a glob. Fails if none does. */
bool fg_tracefs_match(struct fg_tracefs *tracefs, struct fg_text pattern, struct fg_buffer *matches,
                      struct fg_error *error);

/* Appends perf's tracing data for the tracepoints that were found, if there are any. */
void fg_tracefs_tracing_data(const struct fg_tracefs *tracefs, struct fg_buffer *data);

#endif
