/* report.c: the writers of text and Markdown: the hottest functions, or those that changed. */
#include "base/number.h"
#include "diff/cause.h"
#include "diff/verdict.h"
#include "render/summary/amount.h"
#include "render/summary/description.h"
#include "render/summary/ranking.h"
#include "render/table/page.h"

enum { DEFAULT_ROWS = 20 };

struct report {
    const struct fg_subject *subject;
    struct fg_page page;
    struct fg_amount_format format;
    struct fg_ranking ranking;
    size_t limit;
};

static void add_weight(struct report *report, uint64_t weight)
{
    fg_format_number(&report->format, &report->page.text, weight);
    fg_page_end_cell(&report->page);
}

static void add_share(struct report *report, uint64_t weight)
{
    uint64_t whole = report->subject->profile->columns[FG_WEIGHTS].total;
    fg_buffer_printf(&report->page.text, "%.2f%%", 100.0 * (double)weight / (double)whole);
    fg_page_end_cell(&report->page);
}

static void add_name(struct report *report, struct fg_text name)
{
    fg_buffer_add(&report->page.text, name);
    fg_page_end_cell(&report->page);
}

static void note_rest(struct report *report, size_t count)
{
    if (count <= report->limit)
        return;
    fg_buffer_printf(&report->page.text, "and %s more; --limit %zu lists all",
                     fg_number_grouped(count - report->limit).text, count);
    fg_page_end_paragraph(&report->page);
}

static void write_hottest(struct report *report)
{
    size_t shown = FG_MIN(report->ranking.count, report->limit);
    bool has_modules = false;
    for (size_t i = 0; i < shown; i++)
        has_modules |= report->ranking.items[i].function->module.length > 0;
    /* The function comes last, since a template's name can fill several lines. */
    const char *const headings[] = {
        "Self %", "Self", "Total %", "Total", has_modules ? "Module" : "Function", "Function"};
    for (size_t i = 0; i < shown; i++) {
        const struct fg_function *function = report->ranking.items[i].function;
        add_share(report, function->self[FG_WEIGHTS]);
        add_weight(report, function->self[FG_WEIGHTS]);
        add_share(report, function->total[FG_WEIGHTS]);
        add_weight(report, function->total[FG_WEIGHTS]);
        if (has_modules)
            add_name(report, fg_text_basename(function->module));
        add_name(report, function->name);
    }
    fg_page_end_table(&report->page, headings, FG_COUNT(headings) - !has_modules, 4);
    note_rest(report, report->ranking.count);
}

static void add_changed(struct report *report, const struct fg_ranked *row, enum fg_extent extent)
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
    add_weight(report, sums[FG_BASELINE_WEIGHTS]);
    add_weight(report, sums[FG_WEIGHTS]);
    add_name(report, function->name);
}

static void write_changes(struct report *report, bool rises)
{
    static const char *const headings[] = {"Of all", "Of itself", "Before", "After", "Function"};
    const struct fg_ranking *ranking = &report->ranking;
    enum fg_extent extent = report->subject->options->sort_by;
    size_t count = 0;
    for (size_t i = 0; i < ranking->count; i++) {
        const struct fg_ranked *row = &ranking->items[rises ? i : ranking->count - 1 - i];
        if (row->is_reported[extent] && (row->shares[extent] > 0) == rises &&
            count++ < report->limit)
            add_changed(report, row, extent);
    }
    const char *what = rises ? "regression" : "improvement";
    const char *kind = report->subject->change->test ? "significant " : "";
    if (count)
        fg_buffer_printf(&report->page.text, "%zu %s%s%s in %s weight:", count, kind, what,
                         fg_plural(count), extent == FG_SELF ? "self" : "total");
    else
        fg_buffer_printf(&report->page.text, "No %s%ss.", kind, what);
    fg_page_end_paragraph(&report->page);
    if (count)
        fg_page_end_table(&report->page, headings, FG_COUNT(headings), 4);
    note_rest(report, count);
}

static void write_whole_rise(struct report *report)
{
    static const char *const headings[] = {"Of all", "Call path"};
    const struct fg_subject *subject = report->subject;
    double rise = fg_change_whole_rise(subject->change, subject->profile);
    if (rise <= 0)
        return;
    struct fg_cause cause =
        fg_cause_find(subject->change, subject->profile, FG_NO_FUNCTION, FG_TOTAL);
    bool has_cause = cause.stack != FG_ROOT_STACK;
    fg_buffer_printf(&report->page.text, "After scaling, the total rose by %.2f%%%s", 100 * rise,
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

static void write_comparison(struct report *report)
{
    fg_buffer_printf(&report->page.text, "Scale: ");
    fg_describe_scale(report->subject->change, &report->page.text);
    fg_buffer_printf(&report->page.text, ". Noise: ");
    fg_describe_test(report->subject->change, &report->page.text);
    fg_buffer_printf(&report->page.text, ".");
    fg_page_end_paragraph(&report->page);
    write_whole_rise(report);
    write_changes(report, true);
    write_changes(report, false);
}

static void write_warnings(struct fg_page *page, const struct fg_profile *profile)
{
    for (const struct fg_note *note = NULL; fg_profile_next_warning(profile, &note);) {
        fg_buffer_printf(&page->text, "Warning: %s", note->text);
        fg_page_end_paragraph(page);
    }
}

static bool write_report(const struct fg_subject *subject, FILE *stream, bool is_markdown)
{
    struct report report = {
        .subject = subject,
        .page = {.stream = stream, .is_markdown = is_markdown},
        .format = fg_amount_format_of(subject),
        .limit = subject->options->limit ? subject->options->limit : DEFAULT_ROWS,
    };
    fg_ranking_build(&report.ranking, subject, subject->options->sort_by);
    fg_describe_profile(subject, &report.page.text);
    fg_page_end_paragraph(&report.page);
    (subject->change ? write_comparison : write_hottest)(&report);
    /* A terminal shows standard error too, but a pull request does not. */
    if (is_markdown)
        write_warnings(&report.page, subject->profile);
    fg_ranking_free(&report.ranking);
    fg_page_free(&report.page);
    return true;
}

static bool write_text(const struct fg_subject *subject, FILE *stream, struct fg_error *error)
{
    (void)error;
    return write_report(subject, stream, false);
}

static bool write_markdown(const struct fg_subject *subject, FILE *stream, struct fg_error *error)
{
    (void)error;
    return write_report(subject, stream, true);
}

const struct fg_writer fg_text_writer = {
    .name = "text",
    .extension = ".txt",
    .write = write_text,
    .is_readable = true,
    .shows_change = true,
};

const struct fg_writer fg_markdown_writer = {
    .name = "markdown",
    .extension = ".md",
    .write = write_markdown,
    .is_readable = true,
    .shows_change = true,
};
