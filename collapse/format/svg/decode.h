/* decode.h: the profile in an SVG's sections, as docs/svg-format.md specifies it. */
#ifndef FG_SVG_DECODE_H
#define FG_SVG_DECODE_H

#include "collapse/format/budget.h"
#include "collapse/format/svg/sections.h"

/* Fills in the profile's stacks and numbers. */
bool fg_sections_decode(const struct fg_sections *sections, struct fg_profile *profile,
                        struct fg_budget *budget, struct fg_error *error);

#endif
