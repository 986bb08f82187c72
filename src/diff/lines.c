#include "diff/lines.h"

#include "diff/matching.h"
#include "profile/line_sums.h"

#include <inttypes.h>
#include <math.h>

struct comparing {
    const struct fg_change *whole;
    struct fg_line_table found; /* the lines as each side numbers them */
    struct fg_map paths;        /* from a file of that table to its latest path, in the frames */
    struct fg_evidence *evidence;
    struct fg_count *tally;
    bool is_one_build;
};

static bool is_function(const struct fg_frames *frames, fg_frame_id id, const char *function,
                        struct fg_buffer *stable)
{
    stable->count = 0;
    fg_stable_name(stable, fg_frames_name(frames, id));
    return fg_frames_get(frames, id).kind != FG_KIND_WAKER &&
           fg_text_is(fg_buffer_text(stable), function);
}

size_t fg_find_run_without_lines(const struct fg_profile *comparison, const char *function)
{
    enum { IS_THERE = 1, HAS_LINE = 2 };
    const struct fg_frames *frames = &comparison->frames;
    uint8_t *of_frame = FG_NEW(uint8_t, frames->rows.count);
    uint8_t *of_stack = FG_NEW(uint8_t, fg_profile_stack_count(comparison));
    struct fg_buffer stable = {0};
    for (fg_frame_id id = 1; id < frames->rows.count; id++) {
        if (is_function(frames, id, function, &stable))
            of_frame[id] = IS_THERE | (fg_frames_position(frames, id).line ? HAS_LINE : 0);
    }
    for (fg_stack_id id = 1; id < fg_profile_stack_count(comparison); id++) {
        struct fg_stack stack = fg_stacks_get(&comparison->stacks, id);
        of_stack[id] = of_stack[stack.parent] | of_frame[stack.frame];
    }
    size_t index = 0;
    for (; index < comparison->runs.count; index++) {
        const struct fg_run *run = &comparison->runs.items[index];
        unsigned found = 0;
        for (size_t i = 0; i < run->entries.count; i++)
            found |= of_stack[run->entries.items[i].stack];
        if (found == IS_THERE)
            break;
    }
    fg_buffer_free(&stable);
    free(of_stack);
    free(of_frame);
    return index;
}

/* Returns each stack's row, for the caller to free. */
static uint32_t *assign_rows(struct comparing *comparing, const struct fg_profile *comparison,
                             const char *function)
{
    const struct fg_frames *frames = &comparison->frames;
    struct fg_line_table *found = &comparing->found;
    uint32_t *of_frame = FG_NEW(uint32_t, frames->rows.count);
    struct fg_buffer stable = {0};
    for (fg_frame_id id = 0; id < frames->rows.count; id++) {
        struct fg_position position = fg_frames_position(frames, id);
        of_frame[id] = FG_NO_FUNCTION;
        if (!position.line || !is_function(frames, id, function, &stable))
            continue;
        /* Two builds may have been made in different directories. */
        struct fg_text file = fg_names_text(&frames->names, position.file);
        of_frame[id] = fg_line_table_row(
            found, (struct fg_line_sum){.file = fg_line_table_intern(found, fg_text_basename(file)),
                                        .line = position.line});
        fg_map_at(&comparing->paths, found->sums.items[of_frame[id]].file)->number = position.file;
        comparing->is_one_build &=
            fg_builds_has_one(&comparison->builds, fg_frames_module(frames, id));
    }
    uint32_t *of_stack = FG_NEW(uint32_t, fg_profile_stack_count(comparison));
    for (fg_stack_id id = 0; id < fg_profile_stack_count(comparison); id++)
        of_stack[id] = of_frame[fg_stacks_get(&comparison->stacks, id).frame];
    fg_buffer_free(&stable);
    free(of_frame);
    return of_stack;
}

/* Each pair of lines votes for its distance. A root keeps the one hot line that changed from
 * outvoting the many that did not. */
static int64_t find_shift(const struct comparing *comparing, fg_name_id file)
{
    enum { MAX_LINES = 4096 };
    const struct fg_line_sum *sums = comparing->found.sums.items;
    size_t count = FG_MIN(comparing->found.sums.count, MAX_LINES);
    struct fg_map votes = {0};
    for (size_t a = 0; !comparing->is_one_build && a < count; a++) {
        for (size_t b = 0; sums[a].file == file && sums[a].before.total && b < count; b++) {
            double common = fmin((double)sums[a].before.total * comparing->whole->scale,
                                 (double)sums[b].weights.total);
            if (sums[b].file == file && common > 0)
                fg_map_at(&votes, (uint64_t)sums[b].line - sums[a].line)->number +=
                    (uint64_t)ceil(16 * sqrt(common));
        }
    }
    uint64_t unmoved = fg_map_at(&votes, 0)->number;
    struct fg_map_entry best = {.value.number = unmoved};
    for (size_t i = 0; i < votes.entries.count; i++)
        best =
            votes.entries.items[i].value.number > best.value.number ? votes.entries.items[i] : best;
    fg_map_free(&votes);
    return best.value.number > unmoved + unmoved / 4 ? (int64_t)best.key : 0;
}

static bool is_part_of_baseline(const struct fg_noise *noise, size_t part)
{
    return noise->runs[fg_noise_has_replicates(noise) ? part : part >= noise->runs[0].blocks]
        .is_baseline;
}

/* `rows` has the row of the side after and then of the side before, or FG_NO_FUNCTION. */
static int8_t test(const struct comparing *comparing, const uint32_t rows[2], enum fg_extent extent)
{
    const struct fg_noise *noise = &comparing->whole->noise;
    size_t parts = fg_noise_part_count(noise);
    memset(comparing->tally, 0, parts * sizeof *comparing->tally);
    for (int side = 0; side < 2; side++) {
        const struct fg_count *tally =
            rows[side] == FG_NO_FUNCTION
                ? NULL
                : fg_evidence_of_function(comparing->evidence, rows[side], extent);
        for (size_t part = 0; tally && part < parts; part++)
            comparing->tally[part] =
                is_part_of_baseline(noise, part) == side ? tally[part] : comparing->tally[part];
    }
    return fg_noise_test(noise, comparing->tally, NULL);
}

static int8_t judge(const struct comparing *comparing, const uint32_t rows[2],
                    enum fg_extent extent, uint64_t before, uint64_t after)
{
    int8_t direction = (int8_t)FG_COMPARE((double)after, (double)before * comparing->whole->scale);
    return !comparing->whole->test || test(comparing, rows, extent) == direction ? direction : 0;
}

/* Adds one side's weights to the comparison's own table, and notes in `origins` where they are
 * from. */
static void add_side(struct fg_profile *comparison, const struct comparing *comparing,
                     const char *function, bool is_before, uint32_t (*origins)[2])
{
    struct fg_line_table *table = &comparison->lines;
    struct fg_map shifts = {0};
    for (uint32_t i = 0; i < comparing->found.sums.count; i++) {
        struct fg_line_sum sum = comparing->found.sums.items[i];
        if (!(is_before ? sum.before : sum.weights).total)
            continue;
        struct fg_text file =
            fg_names_text(&comparison->frames.names,
                          (fg_name_id)fg_map_find(&comparing->paths, sum.file)->number);
        if (is_before && !fg_map_find(&shifts, sum.file)) {
            int64_t shift = find_shift(comparing, sum.file);
            fg_map_at(&shifts, sum.file)->number = (uint64_t)shift;
            if (shift)
                fg_profile_note(comparison, FG_HINT,
                                "%s seems to have moved by %+" PRId64
                                " lines in %.*s, so the lines before were moved with it",
                                function, shift, FG_PRINTED(fg_text_basename(file)));
        }
        int64_t line = sum.line + (is_before ? (int64_t)fg_map_find(&shifts, sum.file)->number : 0);
        uint32_t row = fg_line_table_row(
            table,
            (struct fg_line_sum){.function = fg_line_table_intern(table, fg_text_of(function)),
                                 .file = fg_line_table_intern(table, file),
                                 .line = (uint32_t)FG_MAX(line, 1)});
        *(is_before ? &table->sums.items[row].before : &table->sums.items[row].weights) =
            is_before ? sum.before : sum.weights;
        origins[row][is_before] = i;
    }
    fg_map_free(&shifts);
}

static void fill_table(struct fg_profile *comparison, const struct comparing *comparing,
                       const char *function)
{
    struct fg_line_table *table = &comparison->lines;
    table->sums.count = table->instructions.count = 0;
    fg_map_free(&table->sum_rows);
    size_t most = 2 * comparing->found.sums.count;
    uint32_t(*origins)[2] = fg_allocate(most, sizeof *origins);
    memset(origins, 0xff, most * sizeof *origins);
    add_side(comparison, comparing, function, false, origins);
    add_side(comparison, comparing, function, true, origins);
    for (size_t i = 0; i < table->sums.count; i++) {
        struct fg_line_sum *sum = &table->sums.items[i];
        sum->self_verdict =
            judge(comparing, origins[i], FG_SELF, sum->before.self, sum->weights.self);
        sum->total_verdict =
            judge(comparing, origins[i], FG_TOTAL, sum->before.total, sum->weights.total);
    }
    free(origins);
    fg_line_table_sort(table);
}

void fg_compare_lines(struct fg_profile *comparison, const struct fg_change *whole,
                      const char *function)
{
    struct comparing comparing = {.whole = whole, .is_one_build = true};
    struct fg_tree tree;
    struct fg_functions groups;
    uint32_t *of_stack = assign_rows(&comparing, comparison, function);
    fg_tree_build(&tree, comparison);
    fg_group_stacks(&groups, comparison, &tree, of_stack, comparing.found.sums.count);
    struct fg_line_weights *after = fg_group_weights(&groups, comparison, FG_WEIGHTS),
                           *before = fg_group_weights(&groups, comparison, FG_BASELINE_WEIGHTS);
    for (size_t i = 0; i < comparing.found.sums.count; i++) {
        comparing.found.sums.items[i].weights = after[i];
        comparing.found.sums.items[i].before = before[i];
    }
    if (whole->test) {
        comparing.evidence =
            fg_evidence_new(comparison, &tree, &groups, &whole->noise, whole->omits_preemption);
        comparing.tally = FG_NEW(struct fg_count, fg_noise_part_count(&whole->noise));
    }
    fill_table(comparison, &comparing, function);
    if (comparing.evidence)
        fg_evidence_free(comparing.evidence);
    free(comparing.tally);
    free(before);
    free(after);
    free(of_stack);
    fg_functions_free(&groups);
    fg_tree_free(&tree);
    fg_line_table_free(&comparing.found);
    fg_map_free(&comparing.paths);
}
