/* cfi.h: CFI rows, which recover a caller's registers. */
#ifndef FG_UNWIND_CFI_H
#define FG_UNWIND_CFI_H

#include "symbol/binary.h"
#include "symbol/jit.h"
#include "unwind/arch.h"

enum fg_cfi_kind {
    FG_CFI_NONE,      /* there is no call-frame information */
    FG_CFI_OUTERMOST, /* the frame has no caller */
    FG_CFI_OFFSETS,   /* the CFA and saved registers are at fixed offsets: the usual case */
    FG_CFI_GENERAL,   /* needs DWARF expressions */
};

enum { FG_MAX_SAVED = 12 };

/* What DWARF cannot say about a Go function. */
struct fg_go_traits {
    bool is_go;
    bool has_frame_record; /* although the CFA is not found from it */
    bool switches_stack;   /* it may run on another stack than its caller */
    bool loses_caller;     /* then not even the frame pointer leads back */
    bool may_be_root;      /* what it calls goes on without its caller */
};

struct fg_cfi_row {
    enum fg_cfi_kind kind;
    bool is_signal_frame;
    bool is_inferred; /* from the instructions, which can mislead */
    struct fg_go_traits go;
    uint8_t base, saved_count; /* the CFA is register `base` plus `offset` */
    int32_t offset;
    struct {
        uint8_t number;
        int32_t offset; /* from the CFA */
    } saved[FG_MAX_SAVED];
    Dwarf_Frame *frame; /* of a general row; owned */
};

static inline void fg_cfi_add_saved(struct fg_cfi_row *row, unsigned number, int32_t offset)
{
    row->saved[row->saved_count].number = (uint8_t)number;
    row->saved[row->saved_count++].offset = offset;
}

/* The binary must be of the architecture. */
struct fg_cfi_row fg_cfi_row_at(const struct fg_arch *arch, struct fg_binary *binary,
                                uint64_t address);

struct fg_cfi_row fg_cfi_row_in_jitdump(const struct fg_arch *arch, struct fg_jit *jit,
                                        uint64_t address);

/* Turns the registers into the caller's, whose program counter is the return address. */
bool fg_cfi_apply(const struct fg_cfi_row *row, const struct fg_arch *arch,
                  const struct fg_stack_copy *stack, struct fg_registers *registers);

/* Whether the return address is still in the link register. */
bool fg_cfi_is_leaf(const struct fg_cfi_row *row, const struct fg_arch *arch);

/* Whether the frame pointer leads to the frame's own record of its caller. */
bool fg_cfi_keeps_frame_pointer(const struct fg_cfi_row *row, const struct fg_arch *arch);

#endif
