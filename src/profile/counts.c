#include "profile/counts.h"

uint64_t fg_timed_sample_unobserved(const struct fg_profile *profile, struct fg_timed_sample sample)
{
    uint64_t most = sample.samples ? sample.samples - 1 : 0;
    if (!profile->origin.bucket)
        return most;
    uint64_t unobserved = fg_column_get(&profile->columns[FG_UNOBSERVED], sample.stack),
             all = fg_column_get(&profile->columns[FG_SAMPLES], sample.stack);
    if (unobserved >= all)
        return unobserved ? most : 0;
    return FG_MIN(most, (uint64_t)((double)sample.samples * (double)unobserved / (double)all));
}

void fg_profile_recount(struct fg_profile *profile)
{
    bool counted = profile->columns[FG_SAMPLES].total;
    struct fg_column weights = {0}, samples = {0}, unobserved = {0};
    for (size_t i = 0; i < profile->timeline.count; i++) {
        struct fg_timed_sample sample = profile->timeline.items[i];
        fg_column_add(&weights, sample.stack, sample.weight);
        if (!counted)
            continue;
        fg_column_add(&samples, sample.stack, sample.samples);
        fg_column_add(&unobserved, sample.stack, fg_timed_sample_unobserved(profile, sample));
    }
    fg_column_clear(&profile->columns[FG_WEIGHTS]);
    fg_column_clear(&profile->columns[FG_SAMPLES]);
    fg_column_clear(&profile->columns[FG_UNOBSERVED]);
    profile->columns[FG_WEIGHTS] = weights;
    profile->columns[FG_SAMPLES] = samples;
    profile->columns[FG_UNOBSERVED] = unobserved;
}
