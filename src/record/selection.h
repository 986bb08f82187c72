/* selection.h: the running processes that -p and -t select. */
#ifndef FG_RECORD_SELECTION_H
#define FG_RECORD_SELECTION_H

#include "base/buffer.h"
#include "base/error.h"
#include "record/options.h"

/* Fails if a name matches no process. */
bool fg_selection_check(const struct fg_record_options *options, struct fg_error *error);

/* Fills an empty list with the processes of -p as they are now: those given by pid, those that
 * match a name, and then their descendants. Neither a name nor an ancestor selects fgraph or its
 * command. */
void fg_selection_list(const struct fg_record_options *options, struct fg_ids *processes);

/* Appends a short description, such as "nginx (pid 80) and 16 more processes". */
void fg_selection_describe(const struct fg_record_options *options, struct fg_buffer *text);

#endif
