/* breakdown_report.c: the text or Markdown report by module, thread or source file. */
#include "render/summary/breakdown.h"
#include "render/table/report.h"

#define UNKNOWN "[unknown]"

static void explain_file(struct fg_page *page, const struct fg_part *part)
{
    if (part->name.length)
        return;
    fg_buffer_printf(&page->text, UNKNOWN
                     " is code without line information, such as the kernel's. Build a program "
                     "with -g, install its debug symbols, or try --debuginfod.");
    fg_page_end_paragraph(page);
}

void fg_report_breakdown(struct fg_report *report)
{
    static const char *const titles[] = {
        [FG_BY_MODULE] = "Module", [FG_BY_THREAD] = "Thread", [FG_BY_FILE] = "File"};
    const struct fg_render_options *options = report->subject->options;
    enum fg_breakdown_key by = options->table.by;
    struct fg_breakdown breakdown;
    fg_breakdown_build(&breakdown, report->subject->profile, by, options->sort_by);
    size_t shown = FG_MIN(breakdown.count, report->limit);
    for (size_t i = 0; i < shown; i++) {
        const struct fg_part *part = &breakdown.items[i];
        if (by != FG_BY_THREAD) {
            fg_report_add_share(report, part->self);
            fg_report_add_weight(report, part->self);
        }
        fg_report_add_share(report, part->total);
        fg_report_add_weight(report, part->total);
        fg_report_add_name(report, part->name.length ? part->name : FG_TEXT(UNKNOWN));
    }
    const char *headings[] = {"Self %", "Self", "Total %", "Total", titles[by]};
    size_t first = by == FG_BY_THREAD ? 2 : 0, count = FG_COUNT(headings) - first;
    fg_page_end_table(&report->page, headings + first, count, count - 1);
    fg_report_note_rest(report, breakdown.count);
    for (size_t i = 0; by == FG_BY_FILE && i < shown; i++)
        explain_file(&report->page, &breakdown.items[i]);
    free(breakdown.items);
}
