/* lines.h: CPython's tables from bytecode offsets to source lines. */
#ifndef FG_CPYTHON_LINES_H
#define FG_CPYTHON_LINES_H

#include "runtime/cpython/versions.h"

/* Returns `first_line` for an offset that the table does not cover. */
unsigned fg_cpython_line_at(enum fg_cpython_line_format format, struct fg_text table,
                            unsigned first_line, uint32_t offset);

#endif
