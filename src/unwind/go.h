/* go.h: unwinding Go code by the frame sizes in its own tables. */
#ifndef FG_UNWIND_GO_H
#define FG_UNWIND_GO_H

#include "unwind/cfi.h"

/* The row is FG_CFI_NONE if the address is not in Go code. */
struct fg_cfi_row fg_go_row(const struct fg_arch *arch, struct fg_binary *binary, uint64_t address);

/* Three consecutive frames of a frame-pointer chain, as addresses in the file. The middle one has
 * no frame record, so the chain lacks its caller. */
struct fg_go_gap {
    uint64_t callee, frameless, outer;
};

/* Returns an address in that caller, or 0 if the code does not show which function it is. */
uint64_t fg_go_find_skipped_caller(struct fg_binary *binary, struct fg_go_gap gap);

#endif
