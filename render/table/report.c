/* report.c: the writers of text and Markdown: the hottest functions, or those that changed. */
#include "render/table/report.h"

#include "render/summary/description.h"

enum { DEFAULT_ROWS = 20 };

static void add_share(struct fg_report *report, uint64_t weight)
{
    uint64_t whole = report->subject->profile->columns[FG_WEIGHTS].total;
    fg_buffer_printf(&report->page.text, "%.2f%%", 100.0 * (double)weight / (double)whole);
    fg_page_end_cell(&report->page);
}

static void write_hottest(struct fg_report *report)
{
    fg_describe_profile(report->subject, &report->page.text);
    fg_page_end_paragraph(&report->page);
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
        fg_report_add_weight(report, function->self[FG_WEIGHTS]);
        add_share(report, function->total[FG_WEIGHTS]);
        fg_report_add_weight(report, function->total[FG_WEIGHTS]);
        if (has_modules)
            fg_report_add_name(report, fg_text_basename(function->module));
        fg_report_add_name(report, function->name);
    }
    fg_page_end_table(&report->page, headings, FG_COUNT(headings) - !has_modules, 4);
    fg_report_note_rest(report, report->ranking.count);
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
    struct fg_report report = {
        .subject = subject,
        .page = {.stream = stream, .is_markdown = is_markdown},
        .format = fg_amount_format_of(subject),
        .limit = subject->options->limit ? subject->options->limit : DEFAULT_ROWS,
    };
    fg_ranking_build(&report.ranking, subject, subject->options->sort_by);
    (subject->change ? fg_report_changes : write_hottest)(&report);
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
