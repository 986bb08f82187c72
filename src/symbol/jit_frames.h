/* jit_frames.h: the call-frame information in a jitdump's unwinding records. */
#ifndef FG_SYMBOL_JIT_FRAMES_H
#define FG_SYMBOL_JIT_FRAMES_H

#include "symbol/elf_file.h"

struct fg_jit_function {
    uint64_t start, size;
    uint64_t frames_offset, frames_size; /* of its .eh_frame in the jitdump */
};

/* A zeroed index is empty. */
struct fg_jit_frames {
    FG_VECTOR(struct fg_jit_function) functions; /* those that have unwinding records */
    struct fg_jit_function pending;              /* a record whose code is yet to come */
    uint64_t indexed;                            /* the bytes of the jitdump that were read */
};

/* Indexes what has been added to the jitdump. If the latest code at the address has call-frame
 * information, this opens that as an ELF image, which is what libdw takes. */
bool fg_jit_frames_open(struct fg_jit_frames *frames, int dump, uint64_t address,
                        uint16_t elf_machine, struct fg_elf_file *image);

#endif
