#include "collapse/symbol/unwind.h"

/* A saved call chain must fit in a record of 64 KiB. */
enum { MOST_FRAMES = 4096 };

const struct fg_rule *fg_unwinder_rule(struct fg_unwinder *unwinder, struct fg_space *space,
                                       uint64_t address)
{
    static const struct fg_rule none = {FG_RULE_NONE};
    const struct fg_mapping *mapping = fg_space_find(space, address);
    if (!mapping)
        return NULL;
    struct fg_binary *binary = fg_object_binary(unwinder->objects, mapping->object);
    if (!binary)
        return &none;
    union fg_value *known = fg_map_at(&mapping->object->rules, address - mapping->bias);
    if (!known->pointer) {
        struct fg_rule *rule = known->pointer = FG_NEW(struct fg_rule, 1);
        if (fg_binary_address(binary, address - mapping->bias, &address))
            *rule = fg_rule_at(unwinder->architecture, binary, address);
    }
    return known->pointer;
}

struct walk {
    struct fg_unwinder *unwinder;
    const struct fg_architecture *architecture;
    const struct fg_snapshot *snapshot;
    struct fg_addresses *addresses;
    struct fg_registers registers;
    bool by_frame_pointer; /* the last step was */
};

enum outcome { STEPPED, AT_ROOT, STUCK };

static enum outcome follow_frame_pointer(struct walk *walk)
{
    const struct fg_architecture *architecture = walk->architecture;
    const struct fg_stack_copy *stack = &walk->snapshot->stack;
    uint64_t record, outer, caller, top;
    if (!fg_registers_get(&walk->registers, architecture->frame_pointer, &record))
        return STUCK;
    if (!record)
        return walk->by_frame_pointer ? AT_ROOT : STUCK;
    fg_registers_get(&walk->registers, architecture->stack_pointer, &top);
    if (record < top || !fg_stack_read(stack, record, &outer) ||
        !fg_stack_read(stack, record + 8, &caller) || outer == record)
        return STUCK;
    walk->registers.known = 0;
    /* On Arm the record may lie anywhere in its frame, and does not tell where that ends. */
    if (!architecture->has_link_register)
        fg_registers_set(&walk->registers, architecture->stack_pointer, record + 16);
    fg_registers_set(&walk->registers, architecture->frame_pointer, outer);
    fg_registers_set(&walk->registers, architecture->program_counter,
                     caller & architecture->address_mask);
    walk->by_frame_pointer = true;
    return STEPPED;
}

/* Only a function that was interrupted can have its caller in a register, and so no frame. */
static enum outcome step(struct walk *walk, const struct fg_rule *rule, bool was_interrupted)
{
    const struct fg_architecture *architecture = walk->architecture;
    uint64_t top;
    if (rule->kind == FG_RULE_OUTERMOST)
        return AT_ROOT;
    bool has_top = fg_registers_get(&walk->registers, architecture->stack_pointer, &top);
    if (rule->kind == FG_RULE_NONE || (!has_top && fg_rule_keeps_frame_pointer(rule, architecture)))
        return follow_frame_pointer(walk);
    walk->by_frame_pointer = false;
    if (!fg_rule_apply(rule, architecture, &walk->snapshot->stack, &walk->registers))
        return STUCK;
    uint64_t new_top = walk->registers.values[architecture->stack_pointer];
    return new_top > top || (new_top == top && was_interrupted) || rule->is_signal_frame ? STEPPED
                                                                                         : STUCK;
}

/* Finds the place in the kernel's walk of the return address that lies at the frame record. */
static size_t place_in_walk(const struct walk *walk, uint64_t wanted)
{
    const struct fg_snapshot *snapshot = walk->snapshot;
    uint64_t record;
    fg_registers_get(&snapshot->registers, walk->architecture->frame_pointer, &record);
    for (size_t place = 1; place < snapshot->walked_count; place++) {
        if (record == wanted)
            return place;
        if (!fg_stack_read(&snapshot->stack, record, &record))
            break;
    }
    return 0;
}

/* Past the end of the copy, the kernel's walk holds as long as each function keeps the pointer. */
static enum outcome go_on_with_walk(struct walk *walk, const struct fg_rule *rule, uint64_t record)
{
    const struct fg_snapshot *snapshot = walk->snapshot;
    for (size_t place = place_in_walk(walk, record); place && place < snapshot->walked_count;
         place++) {
        uint64_t caller = snapshot->walked[place];
        if (!fg_rule_keeps_frame_pointer(rule, walk->architecture) ||
            !(rule = fg_unwinder_rule(walk->unwinder, snapshot->space, caller - 1)))
            break;
        fg_vector_push(walk->addresses, caller);
        if (rule->kind == FG_RULE_OUTERMOST)
            return AT_ROOT;
    }
    return STUCK;
}

static enum outcome climb(struct walk *walk, size_t depth)
{
    const struct fg_architecture *architecture = walk->architecture;
    const uint64_t *counter = &walk->registers.values[architecture->program_counter];
    bool is_exact = !depth; /* the address is not one to return to */
    for (; depth < MOST_FRAMES; depth++) {
        if (depth && !*counter)
            return AT_ROOT;
        const struct fg_rule *rule =
            fg_unwinder_rule(walk->unwinder, walk->snapshot->space, *counter - !is_exact);
        if (rule || !depth)
            fg_vector_push(walk->addresses,
                           *counter + (depth && (is_exact || rule->is_signal_frame)));
        if (!rule)
            return STUCK;
        uint64_t record;
        bool has_record = fg_registers_get(&walk->registers, architecture->frame_pointer, &record);
        enum outcome outcome = step(walk, rule, is_exact);
        if (outcome != STEPPED)
            return outcome == STUCK && has_record ? go_on_with_walk(walk, rule, record) : outcome;
        is_exact = rule->is_signal_frame;
    }
    return STUCK;
}

/* Some hand-written code has no rules and no frame either, as glibc's clone has around its system
 * call. Taking its caller from where a call leaves it is believed only if that leads to the root.
 */
static bool climb_from_bare_leaf(struct walk walk)
{
    const struct fg_architecture *architecture = walk.architecture;
    uint64_t *values = walk.registers.values, leaf = values[architecture->program_counter], caller;
    const struct fg_mapping *mapping = fg_space_find(walk.snapshot->space, leaf);
    if (!mapping || mapping->object->kind != FG_OBJECT_FILE ||
        fg_unwinder_rule(walk.unwinder, walk.snapshot->space, leaf)->kind != FG_RULE_NONE ||
        !(architecture->has_link_register
              ? fg_registers_get(&walk.registers, architecture->return_address, &caller)
              : fg_stack_read(&walk.snapshot->stack, values[architecture->stack_pointer],
                              &caller)) ||
        !caller)
        return false;
    size_t before = walk.addresses->count;
    fg_vector_push(walk.addresses, leaf);
    values[architecture->program_counter] = caller & architecture->address_mask;
    values[architecture->stack_pointer] += architecture->has_link_register ? 0 : 8;
    bool is_whole = climb(&walk, 1) == AT_ROOT && !walk.by_frame_pointer;
    walk.addresses->count = is_whole ? walk.addresses->count : before;
    return is_whole;
}

void fg_unwind(struct fg_unwinder *unwinder, const struct fg_snapshot *snapshot,
               struct fg_addresses *addresses)
{
    struct walk walk = {unwinder, unwinder->architecture, snapshot, addresses, snapshot->registers};
    if (!climb_from_bare_leaf(walk) && climb(&walk, 0) != AT_ROOT)
        fg_vector_push(addresses, FG_CUT_ADDRESS);
}
