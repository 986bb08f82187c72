#include "render/summary/breakdown.h"

#include "profile/owners.h"
#include "profile/tree.h"

#include <assert.h>

/* While they are summed, a part's index is the id of its name. */
#define NO_PART UINT32_MAX

const char *fg_breakdown_key_name(enum fg_breakdown_key by)
{
    static const char *const names[] = {
        [FG_BY_FUNCTION] = "function",
        [FG_BY_MODULE] = "module",
        [FG_BY_THREAD] = "thread",
        [FG_BY_FILE] = "file",
    };
    return names[by];
}

/* Returns each frame's part, or NO_PART, for the caller to free. */
static uint32_t *assign_frames(const struct fg_profile *profile, enum fg_breakdown_key by)
{
    const struct fg_frames *frames = &profile->frames;
    uint32_t *parts = FG_NEW(uint32_t, frames->rows.count);
    parts[FG_ROOT_FRAME] = NO_PART;
    for (fg_frame_id id = 1; id < frames->rows.count; id++) {
        struct fg_frame frame = fg_frames_get(frames, id);
        if (by == FG_BY_THREAD)
            parts[id] = frame.kind == FG_KIND_THREAD ? frame.name : NO_PART;
        else if (!fg_frame_is_function(frame))
            parts[id] = NO_PART;
        else
            parts[id] = by == FG_BY_FILE ? fg_frames_position(frames, id).file : frame.module;
    }
    return parts;
}

/* Self weight goes to the innermost frame that has a part. */
static void sum_self(struct fg_part *parts, const struct fg_profile *profile,
                     const uint32_t *of_frame)
{
    struct fg_ownership *owners = fg_profile_find_owners(profile);
    uint32_t *innermost = FG_NEW(uint32_t, fg_profile_stack_count(profile));
    innermost[FG_ROOT_STACK] = NO_PART;
    for (fg_stack_id id = 1; id < fg_profile_stack_count(profile); id++) {
        struct fg_stack stack = fg_stacks_get(&profile->stacks, id);
        uint32_t own = of_frame[stack.frame];
        innermost[id] = own != NO_PART ? own : innermost[stack.parent];
        bool is_owned = owners && owners[id].applies && owners[id].owner;
        uint32_t part = innermost[is_owned ? owners[id].owner : id];
        uint64_t weight = fg_column_get(&profile->columns[FG_WEIGHTS], id);
        parts[part == NO_PART ? FG_NO_NAME : part].self += weight;
        if (innermost[id] == NO_PART)
            parts[FG_NO_NAME].total += weight;
    }
    free(innermost);
    free(owners);
}

/* A part's total is that of its outermost frames. */
static void sum_totals(struct fg_breakdown *breakdown, const struct fg_profile *profile,
                       const uint32_t *of_frame)
{
    struct fg_tree tree;
    fg_tree_build(&tree, profile);
    uint64_t *totals = fg_profile_totals(profile, &profile->columns[FG_WEIGHTS]);
    size_t count = fg_profile_stack_count(profile);
    uint32_t *of_stack = FG_NEW(uint32_t, 2 * count), *outermost = of_stack + count;
    for (fg_stack_id id = 0; id < count; id++)
        of_stack[id] = of_frame[fg_stacks_get(&profile->stacks, id).frame];
    fg_tree_find_outermost(&tree, of_stack, breakdown->count, outermost, count);
    for (fg_stack_id id = 1; id < count; id++) {
        if (outermost[id] != NO_PART)
            breakdown->items[outermost[id]].total += totals[id];
    }
    free(of_stack);
    free(totals);
    fg_tree_free(&tree);
}

static int compare_parts(const void *left, const void *right, void *context)
{
    const struct fg_part *a = left, *b = right;
    bool is_by_self = *(const enum fg_extent *)context == FG_SELF;
    int by_self = FG_COMPARE(b->self, a->self), by_total = FG_COMPARE(b->total, a->total);
    int order = is_by_self && by_self ? by_self : by_total ? by_total : by_self;
    return order ? order : fg_text_compare(a->name, b->name);
}

void fg_breakdown_build(struct fg_breakdown *breakdown, const struct fg_profile *profile,
                        enum fg_breakdown_key by, enum fg_extent sort_by)
{
    assert(by != FG_BY_FUNCTION);
    const struct fg_names *names = &profile->frames.names;
    *breakdown = (struct fg_breakdown){0};
    for (fg_name_id id = 0; id < names->texts.count; id++)
        fg_vector_push(breakdown, (struct fg_part){.name = fg_names_text(names, id)});

    uint32_t *of_frame = assign_frames(profile, by);
    sum_self(breakdown->items, profile, of_frame);
    if (by != FG_BY_THREAD)
        sum_totals(breakdown, profile, of_frame);
    free(of_frame);

    size_t kept = 0;
    for (size_t i = 0; i < breakdown->count; i++) {
        struct fg_part part = breakdown->items[i];
        part.total = by == FG_BY_THREAD ? part.self : part.total;
        if (part.total)
            breakdown->items[kept++] = part;
    }
    breakdown->count = kept;
    qsort_r(breakdown->items, kept, sizeof *breakdown->items, compare_parts, &sort_by);
}
