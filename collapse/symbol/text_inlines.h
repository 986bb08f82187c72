/* text_inlines.h: the inlined calls that perf script text lacks, looked up as --inline asks. */
#ifndef FG_TEXT_INLINES_H
#define FG_TEXT_INLINES_H

#include "collapse/symbol/naming.h"

struct fg_inline_finder;

struct fg_inline_finder *fg_inline_finder_new(const struct fg_naming *options);
void fg_inline_finder_free(struct fg_inline_finder *finder);

/* Appends the frames at `offset` in the function, or returns false if the module's file is not here
 * or does not have that function. `address` is as the text has it, and `is_leaf` says that it is no
 * return address. */
bool fg_inline_finder_add(struct fg_inline_finder *finder, struct fg_namer *namer,
                          struct fg_text module, struct fg_text symbol, uint64_t offset,
                          uint64_t address, bool is_leaf, struct fg_frame_list *list);

#endif
