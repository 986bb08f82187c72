#include "tui/contrast.h"

#include "profile/rewrite.h"

void fg_contrast_build(struct fg_contrast *contrast, const struct fg_model *comparison,
                       const struct fg_change *whole, const struct fg_view_state *state)
{
    const struct fg_column *columns = comparison->profile.columns;
    *contrast = (struct fg_contrast){.whole_before = columns[FG_BASELINE_WEIGHTS].total,
                                     .whole_after = columns[FG_WEIGHTS].total};
    struct fg_excerpt excerpt;
    fg_excerpt_build(&excerpt, comparison, &state->shape, (struct fg_selection){0});
    fg_excerpt_copy(&contrast->profile, &excerpt.profile);
    fg_excerpt_free(&excerpt);
    fg_profile_to_preorder(&contrast->profile);
    fg_change_analyze_part(&contrast->change, &contrast->profile, whole);

    struct fg_change shaded = contrast->change;
    shaded.test = state->shows_noise ? FG_TEST_NONE : shaded.test;
    if (!state->is_reversed) {
        fg_shades_build(&contrast->shades, &contrast->profile, &shaded);
        return;
    }
    fg_profile_reverse(&contrast->reversed, &contrast->profile);
    fg_profile_to_preorder(&contrast->reversed);
    fg_shades_reverse(&contrast->shades, &contrast->reversed, &shaded);
}

void fg_contrast_free(struct fg_contrast *contrast)
{
    fg_shades_free(&contrast->shades);
    fg_change_free(&contrast->change);
    fg_profile_free(&contrast->reversed);
    fg_profile_free(&contrast->profile);
    *contrast = (struct fg_contrast){0};
}

/* With nothing before, percentages are of the total after. */
static double scaled_whole(const struct fg_contrast *contrast)
{
    return contrast->whole_before ? (double)contrast->whole_before * contrast->change.scale
                                  : (double)FG_MAX(contrast->whole_after, 1);
}

double fg_contrast_percent(const struct fg_contrast *contrast, uint64_t after)
{
    return 100 * (double)after / scaled_whole(contrast);
}

double fg_contrast_rise(const struct fg_contrast *contrast, uint64_t before, uint64_t after)
{
    return 100 * ((double)after - (double)before * contrast->change.scale) / scaled_whole(contrast);
}
