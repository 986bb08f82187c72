/* foreign.h: error messages that identify an input that fgraph does not read. */
#ifndef FG_FORMAT_FOREIGN_H
#define FG_FORMAT_FOREIGN_H

#include "base/error.h"
#include "base/text.h"

/* An input with no stack in this many lines is refused. */
enum { FG_MAX_PROBED_LINES = 100000 };

/* If the input is text whose lines end in CR alone, sets the error and returns true. Called before
 * any probe, since a reader would see one long line. */
bool fg_refuse_bare_returns(struct fg_text head, struct fg_error *error);

/* If the input has a well-known format that fgraph does not read, sets the error and returns true.
 * Called before the heuristic probes, since much text has some line that looks like a stack. */
bool fg_refuse_foreign(struct fg_text head, struct fg_error *error);

/* Sets the error for an input that no probe accepted. `is_all` means that `head` is all of it. */
void fg_explain_unknown(struct fg_text head, bool is_all, struct fg_error *error);

#endif
