/* folded.c: the writer of folded stacks, with two counts on each line for a comparison. */
#include "base/buffer.h"
#include "base/number.h"
#include "profile/tree.h"
#include "render/writer.h"

#include <unistd.h>

/* Lines are sorted bytewise, so "f" comes before "f2", and that before "f;g". A stack's own line
 * and its descendants' lines are thus two entries, with the keys "f" and "f;". Siblings with the
 * same key are merged as they are written. */
struct entry {
    uint32_t rank;
    fg_stack_id stack;
    bool descends;
    size_t start; /* of its key in the line */
};

struct folder {
    const struct fg_profile *profile;
    bool on_terminal;
    struct fg_children children;
    struct fg_arena arena;
    fg_frame_id *folded;  /* by frame id: the id of its folded frame */
    struct fg_text *keys; /* by twice the folded frame, plus one for the key with a semicolon */
    uint32_t *ranks;      /* likewise */
    FG_VECTOR(struct entry) pending;
    struct fg_buffer line;
};

/* Adds each frame to `folded` with only what folded text shows: its name and mark. Unnamed
 * functions become one frame for each module, unless `addresses`. Returns the new ids. */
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
    const struct fg_text *keys = context;
    return fg_text_compare(keys[*(const uint32_t *)left], keys[*(const uint32_t *)right]);
}

/* Adds the frame's name to the line. On a terminal, control characters are replaced. */
static void spell(struct folder *folder, const struct fg_frames *frames, fg_frame_id frame)
{
    struct fg_buffer name = {0};
    fg_frames_spell(frames, frame, folder->on_terminal ? &name : &folder->line);
    fg_buffer_add_printable(&folder->line, fg_buffer_text(&name));
    fg_buffer_free(&name);
}

static void rank_keys(struct folder *folder, bool addresses)
{
    struct fg_frames frames;
    fg_frames_init(&frames);
    folder->folded = fold_frames(&frames, &folder->profile->frames, addresses);
    size_t count = 2 * frames.rows.count;
    folder->keys = FG_NEW(struct fg_text, count);
    uint32_t *order = FG_NEW(uint32_t, count);
    for (uint32_t i = 0; i < count; i += 2) {
        folder->line.count = 0;
        spell(folder, &frames, i / 2);
        fg_vector_push(&folder->line, ';');
        folder->keys[i] = folder->keys[i + 1] =
            fg_arena_copy(&folder->arena, fg_buffer_text(&folder->line));
        folder->keys[i].length--;
        order[i] = i;
        order[i + 1] = i + 1;
    }
    fg_frames_free(&frames);
    qsort_r(order, count, sizeof *order, compare_keys, folder->keys);
    folder->ranks = FG_NEW(uint32_t, count);
    for (uint32_t rank = 0; rank < count; rank++)
        folder->ranks[order[rank]] = rank;
    free(order);
    folder->line.count = 0;
}

static size_t key_of(const struct folder *folder, fg_stack_id stack, bool descends)
{
    fg_frame_id frame = fg_stacks_get(&folder->profile->stacks, stack).frame;
    return 2 * (size_t)folder->folded[frame] + descends;
}

static void push_entry(struct folder *folder, fg_stack_id stack, bool descends)
{
    uint32_t rank = folder->ranks[key_of(folder, stack, descends)];
    fg_vector_push(&folder->pending, (struct entry){rank, stack, descends, folder->line.count});
}

static int last_key_first(const void *left, const void *right)
{
    return FG_COMPARE(((const struct entry *)right)->rank, ((const struct entry *)left)->rank);
}

static void push_children(struct folder *folder, fg_stack_id parent)
{
    const struct fg_column *columns = folder->profile->columns;
    const uint32_t *starts = folder->children.starts;
    for (uint32_t i = starts[parent]; i < starts[parent + 1]; i++) {
        fg_stack_id child = folder->children.ids[i];
        if (starts[child] < starts[child + 1])
            push_entry(folder, child, true);
        if (fg_column_get(&columns[FG_WEIGHTS], child) ||
            fg_column_get(&columns[FG_BASELINE_WEIGHTS], child))
            push_entry(folder, child, false);
    }
}

/* Replaces the pending entries from `first` on by all their children, sorted. */
static void descend(struct folder *folder, size_t first)
{
    size_t end = folder->pending.count;
    for (size_t i = first; i < end; i++)
        push_children(folder, folder->pending.items[i].stack);
    struct entry *entries = folder->pending.items;
    size_t count = folder->pending.count - end;
    memmove(entries + first, entries + end, count * sizeof *entries);
    folder->pending.count = first + count;
    if (count > 1)
        qsort(entries + first, count, sizeof *entries, last_key_first);
}

/* The index of the first of the entries on top of `pending` that share one key and one parent. */
static size_t first_of_group(const struct folder *folder)
{
    const struct entry *entries = folder->pending.items;
    size_t first = folder->pending.count - 1;
    while (first && entries[first - 1].rank == entries[first].rank &&
           entries[first - 1].start == entries[first].start)
        first--;
    return first;
}

/* Adds the sum over the pending entries from `first` on. */
static void add_count(struct folder *folder, enum fg_column_id column, size_t first)
{
    uint64_t count = 0;
    for (size_t i = first; i < folder->pending.count; i++)
        count += fg_column_get(&folder->profile->columns[column], folder->pending.items[i].stack);
    fg_vector_push(&folder->line, ' ');
    fg_buffer_add(&folder->line,
                  fg_text_of(fg_number_fixed(count, folder->profile->decimals).text));
}

static bool write_folded(const struct fg_subject *subject, FILE *stream, struct fg_error *error)
{
    (void)error;
    struct folder folder = {.profile = subject->profile, .on_terminal = isatty(fileno(stream))};
    rank_keys(&folder, subject->options->addresses);
    fg_children_build(&folder.children, folder.profile);
    fg_vector_push(&folder.pending, (struct entry){.stack = FG_ROOT_STACK});
    descend(&folder, 0);
    while (folder.pending.count && !ferror_unlocked(stream)) {
        size_t first = first_of_group(&folder);
        struct entry entry = folder.pending.items[first];
        folder.line.count = entry.start;
        fg_buffer_add(&folder.line, folder.keys[key_of(&folder, entry.stack, entry.descends)]);
        if (entry.descends) {
            descend(&folder, first);
            continue;
        }
        if (folder.profile->is_comparison)
            add_count(&folder, FG_BASELINE_WEIGHTS, first);
        add_count(&folder, FG_WEIGHTS, first);
        folder.pending.count = first;
        fg_vector_push(&folder.line, '\n');
        fwrite_unlocked(folder.line.items, 1, folder.line.count, stream);
    }
    fg_children_free(&folder.children);
    fg_arena_free(&folder.arena);
    free(folder.folded);
    free(folder.keys);
    free(folder.ranks);
    free(folder.pending.items);
    fg_buffer_free(&folder.line);
    return true;
}

const struct fg_writer fg_folded_writer = {
    .name = "folded",
    .extension = ".folded",
    .write = write_folded,
    .is_readable = true,
};
