/* folded.c: the writer of folded stacks, with two counts on each line for a comparison.
 *
 * The text is made in pieces. Each thread walks the tree in the order of the lines, and passes over
 * the subtrees that lie in the pieces of others. */
#include "base/number.h"
#include "base/parallel.h"
#include "base/turns.h"
#include "profile/tree.h"
#include "render/export/folded_keys.h"
#include "render/limits.h"
#include "render/writer.h"

#include <errno.h>
#include <unistd.h>

enum { STACKS_PER_PIECE = 256, MAX_HELD_SIZE = 2 << 20 };

struct folded_writer {
    const struct fg_subject *subject;
    struct fg_folded_keys keys;
    struct fg_children children;
    uint32_t *below; /* by stack: how many of its descendants have a line */
    double size;     /* of the stacks of all lines, in bytes */
    struct fg_turns turns;
};

/* A stack's own line, or the lines of its descendants. Siblings with the same key form a group, and
 * are merged as they are written. */
struct entry {
    uint32_t rank;
    fg_stack_id stack;
    bool descends;
    size_t start; /* of its key in the line */
};

struct walk {
    struct folded_writer *writer;
    const struct fg_profile *profile;
    FG_VECTOR(struct entry) pending;
    size_t passed; /* stacks that have a line */
    struct fg_buffer line;
    size_t piece;
    struct fg_buffer held; /* what is not yet written of it */
};

static bool has_line(const struct fg_profile *profile, fg_stack_id stack)
{
    return fg_column_get(&profile->columns[FG_WEIGHTS], stack) ||
           fg_column_get(&profile->columns[FG_BASELINE_WEIGHTS], stack);
}

static struct fg_folded_key key_of(const struct walk *walk, fg_stack_id stack, bool descends)
{
    return fg_folded_key(&walk->writer->keys, fg_stacks_get(&walk->profile->stacks, stack).frame,
                         descends);
}

static void push_entry(struct walk *walk, fg_stack_id stack, bool descends)
{
    uint32_t rank = key_of(walk, stack, descends).rank;
    fg_vector_push(&walk->pending, (struct entry){rank, stack, descends, walk->line.count});
}

static int by_descending_rank(const void *left, const void *right)
{
    return FG_COMPARE(((const struct entry *)right)->rank, ((const struct entry *)left)->rank);
}

static void push_children(struct walk *walk, fg_stack_id parent)
{
    const struct fg_children *children = &walk->writer->children;
    for (uint32_t i = children->starts[parent]; i < children->starts[parent + 1]; i++) {
        fg_stack_id child = children->ids[i];
        if (walk->writer->below[child])
            push_entry(walk, child, true);
        if (has_line(walk->profile, child))
            push_entry(walk, child, false);
    }
}

/* Replaces the pending entries from `first` on by all their children, sorted. */
static void descend(struct walk *walk, size_t first)
{
    size_t end = walk->pending.count;
    for (size_t i = first; i < end; i++)
        push_children(walk, walk->pending.items[i].stack);
    struct entry *entries = walk->pending.items;
    size_t count = walk->pending.count - end;
    memmove(entries + first, entries + end, count * sizeof *entries);
    walk->pending.count = first + count;
    if (count > 1)
        qsort(entries + first, count, sizeof *entries, by_descending_rank);
}

/* The index of the first entry of the group on top of `pending`. */
static size_t first_of_group(const struct walk *walk)
{
    const struct entry *entries = walk->pending.items;
    size_t first = walk->pending.count - 1;
    while (first && entries[first - 1].rank == entries[first].rank &&
           entries[first - 1].start == entries[first].start)
        first--;
    return first;
}

static size_t stacks_of_group(const struct walk *walk, size_t first)
{
    size_t count = 0;
    for (const struct entry *entry = &walk->pending.items[first];
         entry < walk->pending.items + walk->pending.count; entry++)
        count += entry->descends ? walk->writer->below[entry->stack] : 1;
    return count;
}

static void add_count(struct walk *walk, enum fg_column_id column, size_t first)
{
    uint64_t count = 0;
    for (size_t i = first; i < walk->pending.count; i++)
        count += fg_column_get(&walk->profile->columns[column], walk->pending.items[i].stack);
    fg_vector_push(&walk->held, ' ');
    fg_buffer_add(&walk->held, fg_text_of(fg_number_fixed(count, walk->profile->decimals).text));
}

static void add_line(struct walk *walk, size_t first)
{
    fg_buffer_add(&walk->held, fg_buffer_text(&walk->line));
    if (walk->profile->is_comparison)
        add_count(walk, FG_BASELINE_WEIGHTS, first);
    add_count(walk, FG_WEIGHTS, first);
    fg_vector_push(&walk->held, '\n');
}

/* A line belongs to the piece that has the first of its stacks. */
static void take_group(struct walk *walk)
{
    size_t first = first_of_group(walk), count = stacks_of_group(walk, first);
    size_t piece_start = walk->piece * STACKS_PER_PIECE;
    struct entry entry = walk->pending.items[first];
    if (walk->passed + (entry.descends ? count : 1) > piece_start) {
        walk->line.count = entry.start;
        fg_buffer_add(&walk->line, key_of(walk, entry.stack, entry.descends).text);
        if (entry.descends) {
            descend(walk, first);
            return;
        }
        add_line(walk, first);
    }
    walk->pending.count = first;
    walk->passed += count;
}

static bool write_held(struct walk *walk, bool ends_piece)
{
    struct fg_text text = fg_buffer_text(&walk->held);
    walk->held.count = 0;
    return fg_turns_write(&walk->writer->turns, walk->piece, text, ends_piece);
}

static void write_pieces(void *context, size_t thread)
{
    (void)thread;
    struct folded_writer *writer = context;
    struct walk walk = {.writer = writer, .profile = writer->subject->profile};
    fg_vector_reserve(&walk.line, 1);
    fg_vector_push(&walk.pending, (struct entry){.stack = FG_ROOT_STACK});
    descend(&walk, 0);
    do {
        walk.piece = fg_turns_claim(&writer->turns);
        while (walk.pending.count && walk.passed < (walk.piece + 1) * STACKS_PER_PIECE &&
               (walk.held.count < MAX_HELD_SIZE || write_held(&walk, false)))
            take_group(&walk);
    } while (write_held(&walk, true) && walk.pending.count);
    free(walk.pending.items);
    fg_buffer_free(&walk.line);
    fg_buffer_free(&walk.held);
}

static void build_keys(void *context)
{
    struct folded_writer *writer = context;
    const struct fg_profile *profile = writer->subject->profile;
    fg_folded_keys_build(&writer->keys, &profile->frames, writer->subject->options->addresses,
                         isatty(fileno(writer->turns.stream)));
    double size = 0;
    writer->below = FG_NEW(uint32_t, fg_profile_stack_count(profile));
    for (fg_stack_id id = (fg_stack_id)fg_profile_stack_count(profile) - 1; id; id--) {
        struct fg_stack stack = fg_stacks_get(&profile->stacks, id);
        uint32_t lines = writer->below[id] + has_line(profile, id);
        writer->below[stack.parent] += lines;
        size += (double)lines * (double)fg_folded_key(&writer->keys, stack.frame, true).text.length;
    }
    writer->size = size;
}

static void list_children(void *context)
{
    struct folded_writer *writer = context;
    fg_children_build(&writer->children, writer->subject->profile);
}

static bool write_folded(const struct fg_subject *subject, FILE *stream, struct fg_error *error)
{
    unsigned jobs = FG_MAX(subject->options->jobs, 1);
    struct folded_writer writer = {.subject = subject};
    fg_turns_init(&writer.turns, stream);
    fg_parallel_both(jobs, build_keys, list_children, &writer);
    size_t pieces = writer.below[FG_ROOT_STACK] / STACKS_PER_PIECE + 1;
    bool fits = fg_check_folded_size(subject->profile, writer.size, error);
    if (fits)
        fg_parallel_run(jobs, FG_MIN(jobs, pieces), write_pieces, &writer);
    fg_children_free(&writer.children);
    fg_folded_keys_free(&writer.keys);
    free(writer.below);
    errno = writer.turns.failure; /* for whoever finds the stream's error */
    return fits;
}

const struct fg_writer fg_folded_writer = {
    .name = "folded",
    .extension = ".folded",
    .write = write_folded,
    .is_readable = true,
};
