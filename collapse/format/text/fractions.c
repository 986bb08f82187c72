#include "collapse/format/text/fractions.h"

#include "base/number.h"

void fg_fractions_add(struct fg_fractions *fractions, struct fg_profile *profile,
                      enum fg_column_id column, fg_stack_id stack, struct fg_count count)
{
    fg_column_add(&profile->columns[column], stack, count.whole);
    if (!count.fraction)
        return;
    while (count.fraction % fg_power_of_ten(FG_FRACTION_DIGITS - fractions->decimals))
        fractions->decimals++;
    fg_vector_extend(&fractions->columns[column], (size_t)stack + 1);
    uint64_t *sum = &fractions->columns[column].items[stack];
    uint64_t one = fg_power_of_ten(FG_FRACTION_DIGITS);
    *sum += count.fraction;
    fg_column_add(&profile->columns[column], stack, *sum / one);
    *sum %= one;
}

void fg_fractions_join(struct fg_fractions *fractions, struct fg_profile *profile,
                       const struct fg_fractions *other, const fg_stack_id *stacks)
{
    fractions->decimals = FG_MAX(fractions->decimals, other->decimals);
    for (enum fg_column_id column = 0; column < FG_COLUMN_COUNT; column++) {
        for (size_t id = 0; id < other->columns[column].count; id++) {
            struct fg_count count = {.fraction = other->columns[column].items[id]};
            fg_fractions_add(fractions, profile, column, stacks[id], count);
        }
    }
}

/* Decimals beyond the sixth are kept only if the sum of 1,000 such profiles would still fit. */
static unsigned decimals_that_fit(const struct fg_fractions *fractions,
                                  const struct fg_profile *profile)
{
    uint64_t largest = 0;
    for (enum fg_column_id column = 0; column < FG_COLUMN_COUNT; column++) {
        uint64_t bound = profile->columns[column].total / 2;
        for (size_t id = 0; id < fractions->columns[column].count; id++)
            bound += fractions->columns[column].items[id] != 0;
        largest = FG_MAX(largest, bound + 1);
    }
    unsigned decimals = fractions->decimals;
    while (decimals &&
           largest > UINT64_MAX / 2 / fg_power_of_ten(decimals) / (decimals > 6 ? 1000 : 1))
        decimals--;
    return decimals;
}

void fg_fractions_finish(struct fg_fractions *fractions, struct fg_profile *profile)
{
    profile->decimals = decimals_that_fit(fractions, profile);
    uint64_t scale = fg_power_of_ten(profile->decimals);
    uint64_t unit = fg_power_of_ten(FG_FRACTION_DIGITS - profile->decimals);
    bool rounded = false;
    for (enum fg_column_id column = 0; fractions->decimals && column < FG_COLUMN_COUNT; column++) {
        fg_column_scale(&profile->columns[column], scale);
        for (fg_stack_id id = 0; id < fractions->columns[column].count; id++) {
            uint64_t fraction = fractions->columns[column].items[id];
            fg_column_add(&profile->columns[column], id, (fraction + unit / 2) / unit);
            rounded |= fraction % unit != 0;
        }
    }
    for (size_t i = 0; i < profile->timeline.count; i++) {
        struct fg_timed_sample *sample = &profile->timeline.items[i];
        sample->weight = sample->weight * scale + (sample->time + unit / 2) / unit;
        sample->time = 0;
    }
    if (rounded)
        fg_profile_note(profile, FG_HINT,
                        "the sums are rounded to %u decimals, since more do not fit in 64 bits",
                        profile->decimals);
}

void fg_fractions_free(struct fg_fractions *fractions)
{
    for (size_t column = 0; column < FG_COLUMN_COUNT; column++)
        free(fractions->columns[column].items);
}
