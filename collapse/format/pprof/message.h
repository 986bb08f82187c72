/* message.h: a pprof profile as it is in the file. */
#ifndef FG_PPROF_MESSAGE_H
#define FG_PPROF_MESSAGE_H

#include "base/arena.h"
#include "base/stream.h"
#include "profile/pprof.pb-c.h"

#define FG_PPROF_DAMAGED "it is a damaged pprof profile: "
#define FG_PPROF_REMEDY "; fetch or write it again"

bool fg_pprof_probe(struct fg_text head);

/* Returns the message, which lives in the arena, or NULL. */
const Pprof__Profile *fg_pprof_unpack(struct fg_stream *stream, struct fg_arena *arena,
                                      struct fg_error *error);

/* An index in any field of an unpacked message is known to be in range. */
static inline struct fg_text fg_pprof_string(const Pprof__Profile *message, uint64_t index)
{
    ProtobufCBinaryData string = message->strings[index];
    return (struct fg_text){string.len ? (const char *)string.data : "", string.len};
}

#endif
