/* disassembly.h: the instructions around the addresses that were sampled. */
#ifndef FG_SYMBOL_DISASSEMBLY_H
#define FG_SYMBOL_DISASSEMBLY_H

#include "symbol/symbolizer.h"

/* Adds them to the profile's table of lines, without weights, for the function that the options
 * name or else for all that are warm. It also notes there what the binaries know of their source
 * files. The profile's frames must have addresses. */
void fg_list_instructions(struct fg_symbolizer *symbolizer, struct fg_profile *profile);

#endif
