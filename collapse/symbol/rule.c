#include "collapse/symbol/rule.h"

#include "collapse/symbol/elf_symbols.h"

#include <dwarf.h>

struct location {
    Dwarf_Op storage[3], *operations;
    size_t count; /* 0 if the register was not saved */
};

static void locate(struct location *location, Dwarf_Frame *frame, unsigned number)
{
    if (dwarf_frame_register(frame, (int)number, location->storage, &location->operations,
                             &location->count) != 0)
        location->count = 0;
}

static bool fits(Dwarf_Word offset)
{
    return (int64_t)offset == (int32_t)offset;
}

static bool reduce_register(struct fg_rule *rule, Dwarf_Frame *frame, unsigned number)
{
    struct location location;
    locate(&location, frame, number);
    const Dwarf_Op *operations = location.operations;
    if (!location.count)
        return true;
    if (location.count > 2 || operations[0].atom != DW_OP_call_frame_cfa ||
        (location.count == 2 &&
         (operations[1].atom != DW_OP_plus_uconst || !fits(operations[1].number))))
        return false;
    rule->saved[rule->saved_count].number = (uint8_t)number;
    rule->saved[rule->saved_count++].offset =
        location.count == 2 ? (int32_t)operations[1].number : 0;
    return true;
}

static bool reduce(struct fg_rule *rule, const struct fg_architecture *architecture,
                   Dwarf_Frame *frame)
{
    Dwarf_Op *operations;
    size_t count;
    if (rule->is_signal_frame || dwarf_frame_cfa(frame, &operations, &count) != 0 || count != 1 ||
        operations[0].atom != DW_OP_bregx || operations[0].number >= FG_MOST_REGISTERS ||
        !fits(operations[0].number2))
        return false;
    rule->base = (uint8_t)operations[0].number;
    rule->offset = (int32_t)operations[0].number2;
    for (uint64_t left = architecture->preserved | 1ULL << architecture->return_address; left;
         left &= left - 1) {
        if (!reduce_register(rule, frame, (unsigned)__builtin_ctzll(left)))
            return false;
    }
    return true;
}

/* Linkers leave out the information for stubs, and the dynamic linker for its entry point. */
static struct fg_rule rule_without_information(const struct fg_architecture *architecture,
                                               const struct fg_elf_file *file, uint64_t address)
{
    enum { ENTRY_LENGTH = 128 };
    if (!fg_elf_is_stub(file, address))
        return (struct fg_rule){file->header.e_entry &&
                                        address - file->header.e_entry < ENTRY_LENGTH
                                    ? FG_RULE_OUTERMOST
                                    : FG_RULE_NONE};
    if (architecture->has_link_register)
        return (struct fg_rule){FG_RULE_OFFSETS, .base = architecture->stack_pointer};
    return (struct fg_rule){FG_RULE_OFFSETS, .base = architecture->stack_pointer, .offset = 8,
                            .saved_count = 1, .saved = {{architecture->return_address, -8}}};
}

struct fg_rule fg_rule_at(const struct fg_architecture *architecture, struct fg_binary *binary,
                          uint64_t address)
{
    if (fg_binary_file(binary)->header.e_machine != architecture->elf_machine)
        return (struct fg_rule){FG_RULE_NONE};
    Dwarf_Frame *frame = fg_binary_frame(binary, address);
    if (!frame)
        return rule_without_information(architecture, fg_binary_file(binary), address);
    struct fg_rule rule = {FG_RULE_OFFSETS};
    struct location caller;
    dwarf_frame_info(frame, NULL, NULL, &rule.is_signal_frame);
    locate(&caller, frame, architecture->return_address);
    if (!caller.count && caller.operations) /* which is how libdw says "undefined" */
        rule.kind = FG_RULE_OUTERMOST;
    else if (!reduce(&rule, architecture, frame))
        return (struct fg_rule){FG_RULE_GENERAL, rule.is_signal_frame, .frame = frame};
    free(frame);
    return rule;
}

static void restore(struct fg_registers *registers, unsigned number, bool is_known, uint64_t value)
{
    registers->values[number] = value;
    registers->known = (registers->known & ~(1ULL << number)) | (uint64_t)is_known << number;
}

static bool apply_offsets(const struct fg_rule *rule, const struct fg_stack_copy *stack,
                          struct fg_registers *registers, uint64_t *frame_address)
{
    if (!fg_registers_get(registers, rule->base, frame_address))
        return false;
    *frame_address += (uint64_t)rule->offset;
    for (unsigned i = 0; i < rule->saved_count; i++) {
        uint64_t address = *frame_address + (uint64_t)rule->saved[i].offset, value;
        /* An epilogue may have popped the register without saying so, and then it is right as it
         * is. */
        if (address < stack->start)
            continue;
        bool is_known = fg_stack_read(stack, address, &value);
        restore(registers, rule->saved[i].number, is_known, value);
    }
    return true;
}

static bool apply_expressions(Dwarf_Frame *frame, const struct fg_architecture *architecture,
                              const struct fg_stack_copy *stack, struct fg_registers *registers,
                              uint64_t *frame_address)
{
    const struct fg_registers callee = *registers;
    struct location location;
    bool is_value;
    if (dwarf_frame_cfa(frame, &location.operations, &location.count) != 0 ||
        !fg_evaluate(location.operations, location.count, &callee, stack, 0, frame_address,
                     &is_value))
        return false;
    for (unsigned number = 0; number < architecture->register_count; number++) {
        locate(&location, frame, number);
        uint64_t value = 0;
        if (!location.count)
            continue;
        bool is_known = fg_evaluate(location.operations, location.count, &callee, stack,
                                    *frame_address, &value, &is_value) &&
                        (is_value || fg_stack_read(stack, value, &value));
        restore(registers, number, is_known, value);
    }
    return true;
}

bool fg_rule_apply(const struct fg_rule *rule, const struct fg_architecture *architecture,
                   const struct fg_stack_copy *stack, struct fg_registers *registers)
{
    uint64_t frame_address, caller;
    if (!(rule->kind == FG_RULE_OFFSETS
              ? apply_offsets(rule, stack, registers, &frame_address)
              : apply_expressions(rule->frame, architecture, stack, registers, &frame_address)) ||
        !fg_registers_get(registers, architecture->return_address, &caller))
        return false;
    if (!rule->is_signal_frame)
        registers->known &= architecture->preserved;
    fg_registers_set(registers, architecture->stack_pointer, frame_address);
    fg_registers_set(registers, architecture->program_counter, caller & architecture->address_mask);
    return true;
}

static bool find_saved(const struct fg_rule *rule, unsigned number, int32_t *offset)
{
    for (unsigned i = 0; i < rule->saved_count; i++) {
        *offset = rule->saved[i].offset;
        if (rule->saved[i].number == number)
            return true;
    }
    return false;
}

bool fg_rule_is_leaf(const struct fg_rule *rule, const struct fg_architecture *architecture)
{
    int32_t offset;
    return rule->kind == FG_RULE_OFFSETS &&
           !find_saved(rule, architecture->return_address, &offset);
}

/* On Arm, the frame pointer is set wherever it is saved beside the link register. */
bool fg_rule_keeps_frame_pointer(const struct fg_rule *rule,
                                 const struct fg_architecture *architecture)
{
    int32_t pointer, caller;
    return rule->kind == FG_RULE_NONE ||
           (find_saved(rule, architecture->frame_pointer, &pointer) &&
            find_saved(rule, architecture->return_address, &caller) &&
            (int64_t)caller - pointer == 8 &&
            (architecture->has_link_register || rule->base == architecture->frame_pointer));
}
