#include "profile/line_sums.h"

#include "base/parallel.h"
#include "profile/calls.h"
#include "profile/owners.h"
#include "profile/rewrite.h"

static fg_frame_id without_position(struct fg_frames *frames, fg_frame_id id, void *context)
{
    (void)context;
    struct fg_frame frame = fg_frames_get(frames, id);
    frame.position = FG_NO_POSITION;
    return fg_frames_intern(frames, frame);
}

void fg_profile_drop_positions(struct fg_profile *profile)
{
    if (profile->frames.positions.count)
        fg_profile_map_frames(profile, without_position, NULL);
}

/* Returns the frame without its position for each frame, for the caller to free. */
static fg_frame_id *without_positions(struct fg_frames *table)
{
    size_t count = table->rows.count;
    fg_frame_id *frames = FG_NEW(fg_frame_id, count);
    for (fg_frame_id id = 1; id < count; id++)
        frames[id] = without_position(table, id, NULL);
    return frames;
}

fg_stack_id *fg_profile_merge_positions(struct fg_profile *profile, struct fg_stacks *merged)
{
    fg_frame_id *frames = without_positions(&profile->frames);
    fg_stack_id *targets = fg_stacks_import(merged, FG_ROOT_STACK, &profile->stacks, frames);
    free(frames);
    return targets;
}

/* An interpreter's frames are folded away by default, and their self weight goes with them. */
static bool passes_self_on(struct fg_frame frame)
{
    return frame.kind == FG_KIND_STATE || frame.kind == FG_KIND_WAKER ||
           frame.flags & (FG_FRAME_CHARGED | FG_FRAME_INTERNAL);
}

static void assign_self(uint32_t *of_self, const struct fg_profile *profile,
                        const uint32_t *of_stack)
{
    struct fg_ownership *owners = profile->is_comparison ? NULL : fg_profile_find_owners(profile);
    of_self[FG_ROOT_STACK] = FG_NO_FUNCTION;
    for (fg_stack_id id = 1; id < fg_profile_stack_count(profile); id++) {
        struct fg_stack stack = fg_stacks_get(&profile->stacks, id);
        of_self[id] = owners && owners[id].applies && owners[id].owner ? of_stack[owners[id].owner]
                      : passes_self_on(fg_frames_get(&profile->frames, stack.frame))
                          ? of_self[stack.parent]
                          : of_stack[id];
    }
    free(owners);
}

void fg_group_stacks(struct fg_functions *groups, const struct fg_profile *profile,
                     const struct fg_tree *tree, const uint32_t *of_stack, size_t count)
{
    size_t stacks = fg_profile_stack_count(profile);
    *groups = (struct fg_functions){.count = count, .of_self = FG_NEW(uint32_t, 2 * stacks)};
    groups->of_total = groups->of_self + stacks;
    assign_self(groups->of_self, profile, of_stack);
    fg_tree_find_outermost(tree, of_stack, count, groups->of_total, stacks);
}

struct fg_line_weights *fg_group_weights(const struct fg_functions *groups,
                                         const struct fg_profile *profile, enum fg_column_id column)
{
    struct fg_line_weights *weights = FG_NEW(struct fg_line_weights, groups->count);
    uint64_t *totals = fg_profile_totals(profile, &profile->columns[column]);
    for (fg_stack_id id = 1; id < fg_profile_stack_count(profile); id++) {
        if (groups->of_self[id] != FG_NO_FUNCTION)
            weights[groups->of_self[id]].self += fg_column_get(&profile->columns[column], id);
        if (groups->of_total[id] != FG_NO_FUNCTION)
            weights[groups->of_total[id]].total += totals[id];
    }
    free(totals);
    return weights;
}

struct summing {
    struct fg_profile *profile;
    struct fg_tree tree;
    struct fg_line_sum *keys; /* by frame; without a function if it has no position */
    uint32_t *of_stack;

    /* The stacks without positions are made while the lines are summed. */
    fg_frame_id *plain_frames;
    struct fg_stacks plain_stacks;
    fg_stack_id *targets;
};

static struct fg_line_weights *weigh_groups(const struct summing *summing, size_t count)
{
    struct fg_functions groups;
    fg_group_stacks(&groups, summing->profile, &summing->tree, summing->of_stack, count);
    struct fg_line_weights *weights = fg_group_weights(&groups, summing->profile, FG_WEIGHTS);
    fg_functions_free(&groups);
    return weights;
}

static struct fg_line_sum key_of(struct fg_profile *profile, fg_frame_id id)
{
    const struct fg_frames *frames = &profile->frames;
    struct fg_line_table *table = &profile->lines;
    struct fg_position position = fg_frames_position(frames, id);
    return (struct fg_line_sum){
        .function = fg_line_table_intern(table, fg_frames_name(frames, id)),
        .module = fg_line_table_intern(table, fg_frames_module(frames, id)),
        .file = fg_line_table_intern(table, fg_names_text(&frames->names, position.file)),
        .line = position.line};
}

static void add_weights(struct summing *summing)
{
    struct fg_line_table *table = &summing->profile->lines;
    struct fg_line_weights *weights = weigh_groups(summing, table->sums.count);
    for (size_t i = 0; i < table->sums.count; i++) {
        table->sums.items[i].weights.self += weights[i].self;
        table->sums.items[i].weights.total += weights[i].total;
    }
    free(weights);
}

static void sum_rows(struct summing *summing)
{
    struct fg_profile *profile = summing->profile;
    uint32_t *rows = FG_NEW(uint32_t, profile->frames.rows.count);
    for (fg_frame_id id = 1; id < profile->frames.rows.count; id++) {
        struct fg_line_sum key = summing->keys[id];
        rows[id] = key.line ? fg_line_table_row(&profile->lines, key) : FG_NO_FUNCTION;
    }
    for (fg_stack_id id = 1; id < fg_profile_stack_count(profile); id++)
        summing->of_stack[id] = rows[fg_stacks_get(&profile->stacks, id).frame];
    add_weights(summing);
    free(rows);
}

/* Inlined code also has a row for each function that it was inlined into. */
static void sum_rows_by_host(struct summing *summing)
{
    struct fg_profile *profile = summing->profile;
    fg_name_id *hosts = FG_NEW(fg_name_id, fg_profile_stack_count(profile));
    for (fg_stack_id id = 1; id < fg_profile_stack_count(profile); id++) {
        struct fg_stack stack = fg_stacks_get(&profile->stacks, id);
        struct fg_line_sum key = summing->keys[stack.frame];
        bool is_inlined = fg_frames_get(&profile->frames, stack.frame).kind == FG_KIND_INLINED;
        hosts[id] = is_inlined ? hosts[stack.parent] : key.function;
        key.host = is_inlined ? hosts[id] : 0;
        summing->of_stack[id] =
            key.line && key.host ? fg_line_table_row(&profile->lines, key) : FG_NO_FUNCTION;
    }
    add_weights(summing);
    free(hosts);
}

static uint64_t place_of(fg_name_id module, uint64_t offset)
{
    return fg_hash_pair(module, offset);
}

/* A caller's position lies within its call, so each byte of an instruction leads to it. The rows of
 * one instruction all get its weights. */
static void sum_instructions(struct summing *summing)
{
    enum { MAX_INSTRUCTION_SIZE = 16 };
    const struct fg_profile *profile = summing->profile;
    struct fg_instruction *rows = profile->lines.instructions.items;
    size_t count = profile->lines.instructions.count;
    struct fg_map places = {0};
    for (size_t i = 0; i < count; i++) {
        for (uint32_t byte = 0; byte < FG_MIN(rows[i].size, MAX_INSTRUCTION_SIZE); byte++)
            fg_map_at(&places, place_of(rows[i].module, rows[i].offset + byte))->number = i;
    }
    for (fg_stack_id id = 1; id < fg_profile_stack_count(profile); id++) {
        fg_frame_id frame = fg_stacks_get(&profile->stacks, id).frame;
        uint64_t offset = fg_frames_position(&profile->frames, frame).offset;
        const union fg_value *row =
            offset ? fg_map_find(&places, place_of(summing->keys[frame].module, offset)) : NULL;
        summing->of_stack[id] = row ? (uint32_t)row->number : FG_NO_FUNCTION;
    }
    struct fg_line_weights *weights = weigh_groups(summing, count);
    for (size_t i = 0; i < count; i++) {
        const union fg_value *row = fg_map_find(&places, place_of(rows[i].module, rows[i].offset));
        rows[i].weights = row ? weights[row->number] : rows[i].weights;
    }
    free(weights);
    fg_map_free(&places);
}

static void drop_empty_rows(struct fg_line_table *table)
{
    size_t kept = 0;
    for (size_t i = 0; i < table->sums.count; i++) {
        if (table->sums.items[i].weights.total)
            table->sums.items[kept++] = table->sums.items[i];
    }
    table->sums.count = kept;
    fg_map_free(&table->sum_rows);
}

static void sum_positions(void *context)
{
    struct summing *summing = context;
    struct fg_profile *profile = summing->profile;
    summing->keys = FG_NEW(struct fg_line_sum, profile->frames.rows.count);
    summing->of_stack = FG_NEW(uint32_t, fg_profile_stack_count(profile));
    fg_tree_build(&summing->tree, profile);
    bool has_inlined_lines = false;
    for (fg_frame_id id = 1; id < profile->frames.rows.count; id++) {
        struct fg_frame frame = fg_frames_get(&profile->frames, id);
        if (frame.position && fg_frame_is_function(frame))
            summing->keys[id] = key_of(profile, id);
        has_inlined_lines |= frame.position && frame.kind == FG_KIND_INLINED;
    }
    sum_rows(summing);
    if (has_inlined_lines)
        sum_rows_by_host(summing);
    if (profile->lines.instructions.count)
        sum_instructions(summing);
    fg_tree_free(&summing->tree);
    free(summing->of_stack);
    free(summing->keys);
    drop_empty_rows(&profile->lines);
}

static void merge_positions(void *context)
{
    struct summing *summing = context;
    fg_stacks_init(&summing->plain_stacks);
    summing->targets = fg_stacks_import(&summing->plain_stacks, FG_ROOT_STACK,
                                        &summing->profile->stacks, summing->plain_frames);
}

void fg_profile_sum_lines(struct fg_profile *profile, unsigned jobs)
{
    if (profile->frames.positions.count) {
        struct summing summing = {.profile = profile,
                                  .plain_frames = without_positions(&profile->frames)};
        fg_parallel_both(jobs, sum_positions, merge_positions, &summing);
        fg_profile_replace_stacks(profile, &summing.plain_stacks, summing.targets);
        fg_profile_map_calls(profile, summing.plain_frames);
        free(summing.plain_frames);
        free(summing.targets);
    }
    profile->lines.whole = profile->columns[FG_WEIGHTS].total;
    fg_line_table_sort(&profile->lines);
}

void fg_profile_drop_stale_lines(struct fg_profile *profile)
{
    if (!profile->lines.whole || profile->lines.whole == profile->columns[FG_WEIGHTS].total)
        return;
    fg_line_table_free(&profile->lines);
    profile->lines.was_dropped = true;
}
