#include "render/table/heat_report.h"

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

struct fg_number fg_outlier_range(const struct fg_outlier *outlier)
{
    struct fg_number range;
    snprintf(range.text, sizeof range.text, "%.21s,%.21s", fg_number_fixed(outlier->from, 9).text,
             fg_number_fixed(outlier->to, 9).text);
    return range;
}
