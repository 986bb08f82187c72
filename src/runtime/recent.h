/* recent.h: the frames of the last few milliseconds.
 *
 * Most of a stack is the same in consecutive samples. A frame whose words on the stack have not
 * changed since the last sample is still the same call, and need not be read from memory again. */
#ifndef FG_RUNTIME_RECENT_H
#define FG_RUNTIME_RECENT_H

#include "base/index.h"
#include "base/memory.h"

enum { FG_RECENT_FRAMES = 4096, FG_RECENT_NANOSECONDS = 4 * 1000 * 1000 };

struct fg_recent_frame {
    uint64_t key, time;
    uint32_t number; /* of its name; 0 until the caller sets it */
    uint32_t extra;  /* for the caller's use */
};

/* A zeroed table is empty. free(recent.frames) releases it. */
struct fg_recent {
    struct fg_recent_frame *frames;
};

/* Returns the entry for a frame with these words in a sample at `time`. It may be new. */
static inline struct fg_recent_frame *fg_recent_at(struct fg_recent *recent, const uint64_t *words,
                                                   size_t count, uint64_t time)
{
    if (!recent->frames)
        recent->frames = FG_NEW(struct fg_recent_frame, FG_RECENT_FRAMES);
    uint64_t key = fg_hash_text((struct fg_text){(const char *)words, count * sizeof *words});
    struct fg_recent_frame *frame = &recent->frames[key % FG_RECENT_FRAMES];
    if (frame->key != key || time > frame->time + FG_RECENT_NANOSECONDS)
        *frame = (struct fg_recent_frame){.key = key};
    frame->time = time;
    return frame;
}

#endif
