/* arch.h: the registers and the stack of a sampled thread, as far as they are known. */
#ifndef FG_UNWIND_ARCH_H
#define FG_UNWIND_ARCH_H

#include "base/cursor.h"

#include <elfutils/libdw.h>

enum { FG_MAX_REGISTERS = 33 };

/* Registers are numbered as in DWARF. */
struct fg_arch {
    const char *name; /* as uname has it */
    uint16_t elf_machine;
    uint8_t register_count;
    uint8_t stack_pointer, frame_pointer, return_address, program_counter;
    uint8_t perf_numbers[FG_MAX_REGISTERS];
    uint64_t preserved;    /* bit mask of the callee-saved registers */
    uint64_t address_mask; /* strips pointer authentication bits from a return address */
    bool has_link_register;
};

/* These return NULL for an architecture that fgraph cannot unwind. */
const struct fg_arch *fg_arch_named(struct fg_text name);
const struct fg_arch *fg_arch_native(void);

struct fg_registers {
    uint64_t values[FG_MAX_REGISTERS];
    uint64_t known; /* a bit for each */
};

static inline void fg_registers_set(struct fg_registers *registers, unsigned number, uint64_t value)
{
    registers->values[number] = value;
    registers->known |= 1ULL << number;
}

static inline bool fg_registers_get(const struct fg_registers *registers, uint64_t number,
                                    uint64_t *value)
{
    bool is_known = number < FG_MAX_REGISTERS && registers->known >> number & 1;
    *value = is_known ? registers->values[number] : 0;
    return is_known;
}

struct fg_stack_copy {
    uint64_t start;
    struct fg_cursor bytes;
};

static inline bool fg_stack_read(const struct fg_stack_copy *stack, uint64_t address,
                                 uint64_t *value)
{
    struct fg_cursor cursor = stack->bytes;
    fg_cursor_bytes(&cursor, address - stack->start);
    *value = fg_cursor_u64(&cursor);
    return !cursor.overrun;
}

/* Evaluates a DWARF expression from call-frame information. `is_value` says whether the result is
 * the value itself, or the address where it is saved. */
bool fg_evaluate(const Dwarf_Op *operations, size_t count, const struct fg_registers *registers,
                 const struct fg_stack_copy *stack, uint64_t cfa, uint64_t *result, bool *is_value);

#endif
