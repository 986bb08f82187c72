/* report.h: what the two kinds of text and Markdown report share. */
#ifndef FG_TABLE_REPORT_H
#define FG_TABLE_REPORT_H

#include "base/number.h"
#include "render/summary/amount.h"
#include "render/summary/ranking.h"
#include "render/table/page.h"

struct fg_report {
    const struct fg_subject *subject;
    struct fg_page page;
    struct fg_amount_format format;
    struct fg_ranking ranking;
    size_t limit;
};

/* Each of these adds a cell. */
static inline void fg_report_add_weight(struct fg_report *report, uint64_t weight)
{
    fg_format_number(&report->format, &report->page.text, weight);
    fg_page_end_cell(&report->page);
}

static inline void fg_report_add_name(struct fg_report *report, struct fg_text name)
{
    fg_buffer_add(&report->page.text, name);
    fg_page_end_cell(&report->page);
}

/* Says how many of a table's `count` rows the limit left out, if any. */
static inline void fg_report_note_rest(struct fg_report *report, size_t count)
{
    if (count <= report->limit)
        return;
    fg_buffer_printf(&report->page.text, "and %s more; --limit %zu lists all",
                     fg_number_grouped(count - report->limit).text, count);
    fg_page_end_paragraph(&report->page);
}

/* Writes the report of a comparison. */
void fg_report_changes(struct fg_report *report);

#endif
