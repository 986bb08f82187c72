/* folded.c: the writer of folded stacks, with two counts on each line for a comparison. */
#include "base/buffer.h"
#include "base/number.h"
#include "profile/rewrite.h"
#include "render/writer.h"

#include <unistd.h>

/* Lines are sorted bytewise, so "f" comes before "f2", and that before "f;g". A stack's own line
 * and its descendants' lines are thus two entries, with the keys "f" and "f;". */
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
    struct fg_text *keys; /* by twice the frame, plus one for the key with a semicolon */
    uint32_t *ranks;      /* likewise */
    FG_VECTOR(struct entry) pending;
    struct fg_buffer line;
};

static int compare_keys(const void *left, const void *right, void *context)
{
    const struct fg_text *keys = context;
    return fg_text_compare(keys[*(const uint32_t *)left], keys[*(const uint32_t *)right]);
}

/* Adds the frame's name to the line, as it is unless a terminal could take it for a command. */
static void spell(struct folder *folder, fg_frame_id frame)
{
    struct fg_buffer name = {0};
    fg_frames_spell(&folder->profile->frames, frame, folder->on_terminal ? &name : &folder->line);
    fg_buffer_add_printable(&folder->line, fg_buffer_text(&name));
    fg_buffer_free(&name);
}

static void rank_keys(struct folder *folder)
{
    const struct fg_frames *frames = &folder->profile->frames;
    size_t count = 2 * frames->rows.count;
    folder->keys = FG_NEW(struct fg_text, count);
    uint32_t *order = FG_NEW(uint32_t, count);
    for (uint32_t i = 0; i < count; i += 2) {
        folder->line.count = 0;
        spell(folder, i / 2);
        fg_vector_push(&folder->line, ';');
        folder->keys[i] = folder->keys[i + 1] =
            fg_arena_copy(&folder->arena, fg_buffer_text(&folder->line));
        folder->keys[i].length--;
        order[i] = i;
        order[i + 1] = i + 1;
    }
    qsort_r(order, count, sizeof *order, compare_keys, folder->keys);
    folder->ranks = FG_NEW(uint32_t, count);
    for (uint32_t rank = 0; rank < count; rank++)
        folder->ranks[order[rank]] = rank;
    free(order);
    folder->line.count = 0;
}

static size_t key_of(const struct folder *folder, fg_stack_id stack, bool descends)
{
    return 2 * (size_t)fg_stacks_get(&folder->profile->stacks, stack).frame + descends;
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
    size_t first = folder->pending.count;
    for (uint32_t i = starts[parent]; i < starts[parent + 1]; i++) {
        fg_stack_id child = folder->children.ids[i];
        if (starts[child] < starts[child + 1])
            push_entry(folder, child, true);
        if (fg_column_get(&columns[FG_WEIGHTS], child) ||
            fg_column_get(&columns[FG_BASELINE_WEIGHTS], child))
            push_entry(folder, child, false);
    }
    if (folder->pending.count - first > 1)
        qsort(folder->pending.items + first, folder->pending.count - first, sizeof(struct entry),
              last_key_first);
}

static void add_count(struct folder *folder, enum fg_column_id column, fg_stack_id stack)
{
    uint64_t count = fg_column_get(&folder->profile->columns[column], stack);
    fg_vector_push(&folder->line, ' ');
    fg_buffer_add(&folder->line,
                  fg_text_of(fg_number_fixed(count, folder->profile->decimals).text));
}

static bool write_folded(const struct fg_subject *subject, FILE *stream, struct fg_error *error)
{
    (void)error;
    fg_profile_fold_frames(subject->profile, subject->options->addresses);
    struct folder folder = {subject->profile, isatty(fileno(stream))};
    fg_children_build(&folder.children, folder.profile);
    rank_keys(&folder);
    push_children(&folder, FG_ROOT_STACK);
    while (folder.pending.count && !ferror_unlocked(stream)) {
        struct entry entry = folder.pending.items[--folder.pending.count];
        folder.line.count = entry.start;
        fg_buffer_add(&folder.line, folder.keys[key_of(&folder, entry.stack, entry.descends)]);
        if (entry.descends) {
            push_children(&folder, entry.stack);
            continue;
        }
        if (folder.profile->is_comparison)
            add_count(&folder, FG_BASELINE_WEIGHTS, entry.stack);
        add_count(&folder, FG_WEIGHTS, entry.stack);
        fg_vector_push(&folder.line, '\n');
        fwrite_unlocked(folder.line.items, 1, folder.line.count, stream);
    }
    fg_children_free(&folder.children);
    fg_arena_free(&folder.arena);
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
