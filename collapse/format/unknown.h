/* unknown.h: error messages for an input whose format has no name. */
#ifndef FG_FORMAT_UNKNOWN_H
#define FG_FORMAT_UNKNOWN_H

#include "base/error.h"
#include "base/text.h"

#define FG_GIVE_STACKS "give it perf.data, perf script text, folded stacks, pprof or a flame graph"

/* The probes see at least this many lines before an input is refused. */
enum { FG_MAX_PROBED_LINES = 100000 };

/* If the input is text whose lines end in CR alone, sets the error and returns true. A reader would
 * see one long line. */
bool fg_refuse_bare_returns(struct fg_text head, struct fg_error *error);

/* If the input starts as JSON does, sets the error and returns true. An object on one line does not
 * count, since logs are made of those. */
bool fg_refuse_other_json(struct fg_text head, struct fg_error *error);

/* Sets the error for an input that no probe accepted. `is_all` means that `head` is all of it. */
void fg_explain_unknown(struct fg_text head, bool is_all, struct fg_error *error);

#endif
