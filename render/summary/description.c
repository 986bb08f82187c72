#include "render/summary/description.h"

#include "base/number.h"
#include "diff/cause.h"
#include "diff/verdict.h"
#include "render/summary/amount.h"

#include <math.h>

void fg_describe_profile(const struct fg_subject *subject, struct fg_buffer *text)
{
    const struct fg_profile *profile = subject->profile;
    const struct fg_origin *origin = &profile->origin;
    const struct fg_column *columns = profile->columns;
    struct fg_amount_format format = fg_amount_format_of(subject);
    if (origin->command)
        fg_buffer_printf(text, "%s · ", origin->command);
    if (origin->waits)
        fg_buffer_printf(text, "off-CPU · ");
    else if (origin->event && origin->event != format.name)
        fg_buffer_printf(text, "%s · ", origin->event);
    if (profile->is_comparison) {
        fg_buffer_printf(text, "before ");
        fg_format_amount_and_samples(&format, text, columns[FG_BASELINE_WEIGHTS].total,
                                     columns[FG_BASELINE_SAMPLES].total);
        fg_buffer_printf(text, " · after ");
    }
    fg_format_amount_and_samples(&format, text, columns[FG_WEIGHTS].total,
                                 columns[FG_SAMPLES].total);
    if (origin->duration)
        fg_buffer_printf(text, " · over %s", fg_number_duration((double)origin->duration).text);
    for (size_t i = 0; i < profile->facts.count; i++) {
        if (!strcmp(profile->facts.items[i].label, FG_INPUTS_FACT))
            fg_buffer_printf(text, " · %s", profile->facts.items[i].value);
    }
}

void fg_describe_total(const struct fg_change *change, struct fg_buffer *text)
{
    fg_buffer_printf(text, "the total %s by %.0f%%; if both sides did equal work, use --scale none",
                     change->total_ratio < 1 ? "fell" : "rose",
                     100 * fabs(change->total_ratio - 1));
}

void fg_describe_regression(const struct fg_change *change, const struct fg_profile *comparison,
                            struct fg_regression regression, double percent, struct fg_buffer *text)
{
    fg_buffer_add(text, regression.function == FG_NO_FUNCTION
                            ? FG_TEXT("the whole profile")
                            : change->functions.items[regression.function].name);
    fg_buffer_printf(text, " regressed by %.2f%% of the total before, which is above %g%%",
                     100 * regression.share, percent);
    struct fg_cause cause =
        fg_cause_find(change, comparison, regression.function, regression.extent);
    if (cause.stack == FG_ROOT_STACK)
        return;
    fg_buffer_printf(text, "; %+.2f%% is under ", 100 * cause.share);
    fg_cause_spell(cause, comparison, text);
}

void fg_describe_scale(const struct fg_change *change, struct fg_buffer *text)
{
    static const char *const reasons[] = {
        [FG_SCALE_AUTO] = "going by the functions that did not change",
        [FG_SCALE_TOTAL] = "to make the totals equal",
        [FG_SCALE_NONE] = "to compare runs as measured",
        [FG_SCALE_GIVEN] = "as given",
    };
    fg_buffer_printf(text, "before × %.4g, %s", change->scale, reasons[change->options.scaling]);
    if (!fg_change_may_hide_uniform_change(change))
        return;
    fg_buffer_printf(text, " (");
    fg_describe_total(change, text);
    fg_buffer_printf(text, ")");
}

void fg_describe_test(const struct fg_change *change, struct fg_buffer *text)
{
    if (change->test == FG_TEST_RUNS)
        fg_buffer_printf(text, "tested against the variation between %zu + %zu runs",
                         change->runs_before, change->runs_after);
    else if (change->test == FG_TEST_SAMPLES)
        fg_buffer_printf(text, "one run a side, so only sampling noise is known");
    else
        fg_buffer_printf(text, "sample counts are unknown, so no significance is claimed");
    if (!change->test)
        return;
    if (change->max_guessed_period == 1)
        fg_buffer_printf(text, "; weights taken for sample counts");
    else if (change->max_guessed_period)
        fg_buffer_printf(text, "; a sample taken to weigh %s",
                         fg_number_grouped(change->min_guessed_period).text);
    if (change->min_guessed_period < change->max_guessed_period)
        fg_buffer_printf(text, " to %s, by run",
                         fg_number_grouped(change->max_guessed_period).text);
    fg_buffer_printf(text, "; alpha %g", change->options.alpha);
}
