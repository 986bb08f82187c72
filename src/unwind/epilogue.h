/* epilogue.h: CFI rows for x86-64 code that has none, such as musl's and hand-written assembly.
 *
 * It follows the instructions from an address to a return, and notes what they do to the stack. */
#ifndef FG_UNWIND_EPILOGUE_H
#define FG_UNWIND_EPILOGUE_H

#include "unwind/cfi.h"

struct fg_code {
    /* Returns the number of bytes that it could read. */
    size_t (*read)(const void *context, uint64_t address, void *bytes, size_t size);
    const void *context;
    size_t max_instructions; /* to follow, over all branches */
};

/* `is_caller` says that the address is the last byte of a call, and not the start of an
 * instruction. The row is FG_CFI_NONE if no return is found. */
struct fg_cfi_row fg_epilogue_row(struct fg_code code, uint64_t address, bool is_caller);

#endif
