/* report.h: what the kinds of text and Markdown report share. */
#ifndef FG_TABLE_REPORT_H
#define FG_TABLE_REPORT_H

#include "base/number.h"
#include "profile/butterfly.h"
#include "render/summary/amount.h"
#include "render/summary/lookup.h"
#include "render/summary/ranking.h"
#include "render/table/page.h"

struct fg_report {
    const struct fg_subject *subject;
    struct fg_page page;
    struct fg_amount_format format;
    struct fg_ranking ranking;
    size_t limit;
};

static inline double fg_report_percent(const struct fg_report *report, uint64_t weight)
{
    return 100.0 * (double)weight / (double)report->subject->profile->columns[FG_WEIGHTS].total;
}

/* Each of these adds a cell. */
static inline void fg_report_add_share(struct fg_report *report, uint64_t weight)
{
    fg_buffer_printf(&report->page.text, "%.2f%%", fg_report_percent(report, weight));
    fg_page_end_cell(&report->page);
}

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

static inline void fg_report_add_frame(struct fg_report *report, fg_frame_id id)
{
    const struct fg_frames *frames = &report->subject->profile->frames;
    const char *trait = fg_frame_trait(fg_frames_get(frames, id));
    fg_buffer_add(&report->page.text,
                  id == FG_ROOT_FRAME ? FG_TEXT("all") : fg_frames_name(frames, id));
    if (trait)
        fg_buffer_printf(&report->page.text, " [%s]", trait);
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

/* Writes the callers or the callees of each function of that name. */
void fg_report_wings(struct fg_report *report, const char *name, enum fg_direction direction);

/* Writes the tree under `top`, of the subject's profile or of one of its wings. */
void fg_report_tree(struct fg_report *report, const struct fg_profile *profile, fg_stack_id top,
                    enum fg_direction direction);

/* Writes the table that --by asks for. */
void fg_report_breakdown(struct fg_report *report);

#endif
