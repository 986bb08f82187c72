/* trace_file.h: the events of a trace-event file that a profile can be made of. */
#ifndef FG_JSON_TRACE_FILE_H
#define FG_JSON_TRACE_FILE_H

#include "collapse/format/json/v8_profile.h"

/* Times are in nanoseconds, on the trace's clock. Names are ids in the file's texts. */

struct fg_trace_thread {
    fg_name_id pid, tid, name;
    int64_t last_time; /* at which any of its events began or ended */
};

enum fg_trace_phase { FG_TRACE_COMPLETE, FG_TRACE_BEGIN, FG_TRACE_END, FG_TRACE_UNFINISHED };

struct fg_trace_slice {
    int64_t start, end; /* equal unless it is complete */
    size_t order;       /* in the file */
    uint32_t thread;
    fg_name_id name, label; /* the label is the name with any detail */
    enum fg_trace_phase phase;
};

/* A Profile, ProfileChunk or CpuProfile event. */
struct fg_trace_chunk {
    fg_name_id pid, id;
    int64_t time;
    size_t order;
    bool is_first;
    bool has_end;    /* its profile states one; set once the chunks are joined */
    uint32_t thread; /* in a first chunk, the one that was sampled */
    struct fg_v8_profile profile;
};

struct fg_trace_file {
    struct fg_names texts;
    FG_VECTOR(struct fg_trace_thread) threads;
    struct fg_map process_names; /* by pid */
    FG_VECTOR(struct fg_trace_slice) slices;
    FG_VECTOR(struct fg_trace_chunk) chunks;
    int64_t epoch;           /* when the clock read 0, in nanoseconds since 1970; or 0 */
    uint64_t async_events;   /* those that begin; they are not kept */
    uint64_t listed_samples; /* those of the top-level "samples", which are not kept either */
};

/* The file must be freed even if this fails. */
bool fg_trace_parse(struct fg_trace_file *file, struct fg_stream *stream, struct fg_error *error);
void fg_trace_free(struct fg_trace_file *file);

struct fg_track fg_trace_track(const struct fg_trace_file *file, uint32_t index,
                               struct fg_importer *importer);

/* Nests each thread's slices into stacks, and adds their self times. It changes the slices. */
bool fg_trace_import_slices(struct fg_trace_file *file, struct fg_importer *importer,
                            struct fg_error *error);

#endif
