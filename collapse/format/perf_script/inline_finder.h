/* inline_finder.h: the inlined calls that perf script text lacks, looked up as --inline asks. */
#ifndef FG_PERF_SCRIPT_INLINE_FINDER_H
#define FG_PERF_SCRIPT_INLINE_FINDER_H

#include "symbol/frame_builder.h"

struct fg_inline_finder;

struct fg_inline_finder *fg_inline_finder_new(const struct fg_symbol_options *options);
void fg_inline_finder_free(struct fg_inline_finder *finder);

/* Appends the frames at `offset` in the function. Returns false if the module's file is missing or
 * lacks that function. `address` is the one printed in the text; unless `is_leaf`, it is a return
 * address. */
bool fg_inline_finder_add(struct fg_inline_finder *finder, struct fg_frame_builder *builder,
                          struct fg_text module, struct fg_text symbol, uint64_t offset,
                          uint64_t address, bool is_leaf, struct fg_frame_list *list);

#endif
