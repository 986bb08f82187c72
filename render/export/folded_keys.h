/* folded_keys.h: each frame as folded text spells it, and its place in the order of the lines.
 *
 * Lines are sorted bytewise, so "f" comes before "f2", and that before "f;g". A frame thus has two
 * keys: "f" for a line that ends in it, and "f;" for those that go on. */
#ifndef FG_EXPORT_FOLDED_KEYS_H
#define FG_EXPORT_FOLDED_KEYS_H

#include "profile/frames.h"

struct fg_folded_key {
    struct fg_text text;
    uint32_t rank;
};

struct fg_folded_keys {
    struct fg_arena arena;
    fg_frame_id *folded;         /* by frame. Frames that are spelled alike have the same */
    struct fg_folded_key *items; /* by twice that, plus one for the key with a semicolon */
};

/* Unnamed functions become one frame for each module, unless `addresses`. For a terminal, control
 * characters are replaced. */
void fg_folded_keys_build(struct fg_folded_keys *keys, const struct fg_frames *frames,
                          bool addresses, bool on_terminal);
void fg_folded_keys_free(struct fg_folded_keys *keys);

static inline struct fg_folded_key fg_folded_key(const struct fg_folded_keys *keys,
                                                 fg_frame_id frame, bool goes_on)
{
    return keys->items[2 * (size_t)keys->folded[frame] + goes_on];
}

#endif
