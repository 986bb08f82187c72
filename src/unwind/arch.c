#include "unwind/arch.h"

#include "base/memory.h"

#include <dwarf.h>
#include <sys/utsname.h>

static const struct fg_arch architectures[] = {
    {
        .name = "x86_64",
        .elf_machine = EM_X86_64,
        .register_count = 17,
        .stack_pointer = 7,
        .frame_pointer = 6,
        .return_address = 16,
        .program_counter = 16,
        .perf_numbers = {0, 3, 2, 1, 4, 5, 6, 7, 16, 17, 18, 19, 20, 21, 22, 23, 8},
        .preserved = 0xf048, /* rbx, rbp, r12 to r15 */
        .address_mask = UINT64_MAX,
    },
    {
        .name = "aarch64",
        .elf_machine = EM_AARCH64,
        .register_count = 33,
        .stack_pointer = 31,
        .frame_pointer = 29,
        .return_address = 30,
        .program_counter = 32,
        .perf_numbers = {0,  1,  2,  3,  4,  5,  6,  7,  8,  9,  10, 11, 12, 13, 14, 15, 16,
                         17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31, 32},
        .preserved = 0x3ff80000, /* x19 to x29 */
        .address_mask = (1ULL << 48) - 1,
        .has_link_register = true,
    },
};

const struct fg_arch *fg_arch_named(struct fg_text name)
{
    for (size_t i = 0; i < FG_COUNT(architectures); i++) {
        if (fg_text_is(name, architectures[i].name))
            return &architectures[i];
    }
    return NULL;
}

const struct fg_arch *fg_arch_native(void)
{
    struct utsname system;
    return uname(&system) == 0 ? fg_arch_named(fg_text_of(system.machine)) : NULL;
}

enum { MAX_OPERANDS = 16 };

struct evaluation {
    const struct fg_registers *registers;
    const struct fg_stack_copy *stack;
    uint64_t cfa;
    uint64_t operands[MAX_OPERANDS];
    size_t count;
    bool failed, is_value;
};

static uint64_t pop(struct evaluation *evaluation)
{
    evaluation->failed |= !evaluation->count;
    return evaluation->count ? evaluation->operands[--evaluation->count] : 0;
}

static uint64_t register_value(struct evaluation *evaluation, uint64_t number)
{
    uint64_t value;
    evaluation->failed |= !fg_registers_get(evaluation->registers, number, &value);
    return value;
}

static uint64_t combine(struct evaluation *evaluation, uint8_t atom)
{
    uint64_t b = pop(evaluation), a = pop(evaluation);
    switch (atom) {
    case DW_OP_plus:
        return a + b;
    case DW_OP_minus:
        return a - b;
    case DW_OP_mul:
        return a * b;
    case DW_OP_and:
        return a & b;
    case DW_OP_or:
        return a | b;
    case DW_OP_shl:
        return a << (b & 63);
    case DW_OP_shr:
        return a >> (b & 63);
    case DW_OP_ge:
        return (int64_t)a >= (int64_t)b;
    case DW_OP_lt:
        return (int64_t)a < (int64_t)b;
    case DW_OP_drop:
        return a;
    default:
        evaluation->failed = true;
        return 0;
    }
}

/* Returns what the operation pushes. */
static uint64_t apply(struct evaluation *evaluation, const Dwarf_Op *operation)
{
    uint8_t atom = operation->atom;
    uint64_t value;
    if (atom >= DW_OP_lit0 && atom <= DW_OP_lit31)
        return atom - (uint64_t)DW_OP_lit0;
    if (atom >= DW_OP_const1u && atom <= DW_OP_consts)
        return operation->number;
    if (atom >= DW_OP_breg0 && atom <= DW_OP_breg31)
        return register_value(evaluation, atom - (uint64_t)DW_OP_breg0) + operation->number;
    evaluation->is_value |= atom == DW_OP_regx || atom == DW_OP_stack_value;
    switch (atom) {
    case DW_OP_regx:
        return register_value(evaluation, operation->number);
    case DW_OP_bregx:
        return register_value(evaluation, operation->number) + operation->number2;
    case DW_OP_call_frame_cfa:
        return evaluation->cfa;
    case DW_OP_plus_uconst:
        return pop(evaluation) + operation->number;
    case DW_OP_stack_value:
        return pop(evaluation);
    case DW_OP_deref:
        evaluation->failed |= !fg_stack_read(evaluation->stack, pop(evaluation), &value);
        return value;
    default:
        return combine(evaluation, atom);
    }
}

bool fg_evaluate(const Dwarf_Op *operations, size_t count, const struct fg_registers *registers,
                 const struct fg_stack_copy *stack, uint64_t cfa, uint64_t *result, bool *is_value)
{
    struct evaluation evaluation = {.registers = registers, .stack = stack, .cfa = cfa};
    for (size_t i = 0; i < count && !evaluation.failed; i++) {
        uint64_t value = apply(&evaluation, &operations[i]);
        if (evaluation.count == MAX_OPERANDS)
            return false;
        evaluation.operands[evaluation.count++] = value;
    }
    *result = pop(&evaluation);
    *is_value = evaluation.is_value;
    return !evaluation.failed;
}
