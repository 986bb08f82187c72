/* change_report.c: the text or Markdown report of a comparison. */
#include "diff/cause.h"
#include "diff/timing.h"
#include "diff/verdict.h"
#include "render/summary/description.h"
#include "render/table/report.h"

#include <math.h>

static void write_timings(struct fg_report *report)
{
    const struct fg_subject *subject = report->subject;
    for (enum fg_time_kind clock = 0; clock < FG_TIME_KINDS; clock++) {
        fg_buffer_printf(&report->page.text, "%s: ", fg_timing_title(clock));
        fg_describe_timing(subject->change, subject->profile, clock, &report->page.text);
        fg_buffer_printf(&report->page.text, ".");
        fg_page_end_paragraph(&report->page);
    }
}

/* Shares are of the total that a filter has left. */
static const char *share_heading(const struct fg_report *report)
{
    return report->subject->change->lacks_stacks ? "Of kept" : "Of all";
}

static void end_change_table(struct fg_report *report)
{
    const char *headings[] = {share_heading(report), "Of itself", "Before", "After", "Function"};
    fg_page_end_table(&report->page, headings, FG_COUNT(headings), 4);
}

static void add_changed(struct fg_report *report, const struct fg_ranked *row,
                        enum fg_extent extent)
{
    const struct fg_function *function = row->function;
    const uint64_t *sums = extent == FG_SELF ? function->self : function->total;
    double before = (double)sums[FG_BASELINE_WEIGHTS] * report->subject->change->scale;
    struct fg_buffer *text = &report->page.text;
    fg_buffer_printf(text, "%+.2f%%", 100 * row->shares[extent]);
    fg_page_end_cell(&report->page);
    if (!function->total[FG_WEIGHTS])
        fg_buffer_printf(text, "removed");
    else if (before <= 0)
        fg_buffer_printf(text, function->total[FG_BASELINE_WEIGHTS] ? "from 0" : "new");
    else
        fg_buffer_printf(text, "%+.1f%%", 100 * ((double)sums[FG_WEIGHTS] / before - 1));
    fg_page_end_cell(&report->page);
    fg_report_add_weight(report, sums[FG_BASELINE_WEIGHTS]);
    fg_report_add_weight(report, sums[FG_WEIGHTS]);
    fg_report_add_name(report, function->name);
}

/* Returns how many it found. `is_explained` marks the functions to leave out, and may be NULL. */
static size_t write_changes(struct fg_report *report, bool rises, const bool *is_explained)
{
    const struct fg_change *change = report->subject->change;
    const struct fg_ranking *ranking = &report->ranking;
    enum fg_extent extent = report->subject->options->sort_by;
    size_t count = 0, callers = 0;
    for (size_t i = 0; i < ranking->count; i++) {
        const struct fg_ranked *row = &ranking->items[rises ? i : ranking->count - 1 - i];
        if (!row->is_reported[extent] || (row->shares[extent] > 0) != rises)
            continue;
        if (is_explained && is_explained[row->function - change->functions.items])
            callers++;
        else if (count++ < report->limit)
            add_changed(report, row, extent);
    }
    struct fg_buffer *text = &report->page.text;
    const char *what = rises ? "regression" : "improvement";
    const char *kind = change->test ? "significant " : "";
    if (count)
        fg_buffer_printf(text, "%zu %s%s%s in %s weight", count, kind, what, fg_plural(count),
                         extent == FG_SELF ? "self" : "total");
    else if (rises && fg_change_whole_rise(change, report->subject->profile) > 0)
        fg_buffer_printf(text, "No single function rose significantly");
    else
        fg_buffer_printf(text, "No %s%ss", kind, what);
    if (callers)
        fg_buffer_printf(text, ", not counting %zu caller%s that one callee explains", callers,
                         fg_plural(callers));
    fg_buffer_printf(text, count ? ":" : ".");
    fg_page_end_paragraph(&report->page);
    if (count)
        end_change_table(report);
    fg_report_note_rest(report, count);
    return count;
}

static void write_whole_rise(struct fg_report *report)
{
    const char *headings[] = {share_heading(report), "Call path"};
    const struct fg_subject *subject = report->subject;
    double rise = fg_change_whole_rise(subject->change, subject->profile);
    if (rise <= 0)
        return;
    struct fg_cause cause =
        fg_cause_find(subject->change, subject->profile, FG_NO_FUNCTION, FG_TOTAL);
    bool has_cause = cause.stack != FG_ROOT_STACK;
    fg_buffer_printf(&report->page.text, "%s total rose by %.2f%%%s",
                     subject->change->scale == 1 ? "The" : "After scaling, the", 100 * rise,
                     has_cause ? ", mostly here:" : ".");
    fg_page_end_paragraph(&report->page);
    if (!has_cause)
        return;
    fg_buffer_printf(&report->page.text, "%+.2f%%", 100 * cause.share);
    fg_page_end_cell(&report->page);
    fg_cause_spell(cause, subject->profile, &report->page.text);
    fg_page_end_cell(&report->page);
    fg_page_end_table(&report->page, headings, FG_COUNT(headings), 1);
}

static void write_one_change(struct fg_report *report, const char *title,
                             const struct fg_ranked *row, enum fg_extent extent)
{
    fg_buffer_printf(&report->page.text, "%s", title);
    fg_page_end_paragraph(&report->page);
    add_changed(report, row, extent);
    end_change_table(report);
}

/* A large change that may be noise must not read as no change. */
static void write_largest_doubt(struct fg_report *report)
{
    const double min_share = 0.05;
    const struct fg_ranked *largest = NULL;
    for (size_t i = 0; i < report->ranking.count; i++) {
        const struct fg_ranked *row = &report->ranking.items[i];
        if (!row->is_reported[FG_SELF] &&
            fabs(row->shares[FG_SELF]) > (largest ? fabs(largest->shares[FG_SELF]) : min_share))
            largest = row;
    }
    if (largest)
        write_one_change(report, "The largest change that may be noise:", largest, FG_SELF);
}

/* A rise can be spread over so many callees that self weight hardly shows it. */
static size_t write_largest_spread_rise(struct fg_report *report, const bool *is_explained)
{
    const struct fg_ranked *largest = NULL;
    double of_self = 0;
    for (size_t i = 0; i < report->ranking.count; i++) {
        const struct fg_ranked *row = &report->ranking.items[i];
        of_self += row->is_reported[FG_SELF] ? fmax(row->shares[FG_SELF], 0) : 0;
        if (row->is_reported[FG_TOTAL] &&
            !is_explained[row->function - report->subject->change->functions.items] &&
            row->shares[FG_TOTAL] > (largest ? largest->shares[FG_TOTAL] : 0))
            largest = row;
    }
    if (!largest || largest->shares[FG_TOTAL] < 2 * of_self)
        return 0;
    write_one_change(report,
                     "The largest rise in total weight (--sort total lists the others):", largest,
                     FG_TOTAL);
    return 1;
}

static void write_sensitivity(struct fg_report *report)
{
    const struct fg_change *change = report->subject->change;
    if (!change->test)
        return;
    const double max_rise = 10;
    double rise = fg_noise_detectable_rise(&change->noise, change->events, FG_TYPICAL_SHARE);
    if (rise < max_rise)
        fg_buffer_printf(&report->page.text,
                         "In a typical function with %g%% of the %s, a rise of about %.0f%% would "
                         "have been found.",
                         100 * FG_TYPICAL_SHARE,
                         change->lacks_stacks ? "unfiltered total" : "total", ceil(100 * rise));
    else
        fg_buffer_printf(&report->page.text, "There are too few samples to find any but the "
                                             "largest changes; record for longer.");
    fg_page_end_paragraph(&report->page);
}

static void write_advice(struct fg_report *report)
{
    const double noisy_spread = 0.05;
    const struct fg_profile *profile = report->subject->profile;
    const struct fg_change *change = report->subject->change;
    struct fg_timing cpu = fg_timing_of(profile, FG_CPU_TIME, change->options.alpha);
    if (!change->noise.has_sizes && fg_timing_points_to_waits(profile, change->options.alpha))
        fg_buffer_printf(&report->page.text, "CPU time does not explain the change in wall time. "
                                             "--wall compares the waits too.");
    else if (change->options.pairing == FG_PAIRED_IN_TURN && !change->noise.has_sizes &&
             isfinite(cpu.spread) && cpu.spread > noisy_spread && cpu.error > fabs(cpu.change) / 2)
        fg_buffer_printf(&report->page.text,
                         "The difference in CPU time varies by %.0f%% from pair to pair. If the "
                         "commands can run side by side, --together gives both the same noise.",
                         100 * cpu.spread);
    if (report->page.text.count)
        fg_page_end_paragraph(&report->page);
}

static void write_method(struct fg_report *report)
{
    fg_describe_profile(report->subject, &report->page.text);
    fg_page_end_paragraph(&report->page);
    fg_buffer_printf(&report->page.text, "Scale: ");
    fg_describe_scale(report->subject->change, &report->page.text);
    fg_buffer_printf(&report->page.text, ". Noise: ");
    fg_describe_test(report->subject->change, &report->page.text);
    fg_buffer_printf(&report->page.text, ".");
    fg_page_end_paragraph(&report->page);
}

static void write_functions(struct fg_report *report)
{
    const struct fg_subject *subject = report->subject;
    bool is_by_total = subject->options->sort_by == FG_TOTAL;
    bool *is_explained = fg_cause_mark_callers(subject->change, subject->profile);
    write_whole_rise(report);
    size_t found = write_changes(report, true, is_by_total ? is_explained : NULL);
    if (!is_by_total)
        found += write_largest_spread_rise(report, is_explained);
    found += write_changes(report, false, is_by_total ? is_explained : NULL);
    write_largest_doubt(report);
    if (!found)
        write_sensitivity(report);
    free(is_explained);
}

/* Markdown is read where standard error is not. */
static void write_gate(struct fg_report *report)
{
    const struct fg_render_options *options = report->subject->options;
    if (!options->gate_message || !report->page.is_markdown)
        return;
    fg_buffer_printf(&report->page.text, "%s%s.",
                     options->has_gate_tripped ? "The gate failed: " : "", options->gate_message);
    fg_page_end_paragraph(&report->page);
}

/* Timed runs have a plain answer, which comes first. Otherwise all depends on the scale. */
void fg_report_changes(struct fg_report *report)
{
    if (!fg_timing_is_known(report->subject->profile)) {
        write_method(report);
        write_gate(report);
        write_functions(report);
        return;
    }
    write_timings(report);
    write_gate(report);
    write_functions(report);
    write_advice(report);
    write_method(report);
}
