/* report.c: the writers of text and Markdown: the hottest functions, or those that changed. */
#include "render/table/report.h"
#include "render/limits.h"

#include "render/summary/description.h"
#include "render/summary/latency.h"
#include "render/table/annotate_report.h"
#include "render/table/heat_report.h"

enum { DEFAULT_ROWS = 20 };

static void add_latency(struct fg_report *report, const struct fg_latency *latency,
                        struct fg_text name)
{
    fg_report_add_name(report, fg_text_of(fg_number_grouped(latency->count).text));
    for (size_t i = 0; i < FG_PERCENTILE_COUNT; i++)
        fg_report_add_name(report,
                           fg_text_of(fg_number_duration((double)latency->percentiles[i]).text));
    fg_report_add_name(report, name);
}

static void write_latencies(struct fg_report *report)
{
    static const char *const headings[] = {"Calls", "p50", "p90", "p99", "Max", "Function"};
    struct fg_latencies latencies;
    fg_latencies_build(&latencies, report->subject->profile);
    for (size_t i = 0; i < FG_MIN(latencies.count, report->limit); i++)
        add_latency(report, &latencies.items[i], latencies.items[i].name);
    if (latencies.count > 1)
        add_latency(report, &latencies.all, FG_TEXT("(all)"));
    if (latencies.count)
        fg_page_end_table(&report->page, headings, FG_COUNT(headings), 5);
    fg_report_note_rest(report, latencies.count);
    free(latencies.items);
}

/* The optional columns, which are shown if any row has something for them. */
struct columns {
    bool waits, wakers, modules;
};

static struct columns choose_columns(const struct fg_ranked *rows, size_t count)
{
    struct columns columns = {0};
    for (size_t i = 0; i < count; i++) {
        const struct fg_owned *owned = rows[i].owned;
        columns.waits |= owned && owned->waits[FG_NO_WAIT] < owned->weight;
        columns.wakers |= owned && owned->woken;
        columns.modules |= rows[i].function->module.length > 0;
    }
    return columns;
}

static void add_row(struct fg_report *report, const struct fg_ranked *row, struct columns columns)
{
    const struct fg_function *function = row->function;
    fg_report_add_share(report, row->self);
    fg_report_add_weight(report, row->self);
    fg_report_add_share(report, function->total[FG_WEIGHTS]);
    fg_report_add_weight(report, function->total[FG_WEIGHTS]);
    if (columns.waits) {
        fg_owned_describe_waits(row->owned, &report->page.text);
        fg_page_end_cell(&report->page);
    }
    if (columns.wakers)
        fg_report_add_name(report, row->owned->woken ? row->owned->waker : FG_TEXT(""));
    if (columns.modules)
        fg_report_add_name(report, fg_text_basename(function->module));
    fg_report_add_name(report, function->name);
}

/* Waits that have no stacks still have threads. */
static void write_threads(struct fg_report *report)
{
    const struct fg_subject *subject = report->subject;
    struct fg_render_options options = *subject->options;
    struct fg_subject by_thread = *subject;
    options.table.by = FG_BY_THREAD;
    by_thread.options = &options;
    report->subject = &by_thread;
    fg_report_breakdown(report);
    report->subject = subject;
}

static void write_hottest(struct fg_report *report)
{
    fg_ranking_prefer_owners(&report->ranking, report->subject->options->sort_by);
    if (!report->ranking.count) {
        write_threads(report);
        return;
    }
    size_t shown = FG_MIN(report->ranking.count, report->limit), count = 4;
    struct columns columns = choose_columns(report->ranking.items, shown);
    const char *headings[8] = {"Self %", "Self", "Total %", "Total"};
    if (columns.waits)
        headings[count++] = "Wait";
    if (columns.wakers)
        headings[count++] = "Woken by";
    if (columns.modules)
        headings[count++] = "Module";
    /* The function comes last, since a template's name can fill several lines. */
    headings[count++] = "Function";
    for (size_t i = 0; i < shown; i++)
        add_row(report, &report->ranking.items[i], columns);
    fg_page_end_table(&report->page, headings, count, 4);
    fg_report_note_rest(report, report->ranking.count);
}

static void write_profile(struct fg_report *report)
{
    const struct fg_table_options *table = &report->subject->options->table;
    fg_describe_profile(report->subject, &report->page.text);
    fg_page_end_paragraph(&report->page);
    write_latencies(report);
    if (table->callers)
        fg_report_wings(report, table->callers, FG_CALLERS);
    if (table->callees)
        fg_report_wings(report, table->callees, FG_CALLEES);
    if (table->callers || table->callees)
        return;
    if (table->tree)
        fg_report_tree(report, report->subject->profile, FG_ROOT_STACK, FG_CALLEES);
    else if (table->by)
        fg_report_breakdown(report);
    else
        write_hottest(report);
}

static void write_warnings(struct fg_page *page, const struct fg_profile *profile)
{
    for (const struct fg_note *note = NULL; fg_profile_next_warning(profile, &note);) {
        fg_buffer_printf(&page->text, "Warning: %s", note->text);
        fg_page_end_paragraph(page);
    }
}

static bool write_report(const struct fg_subject *subject, FILE *stream, bool is_markdown,
                         struct fg_error *error)
{
    const char *callee = subject->options->table.callers;
    if (callee && !fg_check_reversal(subject->profile, callee, error))
        return false;
    struct fg_report report = {
        .subject = subject,
        .page = {.stream = stream, .is_markdown = is_markdown},
        .format = fg_amount_format_of(subject),
        .limit = subject->options->limit ? subject->options->limit : DEFAULT_ROWS,
    };
    fg_ranking_build(&report.ranking, subject, subject->options->sort_by);
    if (subject->options->table.annotated)
        fg_report_annotations(&report);
    else
        (subject->change ? fg_report_changes : write_profile)(&report);
    /* A terminal shows standard error too, but a pull request does not. */
    if (is_markdown)
        write_warnings(&report.page, subject->profile);
    fg_ranking_free(&report.ranking);
    fg_page_free(&report.page);
    return true;
}

static bool write_text(const struct fg_subject *subject, FILE *stream, struct fg_error *error)
{
    if (subject->options->is_heat_map)
        return fg_heat_write_text(subject, stream, error);
    return write_report(subject, stream, false, error);
}

static bool write_markdown(const struct fg_subject *subject, FILE *stream, struct fg_error *error)
{
    return write_report(subject, stream, true, error);
}

const struct fg_writer fg_text_writer = {
    .name = "text",
    .extension = ".txt",
    .write = write_text,
    .is_for_people = true,
    .is_readable = true,
    .shows_change = true,
};

const struct fg_writer fg_markdown_writer = {
    .name = "markdown",
    .extension = ".md",
    .write = write_markdown,
    .is_for_people = true,
    .is_readable = true,
    .shows_change = true,
};
