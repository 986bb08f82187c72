/* message.h: a pprof profile as it is in the file. */
#ifndef FG_PPROF_MESSAGE_H
#define FG_PPROF_MESSAGE_H

#include "base/arena.h"
#include "base/cursor.h"
#include "collapse/format/budget.h"
#include "profile/pprof.pb-c.h"

#define FG_PPROF_DAMAGED "it is a damaged pprof profile: "
#define FG_PPROF_REMEDY "; fetch or write it again"

bool fg_pprof_probe(struct fg_text head);

/* Samples are most of a file, and take ten times the room once unpacked. So they are unpacked one
 * at a time. */
struct fg_pprof_file {
    const Pprof__Profile *message; /* without its samples */
    struct fg_cursor unread;       /* the fields after the current sample */
    struct fg_arena arena;         /* holds the message */
    Pprof__Sample *sample;
    struct fg_budget budget;
};

/* The file must be freed even if this fails. Its samples stay in the stream's buffer. */
bool fg_pprof_open(struct fg_pprof_file *file, struct fg_stream *stream, struct fg_error *error);
void fg_pprof_free(struct fg_pprof_file *file);

/* Sets `sample` to the next one, or to NULL after the last. */
bool fg_pprof_next_sample(struct fg_pprof_file *file, struct fg_error *error);

/* An index in any field of an unpacked message is known to be in range. */
static inline struct fg_text fg_pprof_string(const Pprof__Profile *message, uint64_t index)
{
    ProtobufCBinaryData string = message->strings[index];
    return (struct fg_text){string.len ? (const char *)string.data : "", string.len};
}

#endif
