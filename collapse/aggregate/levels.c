#include "collapse/aggregate/levels.h"

static void halve(struct fg_levels *levels)
{
    uint64_t *maxima = levels->maxima.items;
    size_t count = levels->maxima.count;
    for (size_t i = 0; i < count; i += 2)
        maxima[i / 2] = FG_MAX(maxima[i], maxima[FG_MIN(i + 1, count - 1)]);
    levels->maxima.count = (count + 1) / 2;
    levels->shift++;
}

void fg_levels_set(struct fg_levels *levels, uint64_t time, uint64_t bytes)
{
    while (time >> levels->shift >= FG_MAX_LEVELS - 1)
        halve(levels);
    while (levels->maxima.count <= time >> levels->shift)
        fg_vector_push(&levels->maxima, levels->bytes);
    fg_vector_last(&levels->maxima) = FG_MAX(fg_vector_last(&levels->maxima), bytes);
    levels->bytes = bytes;
    levels->peak = FG_MAX(levels->peak, bytes);
}

void fg_levels_export(const struct fg_levels *levels, uint64_t duration, struct fg_profile *profile)
{
    size_t count = levels->maxima.count;
    for (size_t i = 0; i <= count; i++) {
        struct fg_level level = {.time = (uint64_t)i << levels->shift,
                                 .bytes = i < count ? levels->maxima.items[i] : levels->bytes};
        if (!i || (level.time <= duration && level.bytes != levels->maxima.items[i - 1]))
            fg_vector_push(&profile->levels, level);
    }
}

void fg_levels_free(struct fg_levels *levels)
{
    free(levels->maxima.items);
}
