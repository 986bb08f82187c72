/* tree_report.c: the text or Markdown report of a call tree. */
#include "render/summary/outline.h"
#include "render/table/report.h"

enum { DEFAULT_FRAMES = 40, MAX_LEVELS = 8 };

#define DEFAULT_MIN_SHARE 0.01

/* The lines that lead to a row. Only a fork indents, so a chain of calls stays in one column. */
struct guides {
    size_t *levels; /* by depth, on the path to the row: how many forks lie above */
    bool *is_open;  /* by level: the fork has more branches to come */
};

static void add_guides(struct guides *guides, const struct fg_outline_row *row,
                       struct fg_buffer *text)
{
    size_t levels = row->depth ? guides->levels[row->depth - 1] : 0, level = 0;
    if (row->has_siblings)
        guides->is_open[levels++] = !row->is_last;
    guides->levels[row->depth] = levels;
    /* Past the last level that has room, a number stands for the first two and the excess. */
    if (levels > MAX_LEVELS) {
        level = levels - MAX_LEVELS + 2;
        fg_buffer_printf(text, "<%-3zu", level);
    }
    for (; level < levels; level++) {
        bool is_fork = row->has_siblings && level + 1 == levels;
        fg_buffer_printf(text, is_fork ? "+ " : guides->is_open[level] ? "| " : "  ");
    }
}

static void add_share_if_any(struct fg_report *report, uint64_t weight)
{
    if (weight)
        fg_report_add_share(report, weight);
    else
        fg_page_end_cell(&report->page);
}

static void note_pruned(struct fg_report *report, const struct fg_outline *outline)
{
    size_t missing = outline->frame_count - (outline->count - 1);
    if (!missing)
        return;
    fg_buffer_printf(&report->page.text, "pruned %s of %s frames; --limit %zu lists all",
                     fg_number_grouped(missing).text, fg_number_grouped(outline->frame_count).text,
                     outline->frame_count);
    fg_page_end_paragraph(&report->page);
}

void fg_report_tree(struct fg_report *report, const struct fg_profile *profile, fg_stack_id top,
                    enum fg_direction direction)
{
    unsigned limit = report->subject->options->limit;
    struct fg_pruning pruning = {
        .max_frames = limit ? limit : DEFAULT_FRAMES,
        .min_share = limit ? 0 : DEFAULT_MIN_SHARE,
        /* The frames far from the root say the most, and among callers those come first. */
        .chain_head = direction == FG_CALLERS ? 4 : 2,
        .chain_tail = direction == FG_CALLERS ? 1 : 3,
        .keeps_owners = direction == FG_CALLEES,
    };
    struct fg_outline outline;
    fg_outline_build(&outline, profile, top, pruning);
    /* Among callers, the weight that ends at a frame is that of stacks that begin there. */
    bool has_self = direction == FG_CALLEES, has_pruned = outline.frame_count >= outline.count;
    struct guides guides = {.levels = FG_NEW(size_t, outline.count),
                            .is_open = FG_NEW(bool, outline.count)};
    for (size_t i = 0; i < outline.count; i++) {
        const struct fg_outline_row *row = &outline.items[i];
        fg_report_add_share(report, row->total);
        fg_report_add_weight(report, row->total);
        if (has_self)
            add_share_if_any(report, row->self);
        if (has_pruned)
            add_share_if_any(report, row->pruned);
        add_guides(&guides, row, &report->page.text);
        if (row->skipped)
            fg_buffer_printf(&report->page.text, "(%u frames) ... ", row->skipped);
        fg_report_add_frame(report, row->frame);
    }
    const char *headings[5] = {"Total %", "Total"};
    size_t count = 2;
    if (has_self)
        headings[count++] = "Self %";
    if (has_pruned)
        headings[count++] = "Pruned";
    headings[count++] = direction == FG_CALLEES ? "Calls" : "Callers";
    fg_page_end_listing(&report->page, headings, count, count - 1);
    note_pruned(report, &outline);
    free(guides.levels);
    free(guides.is_open);
    free(outline.items);
}
