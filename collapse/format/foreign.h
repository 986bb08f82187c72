/* foreign.h: telling the user what an input is, when it is nothing that fgraph reads. */
#ifndef FG_FORMAT_FOREIGN_H
#define FG_FORMAT_FOREIGN_H

#include "base/error.h"
#include "base/text.h"

/* An input that has shown no stack within so many lines is given up on. */
enum { FG_MAX_PROBED_LINES = 100000 };

/* If the input is text whose lines end in CR alone, sets the error and returns true. Asked before
 * any probe, since a reader would take it for one long line. */
bool fg_refuse_bare_returns(struct fg_text head, struct fg_error *error);

/* If the input is of a well-known kind that holds no stacks for us, sets the error and returns
 * true. Asked before the probes that guess, since much text has some line that could pass for a
 * stack. */
bool fg_refuse_foreign(struct fg_text head, struct fg_error *error);

/* Sets the error for an input that no probe took. `is_all` says that `head` is the whole of it. */
void fg_explain_unknown(struct fg_text head, bool is_all, struct fg_error *error);

#endif
