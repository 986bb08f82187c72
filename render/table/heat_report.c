#include "render/table/heat_report.h"

enum { SECOND_DECIMALS = 9 };

bool fg_heat_report_build(struct fg_heat_report *report, const struct fg_subject *subject,
                          const struct fg_heat_options *heat, size_t max_outliers,
                          struct fg_error *error)
{
    *report = (struct fg_heat_report){.subject = *subject};
    fg_working_copy_init(&report->copy, subject->profile);
    fg_working_copy_sort_timeline(&report->copy);
    report->subject.profile = &report->copy.profile;
    struct fg_heat_grid *grid = &report->grid;
    if (!fg_heat_grid_build(grid, &report->copy, heat, error))
        return false;
    report->has_buckets = grid->is_latency && grid->points[0].limit > grid->points[0].value;
    fg_heat_summarize(&report->summary, grid, report->subject.profile, max_outliers);
    return true;
}

void fg_heat_report_finish(struct fg_heat_report *report)
{
    free(report->summary.outliers.items);
    fg_heat_grid_free(&report->grid);
    fg_working_copy_finish(&report->copy, report->subject.notes);
}

/* With only the decimals that it needs. */
static struct fg_time_text exact_clock(struct fg_time_of_day clock, uint64_t time)
{
    unsigned decimals = 0;
    while ((uint64_t)fg_time_local(clock, time) % fg_power_of_ten(SECOND_DECIMALS - decimals))
        decimals++;
    return fg_time_clock(clock, time, decimals);
}

struct fg_time_text fg_outlier_range(const struct fg_outlier *outlier,
                                     const struct fg_origin *origin)
{
    struct fg_time_text range;
    struct fg_time_of_day clock = origin->start;
    if (!origin->joined || !clock.epoch) {
        snprintf(range.text, sizeof range.text, "%.21s,%.21s",
                 fg_number_fixed(outlier->from, SECOND_DECIMALS).text,
                 fg_number_fixed(outlier->to, SECOND_DECIMALS).text);
        return range;
    }
    /* The files can span more days than the part that was chosen, so the date is always needed. */
    struct fg_time_text first = fg_time_date(clock, outlier->from),
                        last = fg_time_date(clock, outlier->to);
    bool is_one_day = !strcmp(first.text, last.text);
    snprintf(range.text, sizeof range.text, "%.10sT%.18s,%.10s%s%.18s", first.text,
             exact_clock(clock, outlier->from).text, is_one_day ? "" : last.text,
             is_one_day ? "" : "T", exact_clock(clock, outlier->to).text);
    return range;
}
