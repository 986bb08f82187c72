#include "profile/frames.h"

void fg_frames_init(struct fg_frames *frames)
{
    *frames = (struct fg_frames){0};
    fg_names_intern(&frames->names, FG_TEXT(""));
    /* Left out of the index, so that a frame with an empty name is not taken for the root. */
    fg_vector_push(&frames->rows, (struct fg_frame){0});
}

void fg_frames_free(struct fg_frames *frames)
{
    fg_names_free(&frames->names);
    free(frames->rows.items);
    fg_index_free(&frames->index);
    free(frames->positions.items);
    fg_map_free(&frames->position_ids);
}

fg_frame_id fg_frames_intern(struct fg_frames *frames, struct fg_frame frame)
{
    uint64_t hash = fg_hash_pair((uint64_t)frame.name << 32 | frame.module,
                                 (uint64_t)(frame.raw ^ frame.position) << 16 |
                                     (uint64_t)frame.kind << 8 | frame.flags);
    struct fg_probe probe = fg_index_probe(&frames->index, hash);
    for (fg_frame_id id; fg_index_next(&frames->index, &probe, &id);) {
        struct fg_frame known = frames->rows.items[id];
        if (known.name == frame.name && known.module == frame.module && known.kind == frame.kind &&
            known.flags == frame.flags && known.raw == frame.raw &&
            known.position == frame.position)
            return id;
    }
    fg_index_insert(&frames->index, &probe, frames->rows.count);
    fg_vector_push(&frames->rows, frame);
    return (fg_frame_id)(frames->rows.count - 1);
}

fg_frame_id fg_frames_add(struct fg_frames *frames, struct fg_text name, struct fg_text module,
                          enum fg_kind kind, unsigned flags)
{
    struct fg_frame frame = {.kind = (uint8_t)kind, .flags = (uint8_t)flags};
    frame.name = fg_names_intern(&frames->names, name);
    frame.module = module.length ? fg_names_intern(&frames->names, module) : FG_NO_NAME;
    return fg_frames_intern(frames, frame);
}

static uint32_t intern_position(struct fg_frames *frames, struct fg_position position)
{
    if (!position.line && !position.offset)
        return FG_NO_POSITION;
    union fg_value *known =
        fg_map_at(&frames->position_ids,
                  fg_hash_pair((uint64_t)position.file << 32 | position.line, position.offset));
    if (!known->number) {
        fg_vector_push(&frames->positions, position);
        known->number = frames->positions.count;
    }
    return (uint32_t)known->number;
}

fg_frame_id fg_frames_place(struct fg_frames *frames, fg_frame_id id, struct fg_position position)
{
    struct fg_frame frame = fg_frames_get(frames, id);
    frame.position = intern_position(frames, position);
    return fg_frames_intern(frames, frame);
}

fg_frame_id fg_frames_import(struct fg_frames *frames, const struct fg_frames *from, fg_frame_id id)
{
    struct fg_frame frame = fg_frames_get(from, id);
    struct fg_position position = fg_frames_position(from, id);
    frame.name = fg_names_intern(&frames->names, fg_frames_name(from, id));
    frame.module =
        frame.module ? fg_names_intern(&frames->names, fg_frames_module(from, id)) : FG_NO_NAME;
    frame.raw = 0;
    if (position.file)
        position.file = fg_names_intern(&frames->names, fg_names_text(&from->names, position.file));
    frame.position = intern_position(frames, position);
    return fg_frames_intern(frames, frame);
}

static int compare_positions(const struct fg_frames *frames, struct fg_position a,
                             struct fg_position b)
{
    int order = fg_text_compare(fg_names_text(&frames->names, a.file),
                                fg_names_text(&frames->names, b.file));
    order = order ? order : FG_COMPARE(a.line, b.line);
    return order ? order : FG_COMPARE(a.offset, b.offset);
}

static int compare_frames(const void *left, const void *right, void *context)
{
    const struct fg_frames *frames = context;
    fg_frame_id a = *(const fg_frame_id *)left, b = *(const fg_frame_id *)right;
    int order = fg_text_compare(fg_frames_name(frames, a), fg_frames_name(frames, b));
    if (!order)
        order = fg_text_compare(fg_frames_module(frames, a), fg_frames_module(frames, b));
    if (!order)
        order = fg_frames_get(frames, a).kind - fg_frames_get(frames, b).kind;
    if (!order)
        order = fg_frames_get(frames, a).flags - fg_frames_get(frames, b).flags;
    return order ? order
                 : compare_positions(frames, fg_frames_position(frames, a),
                                     fg_frames_position(frames, b));
}

uint32_t *fg_frames_rank(const struct fg_frames *frames)
{
    size_t count = frames->rows.count;
    fg_frame_id *sorted = FG_NEW(fg_frame_id, count);
    for (fg_frame_id id = 0; id < count; id++)
        sorted[id] = id;
    qsort_r(sorted + 1, count - 1, sizeof *sorted, compare_frames, (void *)frames);
    uint32_t *ranks = FG_NEW(uint32_t, count);
    for (uint32_t rank = 0; rank < count; rank++)
        ranks[sorted[rank]] = rank;
    free(sorted);
    return ranks;
}

/* The suffix that marks the kind in folded text, or "". */
static const char *kind_mark(enum fg_kind kind)
{
    static const char *const marks[FG_KIND_COUNT] = {
        [FG_KIND_NATIVE] = "",      [FG_KIND_KERNEL] = "_[k]", [FG_KIND_JIT] = "_[j]",
        [FG_KIND_INLINED] = "_[i]", [FG_KIND_THREAD] = "",     [FG_KIND_WAKER] = "_[w]",
        [FG_KIND_STATE] = "",
    };
    return marks[kind];
}

void fg_frames_spell(const struct fg_frames *frames, fg_frame_id id, struct fg_buffer *text)
{
    struct fg_frame frame = fg_frames_get(frames, id);
    fg_buffer_add(text, fg_frames_name(frames, id));
    if (frame.flags & FG_FRAME_MARKED)
        fg_buffer_add(text, fg_text_of(kind_mark(frame.kind)));
}

fg_frame_id fg_frames_add_spelled(struct fg_frames *frames, struct fg_text spelling)
{
    unsigned flags = 0;
    enum fg_kind kind = FG_KIND_COUNT;
    while (--kind != FG_KIND_NATIVE) {
        if (*kind_mark(kind) && fg_text_drop_suffix(&spelling, kind_mark(kind))) {
            flags = FG_FRAME_MARKED;
            break;
        }
    }
    if (!flags && (fg_text_is(spelling, FG_BLOCKED) || fg_text_is(spelling, FG_PREEMPTED) ||
                   fg_text_is(spelling, FG_RUNNABLE)))
        kind = FG_KIND_STATE;
    else if (fg_text_starts(spelling, "[") && fg_text_ends(spelling, "]"))
        flags |= fg_text_is(spelling, FG_TRUNCATED)   ? FG_FRAME_CUT
                 : fg_text_is(spelling, FG_UNSAMPLED) ? 0
                                                      : FG_FRAME_UNNAMED;
    return fg_frames_add(frames, spelling, FG_TEXT(""), kind, flags);
}

void fg_add_foldable(struct fg_buffer *name, struct fg_text text)
{
    size_t start = name->count;
    fg_buffer_add(name, text);
    for (size_t i = start; i < name->count; i++) {
        if (name->items[i] == ';')
            name->items[i] = ':';
        else if (name->items[i] == '\n')
            name->items[i] = ' ';
    }
}
