/* streams.h: standard streams that are closed, or whose reader has left. */
#ifndef FG_STREAMS_H
#define FG_STREAMS_H

#include <stdbool.h>

/* Puts a placeholder on each of descriptors 0, 1 and 2 that is closed, so that no file opened later
 * gets its number. Reading the closed input and writing the closed output still fail, and a command
 * that fgraph runs finds all three as fgraph did. Call it before anything is opened. */
void fg_reserve_standard_descriptors(void);

bool fg_stdout_was_closed(void);

/* Writes to standard error, and drops the text if that fails. It never raises SIGPIPE, changes no
 * signal's disposition and allocates nothing. */
void fg_write_stderr(const char *text);

#endif
