/* folded_line.h: one line of folded text: "root;caller;leaf 12", or with two counts. */
#ifndef FG_TEXT_FOLDED_LINE_H
#define FG_TEXT_FOLDED_LINE_H

#include "collapse/format/text/count.h"

struct fg_folded_line {
    struct fg_text stack;
    struct fg_text word; /* the last count, or the invalid one */
    struct fg_count before, count;
};

/* The line must not be empty. */
bool fg_folded_is_comment(struct fg_text line);

/* These return FG_COUNT_NONE for a line that is no stack. The second is for a sample without
 * frames, which py-spy and others write as a blank and its count. */
enum fg_count_status fg_folded_split(struct fg_text text, bool two_counts,
                                     struct fg_folded_line *line);
enum fg_count_status fg_folded_split_frameless(struct fg_text text, bool two_counts,
                                               struct fg_folded_line *line);

/* Whether it has several frames, and so stands out from other text. */
bool fg_folded_is_deep(struct fg_text stack);

/* Whether it is several words without a semicolon: a stack of one frame, or a line of a log. */
static inline bool fg_folded_is_sentence(struct fg_text stack)
{
    return !fg_text_first(stack, ';') && fg_text_first(stack, ' ');
}

#endif
