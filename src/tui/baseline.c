#include "tui/baseline.h"

#include "diff/charging.h"
#include "diff/drift.h"
#include "profile/merge.h"

static void copy_selection(struct fg_profile *copy, const struct fg_model *model,
                           struct fg_selection selection)
{
    struct fg_excerpt excerpt;
    fg_excerpt_build(&excerpt, model, &(struct fg_shape){0}, selection);
    fg_excerpt_copy(copy, &excerpt.profile);
    fg_excerpt_free(&excerpt);
}

void fg_baseline_keep(struct fg_baseline *baseline, const struct fg_model *model,
                      struct fg_selection selection)
{
    fg_baseline_forget(baseline);
    copy_selection(&baseline->profile, model, selection);
    baseline->selection = selection;
    baseline->is_kept = true;
}

void fg_baseline_forget(struct fg_baseline *baseline)
{
    fg_profile_free(&baseline->profile);
    *baseline = (struct fg_baseline){0};
}

static double count_calls(const struct fg_profile *profile)
{
    double count = 0;
    for (size_t i = 0; i < profile->calls.count; i++)
        count += profile->calls.items[i].count;
    return count;
}

/* Scaling to equal totals instead would hide that one side is idle. */
static double scale_between(const struct fg_profile *before, const struct fg_profile *after)
{
    if (before->calls.count && after->calls.count)
        return count_calls(after) / count_calls(before);
    return (double)FG_MAX(after->origin.duration, 1) / (double)FG_MAX(before->origin.duration, 1);
}

void fg_baseline_compare(const struct fg_baseline *baseline, const struct fg_model *model,
                         struct fg_selection selection, enum fg_view view,
                         struct fg_profile *comparison, struct fg_change *change)
{
    struct fg_profile before, after;
    fg_excerpt_copy(&before, &baseline->profile);
    copy_selection(&after, model, selection);
    struct fg_change_options options = {.scaling = FG_SCALE_GIVEN,
                                        .scale = scale_between(&before, &after),
                                        .alpha = FG_DEFAULT_ALPHA,
                                        .drift = FG_DEFAULT_DEVIATION * FG_DEFAULT_DEVIATION / 2,
                                        .is_one_recording = true};
    struct fg_error impossible; /* both sides count the same thing */
    fg_profile_init(comparison);
    fg_profile_add_run(comparison, &before, true, &impossible);
    fg_profile_add_run(comparison, &after, false, &impossible);
    fg_profile_apply_view(comparison, view);
    fg_profile_charge_to_program(comparison);
    fg_change_analyze(change, comparison, &options);
}
