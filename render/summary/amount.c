#include "render/summary/amount.h"

#include "base/number.h"
#include "diff/period.h"

#include <math.h>

/* The period that was guessed for every run, or 0. */
static uint64_t period_of_runs(const struct fg_change *change, const struct fg_profile *comparison)
{
    for (size_t r = 0; r < comparison->runs.count; r++) {
        if (comparison->runs.items[r].has_samples)
            return 0;
    }
    return change->test && change->min_guessed_period == change->max_guessed_period
               ? change->max_guessed_period
               : 0;
}

static bool could_count_samples(const struct fg_column *weights)
{
    return !weights->total || fg_period_recover(weights) == 1;
}

/* The weight of a sample in a profile without a unit, or 0 if it cannot be inferred. */
static uint64_t guess_period(const struct fg_subject *subject)
{
    const struct fg_profile *profile = subject->profile;
    const struct fg_column *columns = profile->columns;
    if (profile->decimals || columns[FG_SAMPLES].total || columns[FG_BASELINE_SAMPLES].total)
        return 0;
    if (!profile->is_comparison)
        return fg_period_recover(&columns[FG_WEIGHTS]);
    if (subject->change && !subject->change->options.untested)
        return period_of_runs(subject->change, profile);
    return could_count_samples(&columns[FG_BASELINE_WEIGHTS]) &&
           could_count_samples(&columns[FG_WEIGHTS]);
}

struct fg_amount_format fg_amount_format_of(const struct fg_subject *subject)
{
    const struct fg_profile *profile = subject->profile;
    const struct fg_render_options *options = subject->options;
    struct fg_amount_format format = {profile, options->factor > 0 ? options->factor : 1,
                                      options->count_name};
    if (format.name || profile->unit == FG_UNIT_NANOSECONDS || profile->unit == FG_UNIT_BYTES)
        return format;
    if (profile->unit != FG_UNIT_UNKNOWN) {
        format.name = fg_profile_unit_name(profile);
        return format;
    }
    format.period = guess_period(subject);
    format.name = format.period == 1 ? "samples" : "units";
    return format;
}

static void add_decimal(struct fg_buffer *text, uint64_t value, unsigned decimals)
{
    struct fg_number exact = fg_number_fixed(value, decimals);
    const char *point = strchr(exact.text, '.');
    fg_buffer_printf(text, "%s%s", fg_number_grouped(value / fg_power_of_ten(decimals)).text,
                     point ? point : "");
}

void fg_format_number(const struct fg_amount_format *format, struct fg_buffer *text,
                      uint64_t weight)
{
    const struct fg_profile *profile = format->profile;
    double value = (double)weight / (double)fg_power_of_ten(profile->decimals) * format->factor;
    if (!format->name)
        fg_buffer_printf(
            text, "%s",
            (profile->unit == FG_UNIT_BYTES ? fg_number_bytes : fg_number_duration)(value).text);
    else if (format->factor == 1)
        add_decimal(text, weight, profile->decimals);
    else if (value < 1e15)
        add_decimal(text, (uint64_t)llround(value * 1000), 3);
    else
        fg_buffer_printf(text, "%.6g", value);
}

void fg_format_amount(const struct fg_amount_format *format, struct fg_buffer *text,
                      uint64_t weight)
{
    fg_format_number(format, text, weight);
    if (format->name)
        fg_buffer_printf(text, " %s", format->name);
}

static const char *noun_of(const struct fg_profile *profile)
{
    const char *event = profile->origin.event;
    return profile->origin.waits ? "wait" : event && !strcmp(event, FG_LATENCY) ? "call" : "sample";
}

void fg_format_samples(const struct fg_amount_format *format, struct fg_buffer *text,
                       uint64_t samples)
{
    if (samples && format->profile->unit != FG_UNIT_SAMPLES)
        fg_buffer_printf(text, ", %s %s%s", fg_number_grouped(samples).text,
                         noun_of(format->profile), fg_plural(samples));
}

void fg_format_amount_and_samples(const struct fg_amount_format *format, struct fg_buffer *text,
                                  uint64_t weight, uint64_t samples)
{
    fg_format_amount(format, text, weight);
    fg_format_samples(format, text, samples);
}
