#include "render/summary/description.h"

#include "base/number.h"
#include "render/summary/amount.h"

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

void fg_describe_method(const struct fg_change *change, struct fg_buffer *text)
{
    fg_buffer_printf(text, "Scale: ");
    fg_describe_scale(change, text);
    fg_buffer_printf(text, ". Noise: ");
    fg_describe_test(change, text);
    fg_buffer_printf(text, ".");
}
