#include "collapse/format/dumps/census.h"

#include "collapse/format/dumps/dump.h"
#include "collapse/format/text/folded_line.h"

/* A text that starts with this many lines of another format's stacks is not examined further. */
enum { CONVINCING_COUNT = 100 };

struct tally {
    size_t lines;
    size_t foreign; /* those that hold another format's stacks */
};

static bool is_folded_stack(struct fg_text text)
{
    struct fg_folded_line line;
    return fg_folded_is_deep(text) && fg_folded_split(text, false, &line) == FG_COUNT_VALID;
}

static bool is_perf_frame(struct fg_text line)
{
    uint64_t address;
    return fg_is_blank(line.data[0]) && fg_text_ends(line, ")") &&
           fg_text_to_hex(fg_text_take_word(&line), &address);
}

bool fg_census_claims(struct fg_text head, fg_line_classifier *classify)
{
    if (fg_text_first(head, '\0'))
        return false;
    struct fg_lines lines = fg_lines_of(head);
    struct fg_census_line line = {.previous = FG_TEXT("")};
    struct fg_buffer plain[2] = {0}; /* for this line and the previous one */
    struct tally others = {0}, before_pending = {0};
    enum fg_line_role best = FG_LINE_OTHER;
    size_t count = 0;
    while ((best >= FG_LINE_LIKELY || before_pending.foreign < CONVINCING_COUNT) &&
           fg_lines_next(&lines, &line.text)) {
        line.text = fg_dump_plain_line(line.text, &plain[count % 2]);
        if (!line.text.length)
            continue;
        count++;
        line.next = fg_lines_peek(&lines);
        enum fg_line_role role = classify(&line);
        if (role == FG_LINE_OTHER || role == FG_LINE_PENDING) {
            others.lines++;
            others.foreign += is_folded_stack(line.text) || is_perf_frame(line.text);
        }
        if (role >= FG_LINE_LIKELY)
            others = before_pending;
        else if (role != FG_LINE_PENDING)
            before_pending = others;
        best = FG_MAX(best, role);
        line.previous = line.text;
    }
    fg_buffer_free(&plain[0]);
    fg_buffer_free(&plain[1]);
    size_t rivals = best == FG_LINE_CERTAIN ? others.foreign : others.lines;
    return best >= FG_LINE_LIKELY && count - others.lines >= rivals;
}
