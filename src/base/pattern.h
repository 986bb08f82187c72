/* pattern.h: POSIX extended regular expressions, matched against any bytes up to a NUL. */
#ifndef FG_PATTERN_H
#define FG_PATTERN_H

#include "base/error.h"
#include "base/text.h"

struct fg_pattern;

/* Adds an alternative to a pattern, which may start as NULL. */
bool fg_pattern_add(struct fg_pattern **pattern, const char *expression, struct fg_error *error);

/* Tells whether the pattern matches any part of the text, in linear time unless it has a
 * back-reference. Threads may share a pattern. */
bool fg_pattern_matches(const struct fg_pattern *pattern, struct fg_text text);

void fg_pattern_free(struct fg_pattern *pattern);

#endif
