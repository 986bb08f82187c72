/* instructions.h: choosing the instructions of a function to probe. */
#ifndef FG_PROBES_INSTRUCTIONS_H
#define FG_PROBES_INSTRUCTIONS_H

#include "record/probes/sites.h"

/* The kernel emulates a few instructions, and single-steps the others at ten times the cost.
 * Returns an emulated one that every call reaches once, with the stack pointer and the arguments as
 * they were at the entry; or else the entry itself. In Go it is the instruction after the stack
 * check, emulated or not, since a call whose stack must grow passes the entry twice. */
struct fg_probe_site fg_cheapest_entry(struct fg_probe_site entry);

/* Appends the return instructions through which a call of the function can end: its own, those of
 * its cold part, and those of the functions that it jumps to. Returns false if it can also leave
 * by a jump whose target is not known, such as a tail call into a library. If any of the code
 * cannot be decoded with certainty, it returns false and appends nothing. */
bool fg_list_returns(struct fg_probe_site entry, struct fg_probe_sites *returns);

bool fg_is_go_function(struct fg_probe_site entry);

/* A return probe replaces the return address on the stack. Whether any of the files has code that
 * would fail on that: Go, a JIT compiler, or exceptions. */
bool fg_return_probes_are_unsafe(const struct fg_probe_files *files);

/* Whether the kernel emulates the instruction under a probe there, and need not single-step it. */
bool fg_is_emulated(struct fg_probe_site site);

#endif
