#include "render/limits.h"

#include "base/number.h"
#include "render/summary/lookup.h"

#define REMEDY "; fgraph top can still list the functions"

/* Each limit grows with the profile, so that one that is merely large passes. */
enum { BASE_FRAMES = 1000 * 1000 * 1000, FRAMES_PER_ROW = 256 };
enum { BASE_GIGABYTES = 4, BYTES_PER_ROW = 4096 };
enum { BASE_REVERSED = 8 * 1000 * 1000, REVERSED_PER_ROW = 64 };

static uint64_t max_frames(size_t rows)
{
    return BASE_FRAMES + (uint64_t)FRAMES_PER_ROW * rows;
}

/* Returns each stack's number of frames, for the caller to free. */
static uint32_t *find_depths(const struct fg_profile *profile)
{
    uint32_t *depths = FG_NEW(uint32_t, fg_profile_stack_count(profile));
    for (fg_stack_id id = 1; id < fg_profile_stack_count(profile); id++)
        depths[id] = depths[fg_stacks_get(&profile->stacks, id).parent] + 1;
    return depths;
}

static bool refuse(const char *what, uint64_t limit, const char *unit, struct fg_error *error)
{
    return fg_fail(error, "%s are over the limit of %s %s in all" REMEDY, what,
                   fg_number_grouped(limit).text, unit);
}

bool fg_check_listing(const struct fg_profile *profile, struct fg_error *error)
{
    uint32_t *depths = find_depths(profile);
    uint64_t sum = 0, limit = max_frames(fg_profile_stack_count(profile));
    for (fg_stack_id id = 1; id < fg_profile_stack_count(profile); id++)
        sum += fg_profile_counts(profile, id) ? depths[id] : 0;
    free(depths);
    return sum <= limit || refuse("the stacks", limit, "frames", error);
}

bool fg_check_folded_size(const struct fg_profile *profile, double bytes, struct fg_error *error)
{
    uint64_t limit = BASE_GIGABYTES * UINT64_C(1000000000) +
                     (uint64_t)BYTES_PER_ROW * fg_profile_stack_count(profile);
    return bytes <= (double)limit || refuse("the folded stacks", limit, "bytes", error);
}

bool fg_check_chart(const struct fg_profile *profile, struct fg_error *error)
{
    uint32_t *depths = find_depths(profile);
    uint64_t sum = 0;
    for (size_t i = 0; i < profile->timeline.count; i++)
        sum += depths[profile->timeline.items[i].stack];
    free(depths);
    uint64_t limit = max_frames(profile->timeline.count);
    return sum <= limit || refuse("the samples of the flame chart", limit, "frames", error);
}

/* Returns, by stack, whether merging begins there. The caller frees it. */
static bool *find_starts(const struct fg_profile *profile, const char *function)
{
    size_t count = fg_profile_stack_count(profile);
    bool *is_named = FG_NEW(bool, profile->frames.rows.count);
    for (fg_frame_id id = 1; function && id < profile->frames.rows.count; id++) {
        struct fg_function named = {.name = fg_frames_name(&profile->frames, id),
                                    .total[FG_WEIGHTS] = 1};
        is_named[id] = fg_function_is_named(&named, function);
    }
    bool *starts = FG_NEW(bool, count), *is_within = FG_NEW(bool, count);
    for (fg_stack_id id = 1; id < count; id++) {
        struct fg_stack stack = fg_stacks_get(&profile->stacks, id);
        is_within[id] = is_within[stack.parent] || is_named[stack.frame];
        starts[id] =
            function ? is_within[id] && !is_within[stack.parent] : fg_profile_counts(profile, id);
    }
    free(is_within);
    free(is_named);
    return starts;
}

/* Only merging tells how much merges. This takes a tenth of the memory that drawing would. */
static bool merges_within(const struct fg_stacks *stacks, const bool *starts, uint64_t limit)
{
    struct fg_stacks reversed;
    fg_stacks_init(&reversed);
    for (fg_stack_id id = 1; id < stacks->rows.count && reversed.rows.count <= limit; id++) {
        fg_stack_id path = FG_ROOT_STACK;
        for (fg_stack_id at = id; starts[id] && at != FG_ROOT_STACK;
             at = fg_stacks_get(stacks, at).parent)
            path = fg_stacks_child(&reversed, path, fg_stacks_get(stacks, at).frame);
    }
    bool is_within = reversed.rows.count <= limit;
    fg_stacks_free(&reversed);
    return is_within;
}

bool fg_check_reversal(const struct fg_profile *profile, const char *function,
                       struct fg_error *error)
{
    size_t count = fg_profile_stack_count(profile);
    bool *starts = find_starts(profile, function);
    uint32_t *depths = find_depths(profile);
    uint64_t frames = 0;
    for (fg_stack_id id = 1; id < count; id++)
        frames += starts[id] ? depths[id] : 0;
    free(depths);
    uint64_t limit = BASE_REVERSED + (uint64_t)REVERSED_PER_ROW * count;
    bool passes = frames <= max_frames(count)
                      ? frames <= limit || merges_within(&profile->stacks, starts, limit) ||
                            refuse("merged from their leaves, the stacks", limit, "frames", error)
                      : refuse("the stacks", max_frames(count), "frames", error);
    free(starts);
    return passes;
}
