/* annotate_text.c: a function's lines and instructions, as text or Markdown. */
#include "diff/verdict.h"
#include "render/summary/annotation.h"
#include "render/summary/description.h"
#include "render/table/annotate_report.h"
#include "symbol/source_text.h"

#include <inttypes.h>

enum { CONTEXT = 3, MAX_INLINED_SECTIONS = 8 };

#define DEFAULT_PERCENT_LIMIT 0.5

struct printer {
    struct fg_report *report;
    const struct fg_line_table *table;
    const struct fg_change *change;
    double limit;              /* the weight from which a row is hot */
    struct fg_line_sum passed; /* the rows that were left out since the last that is shown */
};

static void add_share(struct printer *printer, uint64_t weight)
{
    if (weight)
        fg_report_add_share(printer->report, weight);
    else
        fg_page_end_cell(&printer->report->page);
}

static void add_change(struct printer *printer, uint64_t before, uint64_t after, int8_t verdict)
{
    struct fg_report *report = printer->report;
    if (before || after)
        fg_buffer_printf(
            &report->page.text, "%+.2f%%%s",
            100 * fg_change_share_of(printer->change, report->subject->profile, before, after),
            verdict && printer->change->test ? " *" : "  ");
    fg_page_end_cell(&report->page);
}

/* The first two cells of any row. */
static void add_weights(struct printer *printer, struct fg_line_sum sum)
{
    if (printer->change) {
        add_change(printer, sum.before.self, sum.weights.self, sum.self_verdict);
        add_change(printer, sum.before.total, sum.weights.total, sum.total_verdict);
    } else {
        add_share(printer, sum.weights.self);
        add_share(printer, sum.weights.total);
    }
}

static void pass_over(struct printer *printer, struct fg_line_sum sum)
{
    printer->passed.weights.self += sum.weights.self;
    printer->passed.weights.total += sum.weights.total;
    printer->passed.before.self += sum.before.self;
    printer->passed.before.total += sum.before.total;
}

/* The rows that were left out keep their weight, in one row. */
static void add_gap(struct printer *printer, bool is_needed)
{
    if (!is_needed && !printer->passed.weights.total && !printer->passed.before.total)
        return;
    add_weights(printer, printer->passed);
    fg_report_add_name(printer->report, FG_TEXT("..."));
    fg_page_end_cell(&printer->report->page);
    printer->passed = (struct fg_line_sum){0};
}

static void end_listing(struct printer *printer, const char *place, const char *what)
{
    add_gap(printer, false);
    const char *headings[] = {printer->change ? "Self change" : "Self %",
                              printer->change ? "Total change" : "Total %", place, what};
    fg_page_end_listing(&printer->report->page, headings, FG_COUNT(headings), 3);
}

static double weight_of(const struct printer *printer, const struct fg_line_sum *sum)
{
    double before = printer->change ? (double)sum->before.total * printer->change->scale : 0;
    return FG_MAX((double)sum->weights.total, before);
}

/* Where the weight is spread thin, the limit falls until something is left to show. */
static void set_limit(struct printer *printer, const struct fg_function *function, double hottest)
{
    double percent = printer->report->subject->options->table.percent_limit;
    struct fg_line_sum all = {.weights.total = function->total[FG_WEIGHTS],
                              .before.total = function->total[FG_BASELINE_WEIGHTS]};
    double limit = weight_of(printer, &all) * (percent < 0 ? DEFAULT_PERCENT_LIMIT : percent) / 100;
    printer->limit = FG_MAX(percent < 0 ? FG_MIN(limit, hottest / 4) : limit, 1);
}

static bool is_hot(const struct printer *printer, const struct fg_line_sum *sum)
{
    return weight_of(printer, sum) >= printer->limit ||
           (printer->change && printer->change->test && sum->total_verdict);
}

static void describe_file(struct printer *printer, const struct fg_line_sum *first)
{
    struct fg_buffer *text = &printer->report->page.text;
    const struct fg_source_file *file = fg_line_table_find_file(printer->table, first->file);
    const char *problem = file ? fg_source_problem(file->state) : NULL;
    if (first->host)
        fg_buffer_printf(text, "Inlined into it: %.*s, in ",
                         FG_PRINTED(fg_line_table_name(printer->table, first->function)));
    fg_buffer_add(text, fg_line_table_name(printer->table, first->file));
    if (file && file->found && file->found != file->path)
        fg_buffer_printf(text, ", read from %.*s",
                         FG_PRINTED(fg_line_table_name(printer->table, file->found)));
    fg_buffer_printf(text, "%s%s", problem ? ", which " : "", problem ? problem : "");
    fg_page_end_paragraph(&printer->report->page);
}

static void write_run(struct printer *printer, struct fg_line_run run)
{
    const struct fg_line_sum *next = run.sums, *end = run.sums + run.count;
    uint64_t shown = 0; /* the last line that is */
    describe_file(printer, run.sums);
    for (const struct fg_line_sum *hot = run.sums; hot < end; hot++) {
        uint64_t line = FG_MAX(shown + 1, hot->line - FG_MIN(hot->line, CONTEXT));
        for (; is_hot(printer, hot) && line <= (uint64_t)hot->line + CONTEXT; line++) {
            for (; next < end && next->line < line; next++)
                pass_over(printer, *next);
            struct fg_text text;
            bool is_sampled = next < end && next->line == line;
            bool has_text = fg_find_line_text(printer->table, hot->file, (uint32_t)line, &text);
            if (!has_text && !is_sampled)
                continue;
            add_gap(printer, has_text && shown && line > shown + 1);
            add_weights(printer, is_sampled ? *next++ : (struct fg_line_sum){0});
            fg_report_add_name(printer->report, fg_text_of(fg_number_fixed(shown = line, 0).text));
            fg_report_add_name(printer->report, text);
        }
    }
    for (; next < end; next++)
        pass_over(printer, *next);
    end_listing(printer, "Line", "Source");
}

static double hottest_of(const struct printer *printer, struct fg_line_run run)
{
    double hottest = 0;
    for (size_t i = 0; i < run.count; i++)
        hottest = FG_MAX(hottest, weight_of(printer, &run.sums[i]));
    return hottest;
}

static void write_source(struct printer *printer, const struct fg_annotation *annotation)
{
    struct fg_page *page = &printer->report->page;
    size_t inlined = 0, left_out = 0;
    set_limit(printer, annotation->function->function,
              hottest_of(printer, annotation->runs.items[0]));
    bool lists_all = printer->report->subject->options->table.percent_limit >= 0;
    for (size_t i = 0; i < annotation->runs.count; i++) {
        struct fg_line_run run = annotation->runs.items[i];
        if (run.sums->host && (hottest_of(printer, run) < printer->limit ||
                               (inlined++ >= MAX_INLINED_SECTIONS && !lists_all)))
            left_out++;
        else
            write_run(printer, run);
    }
    if (left_out) {
        fg_buffer_printf(&page->text,
                         "%zu more inlined function%s left out; --percent-limit 0 shows all",
                         left_out, left_out == 1 ? " is" : "s are");
        fg_page_end_paragraph(page);
    }
    if (annotation->self_without_line) {
        fg_format_amount(&printer->report->format, &page->text, annotation->self_without_line);
        fg_buffer_printf(&page->text, " of its self weight (%.2f%%) has no line.",
                         fg_report_percent(printer->report, annotation->self_without_line));
        fg_page_end_paragraph(page);
    }
}

/* A row that says where the next instructions come from. */
static void add_origin(struct printer *printer, const struct fg_instruction *row)
{
    struct fg_page *page = &printer->report->page;
    struct fg_text text;
    for (int i = 0; i < 3; i++)
        fg_page_end_cell(page);
    fg_buffer_printf(&page->text, "; %.*s:%" PRIu32,
                     FG_PRINTED(fg_text_basename(fg_line_table_name(printer->table, row->file))),
                     row->line);
    if (row->innermost != row->function)
        fg_buffer_printf(&page->text, " (%.*s)",
                         FG_PRINTED(fg_line_table_name(printer->table, row->innermost)));
    if (fg_find_line_text(printer->table, row->file, row->line, &text))
        fg_buffer_printf(&page->text, "  %.*s", FG_PRINTED(fg_text_trim(text)));
    fg_page_end_cell(page);
}

static bool adjoins(const struct fg_instruction *row)
{
    return row[-1].address + row[-1].size == row->address;
}

static bool is_near_hot(const struct printer *printer, const struct fg_instruction *rows,
                        size_t count, size_t index)
{
    for (size_t i = index - FG_MIN(index, CONTEXT); i < FG_MIN(index + CONTEXT + 1, count); i++) {
        if ((double)rows[i].weights.total >= printer->limit)
            return true;
    }
    return false;
}

/* The rows all have one host. */
static void write_host(struct printer *printer, const struct fg_instruction *rows, size_t count)
{
    struct fg_page *page = &printer->report->page;
    const struct fg_instruction *last = NULL;
    fg_buffer_printf(&page->text, "Instructions");
    if (rows->host != rows->function)
        fg_buffer_printf(&page->text, ", inlined into %.*s",
                         FG_PRINTED(fg_line_table_name(printer->table, rows->host)));
    fg_page_end_paragraph(page);
    for (const struct fg_instruction *row = rows; row < rows + count; row++) {
        struct fg_line_sum sum = {.weights = row->weights};
        if (!is_near_hot(printer, rows, count, (size_t)(row - rows))) {
            pass_over(printer, sum);
            continue;
        }
        bool follows = last && last + 1 == row && adjoins(row);
        add_gap(printer, last && !follows);
        if (row->line && (!follows || row->line != last->line || row->file != last->file))
            add_origin(printer, row);
        add_weights(printer, sum);
        fg_buffer_printf(&page->text, "%" PRIx64, row->address);
        fg_page_end_cell(page);
        fg_report_add_name(printer->report, fg_line_table_name(printer->table, row->text));
        last = row;
    }
    end_listing(printer, "Address", "Instruction");
}

static void write_instructions(struct printer *printer, const struct fg_annotation *annotation)
{
    const struct fg_instruction *rows = annotation->instructions;
    size_t count = annotation->instruction_count, cold_hosts = 0;
    uint64_t hottest = 0;
    for (size_t i = 0; i < count; i++)
        hottest = FG_MAX(hottest, rows[i].weights.total);
    set_limit(printer, annotation->function->function, (double)hottest);
    for (size_t first = 0, end = 0; first < count; first = end) {
        for (hottest = 0; end < count && rows[end].host == rows[first].host; end++)
            hottest = FG_MAX(hottest, rows[end].weights.total);
        if ((double)hottest >= printer->limit)
            write_host(printer, rows + first, end - first);
        else
            cold_hosts += hottest > 0;
    }
    if (!cold_hosts)
        return;
    fg_buffer_printf(&printer->report->page.text,
                     "Its code in %zu more place%s is left out; --percent-limit 0 shows all",
                     cold_hosts, fg_plural(cold_hosts));
    fg_page_end_paragraph(&printer->report->page);
}

static void write_heading(struct printer *printer, const struct fg_ranked *row)
{
    struct fg_report *report = printer->report;
    struct fg_buffer *text = &report->page.text;
    const struct fg_function *function = row->function;
    const uint64_t weights[] = {[FG_SELF] = row->self, [FG_TOTAL] = function->total[FG_WEIGHTS]};
    fg_buffer_add(text, function->name);
    if (function->module.length)
        fg_buffer_printf(text, " in %.*s", FG_PRINTED(fg_text_basename(function->module)));
    for (enum fg_extent extent = 0; extent < FG_EXTENT_COUNT; extent++) {
        fg_buffer_printf(text, extent == FG_SELF ? ": self " : ", total ");
        fg_format_amount(&report->format, text, weights[extent]);
        if (printer->change)
            fg_buffer_printf(text, " (%+.2f%%%s)", 100 * row->shares[extent],
                             row->is_reported[extent] && printer->change->test ? " *" : "");
        else
            fg_buffer_printf(text, " (%.2f%%)", fg_report_percent(report, weights[extent]));
    }
    fg_page_end_paragraph(&report->page);
}

static void write_method(struct printer *printer)
{
    struct fg_page *page = &printer->report->page;
    fg_buffer_printf(&page->text, "Changes are shares of the total before%s. Scale: ",
                     printer->change->test ? ", and * marks those beyond noise" : "");
    fg_describe_scale(printer->change, &page->text);
    fg_buffer_printf(&page->text, ". Noise: ");
    fg_describe_test(printer->change, &page->text);
    fg_buffer_printf(&page->text, ".");
    fg_page_end_paragraph(page);
}

void fg_report_annotations(struct fg_report *report)
{
    const struct fg_subject *subject = report->subject;
    struct printer printer = {report, &subject->profile->lines, subject->change};
    struct fg_annotations annotations;
    fg_annotations_build(&annotations, subject, subject->options->table.annotated);
    fg_describe_profile(subject, &report->page.text);
    fg_page_end_paragraph(&report->page);
    for (size_t i = 0; i < annotations.count; i++) {
        write_heading(&printer, annotations.items[i].function);
        if (annotations.items[i].runs.count)
            write_source(&printer, &annotations.items[i]);
        write_instructions(&printer, &annotations.items[i]);
    }
    if (subject->change)
        write_method(&printer);
    fg_annotations_free(&annotations);
}
