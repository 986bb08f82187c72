/* butterfly_report.c: the text or Markdown report of a function's callers or callees. */
#include "render/summary/lookup.h"
#include "render/table/report.h"

static void write_heading(struct fg_report *report, const struct fg_function *function,
                          enum fg_direction direction)
{
    struct fg_buffer *text = &report->page.text;
    uint64_t total = function->total[FG_WEIGHTS];
    fg_buffer_printf(text, direction == FG_CALLERS ? "Callers of " : "Callees of ");
    fg_buffer_add(text, function->name);
    if (function->module.length)
        fg_buffer_printf(text, " in %.*s", FG_PRINTED(fg_text_basename(function->module)));
    fg_buffer_printf(text, ", whose total is ");
    fg_format_amount(&report->format, text, total);
    fg_buffer_printf(text, " (%.2f%%):", fg_report_percent(report, total));
    fg_page_end_paragraph(&report->page);
}

static void add_weights(struct fg_report *report, uint64_t weight, uint64_t of_function)
{
    fg_buffer_printf(&report->page.text, "%.2f%%", 100.0 * (double)weight / (double)of_function);
    fg_page_end_cell(&report->page);
    fg_report_add_share(report, weight);
    fg_report_add_weight(report, weight);
}

/* The rows add up to the function's total. The last has the part that no neighbour has. */
static void write_neighbors(struct fg_report *report, const struct fg_wing *wing,
                            enum fg_direction direction)
{
    const struct fg_frames *frames = &wing->profile.frames;
    const struct fg_column *weights = &wing->profile.columns[FG_WEIGHTS];
    size_t shown = FG_MIN(wing->neighbors.count, report->limit);
    bool has_modules = false;
    for (size_t i = 0; i < shown; i++)
        has_modules |= fg_frames_module(frames, wing->neighbors.items[i].frame).length > 0;
    for (size_t i = 0; i < shown; i++) {
        const struct fg_neighbor *neighbor = &wing->neighbors.items[i];
        add_weights(report, neighbor->total[FG_WEIGHTS], weights->total);
        if (has_modules)
            fg_report_add_name(report, fg_text_basename(fg_frames_module(frames, neighbor->frame)));
        fg_report_add_frame(report, neighbor->frame);
    }
    uint64_t rest = fg_column_get(weights, wing->function);
    if (rest) {
        add_weights(report, rest, weights->total);
        if (has_modules)
            fg_page_end_cell(&report->page);
        fg_report_add_name(report, fg_text_of(direction == FG_CALLERS ? "(no caller)" : "(self)"));
    }
    const char *headings[5] = {"Share", "Total %", "Total"};
    size_t count = 3;
    if (has_modules)
        headings[count++] = "Module";
    headings[count++] = direction == FG_CALLERS ? "Caller" : "Callee";
    fg_page_end_table(&report->page, headings, count, 3);
    fg_report_note_rest(report, wing->neighbors.count);
}

void fg_report_wings(struct fg_report *report, const char *name, enum fg_direction direction)
{
    struct fg_matches matches;
    fg_lookup_functions(&matches, &report->ranking.functions, name);
    for (size_t i = 0; i < matches.count; i++) {
        struct fg_wing wing;
        fg_wing_build(&wing, report->subject->profile, &matches.items[i], direction);
        write_heading(report, &matches.items[i], direction);
        if (report->subject->options->table.tree)
            fg_report_tree(report, &wing.profile, wing.function, direction);
        else
            write_neighbors(report, &wing, direction);
        fg_wing_free(&wing);
    }
    free(matches.items);
}
