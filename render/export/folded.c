/* folded.c: the writer of folded stacks, with two counts on each line for a comparison. */
#include "base/buffer.h"
#include "base/number.h"
#include "profile/tree.h"
#include "render/limits.h"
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

struct folded_writer {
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
static void add_name(struct folded_writer *writer, const struct fg_frames *frames,
                     fg_frame_id frame)
{
    struct fg_buffer name = {0};
    fg_frames_spell(frames, frame, writer->on_terminal ? &name : &writer->line);
    fg_buffer_add_printable(&writer->line, fg_buffer_text(&name));
    fg_buffer_free(&name);
}

static void rank_keys(struct folded_writer *writer, bool addresses)
{
    struct fg_frames frames;
    fg_frames_init(&frames);
    writer->folded = fold_frames(&frames, &writer->profile->frames, addresses);
    size_t count = 2 * frames.rows.count;
    writer->keys = FG_NEW(struct fg_text, count);
    uint32_t *order = FG_NEW(uint32_t, count);
    for (uint32_t i = 0; i < count; i += 2) {
        writer->line.count = 0;
        add_name(writer, &frames, i / 2);
        fg_vector_push(&writer->line, ';');
        writer->keys[i] = writer->keys[i + 1] =
            fg_arena_copy(&writer->arena, fg_buffer_text(&writer->line));
        writer->keys[i].length--;
        order[i] = i;
        order[i + 1] = i + 1;
    }
    fg_frames_free(&frames);
    qsort_r(order, count, sizeof *order, compare_keys, writer->keys);
    writer->ranks = FG_NEW(uint32_t, count);
    for (uint32_t rank = 0; rank < count; rank++)
        writer->ranks[order[rank]] = rank;
    free(order);
    writer->line.count = 0;
}

static size_t key_of(const struct folded_writer *writer, fg_stack_id stack, bool descends)
{
    fg_frame_id frame = fg_stacks_get(&writer->profile->stacks, stack).frame;
    return 2 * (size_t)writer->folded[frame] + descends;
}

static void push_entry(struct folded_writer *writer, fg_stack_id stack, bool descends)
{
    uint32_t rank = writer->ranks[key_of(writer, stack, descends)];
    fg_vector_push(&writer->pending, (struct entry){rank, stack, descends, writer->line.count});
}

static int by_descending_rank(const void *left, const void *right)
{
    return FG_COMPARE(((const struct entry *)right)->rank, ((const struct entry *)left)->rank);
}

static void push_children(struct folded_writer *writer, fg_stack_id parent)
{
    const struct fg_column *columns = writer->profile->columns;
    const uint32_t *starts = writer->children.starts;
    for (uint32_t i = starts[parent]; i < starts[parent + 1]; i++) {
        fg_stack_id child = writer->children.ids[i];
        if (starts[child] < starts[child + 1])
            push_entry(writer, child, true);
        if (fg_column_get(&columns[FG_WEIGHTS], child) ||
            fg_column_get(&columns[FG_BASELINE_WEIGHTS], child))
            push_entry(writer, child, false);
    }
}

/* Replaces the pending entries from `first` on by all their children, sorted. */
static void descend(struct folded_writer *writer, size_t first)
{
    size_t end = writer->pending.count;
    for (size_t i = first; i < end; i++)
        push_children(writer, writer->pending.items[i].stack);
    struct entry *entries = writer->pending.items;
    size_t count = writer->pending.count - end;
    memmove(entries + first, entries + end, count * sizeof *entries);
    writer->pending.count = first + count;
    if (count > 1)
        qsort(entries + first, count, sizeof *entries, by_descending_rank);
}

/* The index of the first of the entries on top of `pending` that share one key and one parent. */
static size_t first_of_group(const struct folded_writer *writer)
{
    const struct entry *entries = writer->pending.items;
    size_t first = writer->pending.count - 1;
    while (first && entries[first - 1].rank == entries[first].rank &&
           entries[first - 1].start == entries[first].start)
        first--;
    return first;
}

/* Adds the sum over the pending entries from `first` on. */
static void add_count(struct folded_writer *writer, enum fg_column_id column, size_t first)
{
    uint64_t count = 0;
    for (size_t i = first; i < writer->pending.count; i++)
        count += fg_column_get(&writer->profile->columns[column], writer->pending.items[i].stack);
    fg_vector_push(&writer->line, ' ');
    fg_buffer_add(&writer->line,
                  fg_text_of(fg_number_fixed(count, writer->profile->decimals).text));
}

static bool write_folded(const struct fg_subject *subject, FILE *stream, struct fg_error *error)
{
    if (!fg_check_folding(subject->profile, error))
        return false;
    struct folded_writer writer = {.profile = subject->profile,
                                   .on_terminal = isatty(fileno(stream))};
    rank_keys(&writer, subject->options->addresses);
    fg_children_build(&writer.children, writer.profile);
    fg_vector_push(&writer.pending, (struct entry){.stack = FG_ROOT_STACK});
    descend(&writer, 0);
    while (writer.pending.count && !ferror_unlocked(stream)) {
        size_t first = first_of_group(&writer);
        struct entry entry = writer.pending.items[first];
        writer.line.count = entry.start;
        fg_buffer_add(&writer.line, writer.keys[key_of(&writer, entry.stack, entry.descends)]);
        if (entry.descends) {
            descend(&writer, first);
            continue;
        }
        if (writer.profile->is_comparison)
            add_count(&writer, FG_BASELINE_WEIGHTS, first);
        add_count(&writer, FG_WEIGHTS, first);
        writer.pending.count = first;
        fg_vector_push(&writer.line, '\n');
        fwrite_unlocked(writer.line.items, 1, writer.line.count, stream);
    }
    fg_children_free(&writer.children);
    fg_arena_free(&writer.arena);
    free(writer.folded);
    free(writer.keys);
    free(writer.ranks);
    free(writer.pending.items);
    fg_buffer_free(&writer.line);
    return true;
}

const struct fg_writer fg_folded_writer = {
    .name = "folded",
    .extension = ".folded",
    .write = write_folded,
    .is_readable = true,
};
