#include "unwind/walker.h"

/* A saved call chain must fit in a record of 64 KiB. */
enum { MAX_FRAMES = 4096 };

const struct fg_cfi_row *fg_unwinder_rule(struct fg_unwinder *unwinder, struct fg_space *space,
                                          uint64_t address)
{
    static const struct fg_cfi_row none = {FG_CFI_NONE};
    const struct fg_mapping *mapping = fg_space_find(space, address);
    if (!mapping)
        return NULL;
    struct fg_binary *binary = fg_dso_binary(unwinder->dsos, mapping->dso);
    if (!binary)
        return &none;
    union fg_value *known = fg_map_at(&mapping->dso->rules, address - mapping->bias);
    if (!known->pointer) {
        struct fg_cfi_row *row = known->pointer = FG_NEW(struct fg_cfi_row, 1);
        if (fg_binary_address(binary, address - mapping->bias, &address))
            *row = fg_cfi_row_at(unwinder->arch, binary, address);
    }
    return known->pointer;
}

struct walk {
    struct fg_unwinder *unwinder;
    const struct fg_arch *arch;
    const struct fg_snapshot *snapshot;
    struct fg_addresses *addresses;
    struct fg_registers registers;
    bool by_frame_pointer; /* the last step was */
};

enum outcome { STEPPED, AT_ROOT, STUCK };

static enum outcome follow_frame_pointer(struct walk *walk)
{
    const struct fg_arch *arch = walk->arch;
    const struct fg_stack_copy *stack = &walk->snapshot->stack;
    uint64_t record, outer, caller, top;
    if (!fg_registers_get(&walk->registers, arch->frame_pointer, &record))
        return STUCK;
    if (!record)
        return walk->by_frame_pointer ? AT_ROOT : STUCK;
    fg_registers_get(&walk->registers, arch->stack_pointer, &top);
    if (record < top || !fg_stack_read(stack, record, &outer) ||
        !fg_stack_read(stack, record + 8, &caller) || outer == record)
        return STUCK;
    walk->registers.known = 0;
    /* On Arm the record may lie anywhere in its frame, and does not tell where that ends. */
    if (!arch->has_link_register)
        fg_registers_set(&walk->registers, arch->stack_pointer, record + 16);
    fg_registers_set(&walk->registers, arch->frame_pointer, outer);
    fg_registers_set(&walk->registers, arch->program_counter, caller & arch->address_mask);
    walk->by_frame_pointer = true;
    return STEPPED;
}

/* Only a function that was interrupted can have its caller in a register, and so no frame. */
static enum outcome step(struct walk *walk, const struct fg_cfi_row *row, bool was_interrupted)
{
    const struct fg_arch *arch = walk->arch;
    uint64_t top;
    if (row->kind == FG_CFI_OUTERMOST)
        return AT_ROOT;
    bool has_top = fg_registers_get(&walk->registers, arch->stack_pointer, &top);
    if (row->kind == FG_CFI_NONE || (!has_top && fg_cfi_keeps_frame_pointer(row, arch)))
        return follow_frame_pointer(walk);
    walk->by_frame_pointer = false;
    if (!fg_cfi_apply(row, arch, &walk->snapshot->stack, &walk->registers))
        return STUCK;
    uint64_t new_top = walk->registers.values[arch->stack_pointer];
    return new_top > top || (new_top == top && was_interrupted) || row->is_signal_frame ? STEPPED
                                                                                        : STUCK;
}

/* Finds the place in the kernel's walk of the return address that lies at the frame record. */
static size_t place_in_walk(const struct walk *walk, uint64_t wanted)
{
    const struct fg_snapshot *snapshot = walk->snapshot;
    uint64_t record;
    fg_registers_get(&snapshot->registers, walk->arch->frame_pointer, &record);
    for (size_t place = 1; place < snapshot->walked_count; place++) {
        if (record == wanted)
            return place;
        if (!fg_stack_read(&snapshot->stack, record, &record))
            break;
    }
    return 0;
}

/* Past the end of the copy, the kernel's walk holds as long as each function keeps the pointer. */
static enum outcome go_on_with_walk(struct walk *walk, const struct fg_cfi_row *row,
                                    uint64_t record)
{
    const struct fg_snapshot *snapshot = walk->snapshot;
    for (size_t place = place_in_walk(walk, record); place && place < snapshot->walked_count;
         place++) {
        uint64_t caller = snapshot->walked[place];
        if (!fg_cfi_keeps_frame_pointer(row, walk->arch) ||
            !(row = fg_unwinder_rule(walk->unwinder, snapshot->space, caller - 1)))
            break;
        fg_vector_push(walk->addresses, caller);
        if (row->kind == FG_CFI_OUTERMOST)
            return AT_ROOT;
    }
    return STUCK;
}

static enum outcome climb(struct walk *walk, size_t depth)
{
    const struct fg_arch *arch = walk->arch;
    const uint64_t *counter = &walk->registers.values[arch->program_counter];
    bool is_exact = !depth; /* the address is not one to return to */
    for (; depth < MAX_FRAMES; depth++) {
        if (depth && !*counter)
            return AT_ROOT;
        const struct fg_cfi_row *row =
            fg_unwinder_rule(walk->unwinder, walk->snapshot->space, *counter - !is_exact);
        if (row || !depth)
            fg_vector_push(walk->addresses,
                           *counter + (depth && (is_exact || row->is_signal_frame)));
        if (!row)
            return STUCK;
        uint64_t record;
        bool has_record = fg_registers_get(&walk->registers, arch->frame_pointer, &record);
        enum outcome outcome = step(walk, row, is_exact);
        if (outcome != STEPPED)
            return outcome == STUCK && has_record ? go_on_with_walk(walk, row, record) : outcome;
        is_exact = row->is_signal_frame;
    }
    return STUCK;
}

/* Some hand-written code has no rules and no frame either, as glibc's clone has around its system
 * call. Taking its caller from where a call leaves it is believed only if that leads to the root.
 */
static bool climb_from_bare_leaf(struct walk walk)
{
    const struct fg_arch *arch = walk.arch;
    uint64_t *values = walk.registers.values, leaf = values[arch->program_counter], caller;
    const struct fg_mapping *mapping = fg_space_find(walk.snapshot->space, leaf);
    if (!mapping || mapping->dso->kind != FG_DSO_FILE ||
        fg_unwinder_rule(walk.unwinder, walk.snapshot->space, leaf)->kind != FG_CFI_NONE ||
        !(arch->has_link_register
              ? fg_registers_get(&walk.registers, arch->return_address, &caller)
              : fg_stack_read(&walk.snapshot->stack, values[arch->stack_pointer], &caller)) ||
        !caller)
        return false;
    size_t before = walk.addresses->count;
    fg_vector_push(walk.addresses, leaf);
    values[arch->program_counter] = caller & arch->address_mask;
    values[arch->stack_pointer] += arch->has_link_register ? 0 : 8;
    bool is_whole = climb(&walk, 1) == AT_ROOT && !walk.by_frame_pointer;
    walk.addresses->count = is_whole ? walk.addresses->count : before;
    return is_whole;
}

void fg_unwind(struct fg_unwinder *unwinder, const struct fg_snapshot *snapshot,
               struct fg_addresses *addresses)
{
    struct walk walk = {unwinder, unwinder->arch, snapshot, addresses, snapshot->registers};
    if (!climb_from_bare_leaf(walk) && climb(&walk, 0) != AT_ROOT)
        fg_vector_push(addresses, FG_CUT_ADDRESS);
}
