/* foreign.h: the formats that fgraph knows but does not read, and how to convert each. */
#ifndef FG_FORMAT_FOREIGN_H
#define FG_FORMAT_FOREIGN_H

#include "base/error.h"
#include "base/text.h"

/* If the input has such a format, sets the error and returns true. */
bool fg_refuse_foreign(struct fg_text head, struct fg_error *error);

/* Sets the error for a directory that is not perf's. */
void fg_explain_directory(const char *path, struct fg_error *error);

#endif
