/* folded_survey.h: whether a text is folded stacks, and which of its lines are a log around them.
 */
#ifndef FG_TEXT_FOLDED_SURVEY_H
#define FG_TEXT_FOLDED_SURVEY_H

#include "base/names.h"

bool fg_folded_probe(struct fg_text head, bool two_counts);

/* Adds how each line of the head starts that is no stack. */
void fg_log_learn(struct fg_names *openings, struct fg_text head);

/* Whether a line that parses as this stack is a sentence that starts as those do. */
bool fg_log_has(const struct fg_names *openings, struct fg_text stack);

#endif
