#include "unwind/walker.h"

#include <assert.h>

/* A saved call chain must fit in a record of 64 KiB. */
enum { MAX_FRAMES = 4096 };

struct walk {
    struct fg_unwinder *unwinder;
    const struct fg_arch *arch;
    const struct fg_unwind_target *target;
    const struct fg_thread_state *state;
    struct fg_raw_frames *frames;
    struct fg_registers registers;
    bool used_frame_pointer; /* in the last step */
    unsigned defects;
};

static struct fg_raw_frame locate(const struct walk *walk, uint64_t address)
{
    return walk->target->locate(walk->target->context, address);
}

static const struct fg_cfi_row *row_of(const struct walk *walk, const struct fg_raw_frame *frame,
                                       bool is_caller)
{
    return fg_unwinder_row(walk->unwinder, frame, is_caller, walk->target->pid);
}

/* The frame that a word on the stack would return to. It has no DSO if the word is no such thing.
 */
static struct fg_raw_frame caller_saved_at(const struct walk *walk, uint64_t slot)
{
    uint64_t caller;
    return fg_stack_read(&walk->state->stack, slot, &caller)
               ? locate(walk, (caller & walk->arch->address_mask) - 1)
               : (struct fg_raw_frame){0};
}

static enum fg_step follow_frame_pointer(struct walk *walk)
{
    const struct fg_arch *arch = walk->arch;
    const struct fg_stack_copy *stack = &walk->state->stack;
    uint64_t record, outer, caller, top;
    if (!fg_registers_get(&walk->registers, arch->frame_pointer, &record))
        return FG_STEP_FAILED;
    if (!record)
        return walk->used_frame_pointer ? FG_STEP_AT_ROOT : FG_STEP_FAILED;
    fg_registers_get(&walk->registers, arch->stack_pointer, &top);
    if (record < top || !fg_stack_read(stack, record, &outer) ||
        !fg_stack_read(stack, record + 8, &caller) || outer == record)
        return FG_STEP_FAILED;
    walk->registers.known = 0;
    /* On Arm the frame record may lie anywhere in its frame, so the caller's sp stays unknown. */
    if (!arch->has_link_register)
        fg_registers_set(&walk->registers, arch->stack_pointer, record + 16);
    fg_registers_set(&walk->registers, arch->frame_pointer, outer);
    fg_registers_set(&walk->registers, arch->program_counter, caller & arch->address_mask);
    walk->used_frame_pointer = true;
    return FG_STEP_TO_CALLER;
}

/* Start code that has no CFI never returns, so its frame size is unknown. It is small, though, and
 * the first return address above it must be that of the outermost frame. */
static enum fg_step step_to_outermost(struct walk *walk, uint64_t top)
{
    enum { MAX_START_FRAME_SIZE = 96 };
    for (uint64_t slot = top + 8; slot < top + MAX_START_FRAME_SIZE; slot += 16) {
        struct fg_raw_frame caller = caller_saved_at(walk, slot);
        if (!caller.dso)
            continue;
        if (row_of(walk, &caller, true)->kind != FG_CFI_OUTERMOST)
            break;
        fg_vector_push(walk->frames, caller);
        return FG_STEP_AT_ROOT;
    }
    return FG_STEP_FAILED;
}

/* Code in a file may use the frame pointer's register for anything. */
static enum fg_step step_without_row(struct walk *walk)
{
    uint64_t top, record;
    if (fg_vector_last(walk->frames).dso->kind != FG_DSO_FILE || walk->used_frame_pointer ||
        !fg_registers_get(&walk->registers, walk->arch->stack_pointer, &top))
        return follow_frame_pointer(walk);
    fg_registers_get(&walk->registers, walk->arch->frame_pointer, &record);
    return record >= top && caller_saved_at(walk, record + 8).dso ? follow_frame_pointer(walk)
                                                                  : step_to_outermost(walk, top);
}

/* The stack pointer must rise with each step. Only an interrupted function can have no frame yet,
 * and a signal handler may run on another stack. */
static enum fg_step step_native(struct walk *walk, const struct fg_cfi_row *row,
                                bool was_interrupted)
{
    const struct fg_arch *arch = walk->arch;
    uint64_t top;
    if (row->kind == FG_CFI_OUTERMOST)
        return FG_STEP_AT_ROOT;
    bool has_top = fg_registers_get(&walk->registers, arch->stack_pointer, &top);
    if (row->kind == FG_CFI_NONE)
        return step_without_row(walk);
    if (!has_top && fg_cfi_keeps_frame_pointer(row, arch))
        return follow_frame_pointer(walk);
    walk->used_frame_pointer = false;
    if (!fg_cfi_apply(row, arch, &walk->state->stack, &walk->registers) ||
        (row->is_inferred && !walk->registers.values[arch->program_counter]))
        return FG_STEP_FAILED;
    uint64_t new_top = walk->registers.values[arch->stack_pointer];
    bool has_progressed = new_top > top || (new_top == top && was_interrupted);
    return has_progressed || row->is_signal_frame ? FG_STEP_TO_CALLER : FG_STEP_FAILED;
}

static struct fg_walk view_of(const struct walk *walk, bool was_interrupted)
{
    return (struct fg_walk){.thread = walk->state,
                            .registers = walk->registers,
                            .was_interrupted = was_interrupted,
                            .frames = walk->frames,
                            .defects = walk->defects};
}

static enum fg_step step_runtime(struct walk *walk, const struct fg_raw_frame *frame,
                                 bool was_interrupted)
{
    const struct fg_stepper *stepper = &walk->target->stepper;
    if (!stepper->step)
        return FG_STEP_NATIVE;
    struct fg_walk view = view_of(walk, was_interrupted);
    enum fg_step outcome = stepper->step(stepper->context, frame, &view);
    walk->registers = view.registers;
    walk->defects = view.defects;
    return outcome;
}

/* Returns the kernel's chain from the return address in the frame record at `wanted` onwards. */
static struct fg_cursor chain_from_record(const struct walk *walk, uint64_t wanted)
{
    const struct fg_thread_state *state = walk->state;
    struct fg_cursor chain = state->frame_pointer_chain;
    uint64_t record;
    fg_registers_get(&state->registers, walk->arch->frame_pointer, &record);
    for (fg_cursor_u64(&chain); fg_cursor_left(&chain) && record != wanted; fg_cursor_u64(&chain)) {
        if (!fg_stack_read(&state->stack, record, &record))
            return (struct fg_cursor){0};
    }
    return chain;
}

static bool add_skipped_caller(struct walk *walk, struct fg_raw_frame outer)
{
    const struct fg_raw_frame *last = &fg_vector_last(walk->frames);
    struct fg_raw_frame caller,
        around[] = {walk->frames->count > 1 ? last[-1] : *last, *last, outer};
    if (!fg_unwinder_find_skipped_caller(walk->unwinder, around, &caller))
        return false;
    fg_vector_push(walk->frames, caller);
    return true;
}

/* Outside the stack copy, the kernel's chain is right as long as each function keeps a frame
 * pointer. `row` is that of the last frame so far. */
static enum fg_step follow_kernel_chain(struct walk *walk, const struct fg_cfi_row *row,
                                        uint64_t record)
{
    size_t count_at_root = 0;
    for (struct fg_cursor chain = chain_from_record(walk, record); row->kind != FG_CFI_OUTERMOST;) {
        if (row->go.may_be_root)
            count_at_root = walk->frames->count;
        struct fg_raw_frame caller = locate(walk, fg_cursor_u64(&chain) - 1);
        if (!caller.dso || row->go.loses_caller ||
            !(fg_cfi_keeps_frame_pointer(row, walk->arch) ||
              (row->go.is_go && add_skipped_caller(walk, caller)))) {
            walk->frames->count = count_at_root ? count_at_root : walk->frames->count;
            return count_at_root ? FG_STEP_AT_ROOT : FG_STEP_FAILED;
        }
        fg_vector_push(walk->frames, caller);
        row = row_of(walk, &caller, true);
    }
    return FG_STEP_AT_ROOT;
}

/* A function has not switched stacks if the frame pointer is where its frame size puts its own
 * record, or its caller's. */
static bool has_switched(const struct walk *walk, const struct fg_cfi_row *row, uint64_t record)
{
    uint64_t top;
    if (walk->arch->has_link_register || row->go.loses_caller ||
        !fg_registers_get(&walk->registers, walk->arch->stack_pointer, &top))
        return true;
    uint64_t cfa = top + (uint64_t)row->offset;
    if (row->go.has_frame_record && record == cfa - 16)
        return false;
    struct fg_raw_frame caller = caller_saved_at(walk, cfa - 8);
    const struct fg_cfi_row *outer = caller.dso ? row_of(walk, &caller, true) : NULL;
    return !outer || !outer->go.has_frame_record || record != cfa + (uint64_t)outer->offset - 16;
}

/* `was_interrupted` says that the program counter is exact, and not a return address. */
static enum fg_step step(struct walk *walk, struct fg_raw_frame frame, bool *was_interrupted)
{
    enum fg_step outcome = step_runtime(walk, &frame, *was_interrupted);
    if (outcome != FG_STEP_NATIVE) {
        *was_interrupted = walk->used_frame_pointer = false;
        return outcome;
    }
    const struct fg_cfi_row *row = row_of(walk, &frame, !*was_interrupted);
    /* A signal handler returns to the first instruction of the trampoline, not after a call. */
    fg_vector_push(walk->frames, row->is_signal_frame && !*was_interrupted
                                     ? locate(walk, frame.address + 1)
                                     : frame);
    uint64_t record;
    bool has_record = fg_registers_get(&walk->registers, walk->arch->frame_pointer, &record);
    if (row->go.switches_stack && has_switched(walk, row, record))
        return follow_kernel_chain(walk, row, record);
    outcome = step_native(walk, row, *was_interrupted);
    *was_interrupted = row->is_signal_frame;
    return outcome == FG_STEP_FAILED && has_record ? follow_kernel_chain(walk, row, record)
                                                   : outcome;
}

/* Returns whether it reached the root. `depth` is the number of frames that are done. */
static bool walk_to_root(struct walk *walk, size_t depth)
{
    const uint64_t *counter = &walk->registers.values[walk->arch->program_counter];
    for (bool was_interrupted = !depth; depth < MAX_FRAMES; depth++) {
        if (depth && !*counter)
            return true;
        struct fg_raw_frame frame = locate(walk, *counter - !was_interrupted);
        if (!frame.dso) {
            if (!depth)
                fg_vector_push(walk->frames, frame);
            return false;
        }
        enum fg_step outcome = step(walk, frame, &was_interrupted);
        if (outcome != FG_STEP_TO_CALLER)
            return outcome == FG_STEP_AT_ROOT;
    }
    return false;
}

/* Some hand-written code has neither CFI nor a frame, such as glibc's clone around its system call.
 * Guess that the return address is where the call left it, and keep the result only if call-frame
 * information then leads to the root. */
static bool walk_from_frameless_leaf(struct walk walk)
{
    const struct fg_arch *arch = walk.arch;
    uint64_t *values = walk.registers.values, caller;
    struct fg_raw_frame leaf = locate(&walk, values[arch->program_counter]);
    if (!leaf.dso || leaf.dso->kind != FG_DSO_FILE ||
        row_of(&walk, &leaf, false)->kind != FG_CFI_NONE)
        return false;
    bool has_caller = arch->has_link_register
                          ? fg_registers_get(&walk.registers, arch->return_address, &caller)
                          : fg_stack_read(&walk.state->stack, values[arch->stack_pointer], &caller);
    if (!has_caller || !caller)
        return false;
    size_t before = walk.frames->count;
    fg_vector_push(walk.frames, leaf);
    values[arch->program_counter] = caller & arch->address_mask;
    values[arch->stack_pointer] += arch->has_link_register ? 0 : 8;
    if (walk_to_root(&walk, 1) && !walk.used_frame_pointer)
        return true;
    walk.frames->count = before;
    return false;
}

static bool walk_from_leaf(struct walk *walk)
{
    struct fg_raw_frame leaf = locate(walk, walk->registers.values[walk->arch->program_counter]);
    enum fg_step outcome = leaf.dso ? step_runtime(walk, &leaf, true) : FG_STEP_NATIVE;
    if (outcome == FG_STEP_NATIVE)
        return walk_from_frameless_leaf(*walk) || walk_to_root(walk, 0);
    return outcome == FG_STEP_TO_CALLER ? walk_to_root(walk, 1) : outcome == FG_STEP_AT_ROOT;
}

unsigned fg_unwind(struct fg_unwinder *unwinder, const struct fg_unwind_target *target,
                   const struct fg_thread_state *state, struct fg_raw_frames *frames)
{
    assert(unwinder->arch);
    fg_unwinder_trim(unwinder);
    struct walk walk = {.unwinder = unwinder,
                        .arch = unwinder->arch,
                        .target = target,
                        .state = state,
                        .frames = frames,
                        .registers = state->registers};
    bool is_whole = walk_from_leaf(&walk);
    if (target->stepper.finish) {
        struct fg_walk view = view_of(&walk, false);
        target->stepper.finish(target->stepper.context, &view, is_whole);
        walk.defects = view.defects;
    }
    if (!is_whole)
        fg_vector_push(frames, (struct fg_raw_frame){.kind = FG_RAW_TRUNCATED});
    return walk.defects;
}
