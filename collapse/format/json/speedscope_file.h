/* speedscope_file.h: a parsed speedscope file. Its frames may follow the stacks that use them, and
 * a unit may follow its weights, so the whole file is parsed before the profile is built. */
#ifndef FG_JSON_SPEEDSCOPE_FILE_H
#define FG_JSON_SPEEDSCOPE_FILE_H

#include "base/stream.h"
#include "collapse/format/text/count.h"
#include "profile/stacks.h"

struct fg_speedscope_frame {
    fg_name_id name, file, line, traits;
};

/* A sample, or the stretch between two events. */
struct fg_speedscope_span {
    fg_stack_id stack;
    struct fg_count start, weight; /* a sample has no start */
};

/* One of the file's profiles, which is usually a thread. */
struct fg_speedscope_track {
    fg_name_id name, unit;
    bool has_events;
    size_t first_span, span_count;
};

struct fg_speedscope_file {
    struct fg_names texts;
    FG_VECTOR(struct fg_speedscope_frame) frames;
    struct fg_stacks stacks; /* frame ids are indexes into `frames` */
    FG_VECTOR(struct fg_speedscope_span) spans;
    FG_VECTOR(struct fg_speedscope_track) tracks;
    FG_VECTOR(fg_name_id) annotations;
};

/* The caller frees the file, even after a failure. */
bool fg_speedscope_parse(struct fg_speedscope_file *file, struct fg_stream *stream,
                         struct fg_error *error);
void fg_speedscope_free(struct fg_speedscope_file *file);

#endif
