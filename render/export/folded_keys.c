#include "render/export/folded_keys.h"

/* Adds each frame to `folded` with only what folded text shows: its name and mark.
 * Returns the new ids. */
static fg_frame_id *fold_frames(struct fg_frames *folded, const struct fg_frames *frames,
                                bool addresses)
{
    fg_frame_id *ids = FG_NEW(fg_frame_id, frames->rows.count);
    struct fg_buffer module = {0};
    for (fg_frame_id id = 1; id < frames->rows.count; id++) {
        struct fg_frame frame = fg_frames_get(frames, id);
        struct fg_text name = fg_frames_name(frames, id);
        if (frame.flags & FG_FRAME_UNNAMED && !addresses && !fg_text_starts(name, "[")) {
            const char *offset = fg_text_last(name, '+');
            module.count = 0;
            fg_buffer_printf(&module, "[%.*s]",
                             FG_PRINTED(offset ? fg_text_before(name, offset) : name));
            name = fg_buffer_text(&module);
        }
        unsigned mark = frame.flags & FG_FRAME_MARKED;
        ids[id] =
            fg_frames_add(folded, name, FG_TEXT(""), mark ? frame.kind : FG_KIND_NATIVE, mark);
    }
    fg_buffer_free(&module);
    return ids;
}

static int compare_keys(const void *left, const void *right, void *context)
{
    const struct fg_folded_key *keys = context;
    return fg_text_compare(keys[*(const uint32_t *)left].text, keys[*(const uint32_t *)right].text);
}

static void rank_keys(struct fg_folded_key *keys, size_t count)
{
    uint32_t *order = FG_NEW(uint32_t, count);
    for (uint32_t i = 0; i < count; i++)
        order[i] = i;
    qsort_r(order, count, sizeof *order, compare_keys, keys);
    for (uint32_t rank = 0; rank < count; rank++)
        keys[order[rank]].rank = rank;
    free(order);
}

void fg_folded_keys_build(struct fg_folded_keys *keys, const struct fg_frames *frames,
                          bool addresses, bool on_terminal)
{
    struct fg_frames folded;
    fg_frames_init(&folded);
    *keys = (struct fg_folded_keys){.folded = fold_frames(&folded, frames, addresses)};
    keys->items = FG_NEW(struct fg_folded_key, 2 * folded.rows.count);
    struct fg_buffer key = {0}, raw = {0};
    for (fg_frame_id id = 0; id < folded.rows.count; id++) {
        key.count = raw.count = 0;
        fg_frames_spell(&folded, id, on_terminal ? &raw : &key);
        fg_buffer_add_printable(&key, fg_buffer_text(&raw));
        fg_vector_push(&key, ';');
        struct fg_folded_key *pair = &keys->items[2 * (size_t)id];
        pair[0].text = pair[1].text = fg_arena_copy(&keys->arena, fg_buffer_text(&key));
        pair[0].text.length--;
    }
    rank_keys(keys->items, 2 * folded.rows.count);
    fg_buffer_free(&key);
    fg_buffer_free(&raw);
    fg_frames_free(&folded);
}

void fg_folded_keys_free(struct fg_folded_keys *keys)
{
    fg_arena_free(&keys->arena);
    free(keys->folded);
    free(keys->items);
}
