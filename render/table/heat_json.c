/* heat_json.c: a heat map's cells, percentiles and outliers, for programs. */
#include "render/export/json.h"
#include "render/table/heat_report.h"

enum { MAX_OUTLIERS = 100, SECOND_DECIMALS = 9 };

static void write_grid(struct fg_json *json, const struct fg_heat_grid *grid)
{
    fg_json_fixed(json, "from", grid->start, SECOND_DECIMALS);
    fg_json_fixed(json, "column_seconds", grid->column_time, SECOND_DECIMALS);
    fg_json_open_array(json, "edges");
    for (size_t row = 0; row <= grid->rows; row++)
        fg_json_real(json, NULL, grid->edges[row]);
    fg_json_close_array(json);
    fg_json_open_array(json, "columns");
    for (size_t column = 0; column < grid->columns; column++) {
        fg_json_open_array(json, NULL);
        json->indented = false; /* one line for each column */
        for (size_t row = 0; row < grid->rows; row++)
            fg_json_fixed(json, NULL, grid->cells[column * grid->rows + row], 0);
        fg_json_close_array(json);
        json->indented = true;
    }
    fg_json_close_array(json);
}

static void write_time_of_day(struct fg_json *json, struct fg_time_of_day clock, uint64_t time)
{
    if (clock.epoch)
        fg_json_string(json, "time_of_day", fg_text_of(fg_time_rfc3339(clock, time).text));
}

static void write_outlier(struct fg_json *json, const struct fg_outlier *outlier,
                          const struct fg_origin *origin)
{
    static const char *const kinds[] = {
        [FG_OUTLIER_SLOW] = "slow", [FG_OUTLIER_BUSY] = "busy", [FG_OUTLIER_QUIET] = "quiet"};
    fg_json_open_object(json, NULL);
    fg_json_string(json, "kind", fg_text_of(kinds[outlier->kind]));
    fg_json_string(json, "time", fg_text_of(fg_outlier_range(outlier, origin).text));
    fg_json_fixed(json, "from", outlier->from, SECOND_DECIMALS);
    fg_json_fixed(json, "to", outlier->to, SECOND_DECIMALS);
    write_time_of_day(json, origin->start, outlier->from);
    fg_json_fixed(json, "count", outlier->count, 0);
    fg_json_real(json, outlier->kind == FG_OUTLIER_SLOW ? "max" : "usual", outlier->value);
    fg_json_close_object(json);
}

static void write_report(struct fg_json *json, const struct fg_heat_report *report)
{
    const struct fg_heat_grid *grid = &report->grid;
    const struct fg_heat_summary *summary = &report->summary;
    const struct fg_origin *origin = &report->subject.profile->origin;
    fg_json_string(json, "kind", fg_text_of(grid->is_latency ? "latency" : "subsecond"));
    fg_json_string(json, "unit", fg_text_of(grid->value_unit ? grid->value_unit : "nanoseconds"));
    fg_json_fixed(json, "count", grid->total, 0);
    fg_json_boolean(json, "histogram", report->has_buckets);
    fg_json_open_object(json, "percentiles");
    for (size_t i = 0; i < FG_PERCENTILE_COUNT; i++)
        fg_json_real(json, fg_percentile_names[i], summary->percentiles[i]);
    fg_json_close_object(json);
    if (grid->max_queued > 0)
        fg_json_real(json, "max_run_queue_delay", grid->max_queued);
    fg_json_open_array(json, "outliers");
    for (size_t i = 0; i < summary->outliers.count; i++)
        write_outlier(json, &summary->outliers.items[i], origin);
    fg_json_close_array(json);
    fg_json_boolean(json, "more_outliers", summary->has_more);
    fg_json_open_array(json, "warnings");
    for (const struct fg_note *note = NULL;
         fg_profile_next_warning(report->subject.profile, &note);)
        fg_json_string(json, NULL, fg_text_of(note->text));
    fg_json_close_array(json);
    write_time_of_day(json, origin->start, grid->start);
    write_grid(json, grid);
}

bool fg_heat_write_json(const struct fg_subject *subject, FILE *stream, struct fg_error *error)
{
    struct fg_heat_report report;
    bool built =
        fg_heat_report_build(&report, subject, &subject->options->heat, MAX_OUTLIERS, error);
    if (built) {
        struct fg_json json;
        fg_json_begin(&json, stream, true);
        fg_json_open_object(&json, NULL);
        write_report(&json, &report);
        fg_json_close_object(&json);
        fg_json_end(&json);
    }
    fg_heat_report_finish(&report);
    return built;
}
