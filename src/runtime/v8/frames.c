#include "runtime/v8/frames.h"

#include "runtime/v8/code.h"
#include "runtime/v8/functions.h"
#include "runtime/v8/scripts.h"

/* Offsets from the frame pointer. A frame that is not JavaScript has its type, as an even number,
 * in place of a context. */
enum { CONTEXT = -8, FUNCTION = -16, BYTECODE = -32, WASM_MARKER = 4 << 1 };

enum { MAX_SCANNED = 64, MAX_FRAME_SIZE = 1 << 20 };

struct step {
    struct fg_v8 *v8;
    struct fg_v8_library *library;
    struct fg_walk *walk;
    uint64_t sp, fp;
};

/* The built-in routines lie together, and are the only long stretch of the file's code that has no
 * call-frame information. */
static bool is_builtin(struct fg_binary *binary, uint64_t offset)
{
    enum { REACH = 32 << 10 };
    uint64_t address;
    return fg_binary_address(binary, offset, &address) &&
           !fg_binary_function_start(binary, address) &&
           (!fg_binary_function_start(binary, address + REACH) ||
            !fg_binary_function_start(binary, address - REACH));
}

bool fg_v8_owns(struct fg_v8_library *library, const struct fg_raw_frame *frame)
{
    enum { NO = 1, YES };
    if (frame->dso != library->dso)
        return frame->dso && frame->dso->kind == FG_DSO_JIT;
    union fg_value *known = fg_map_at(&library->builtins, frame->offset);
    if (!known->number)
        known->number = is_builtin(library->dso->binary, frame->offset) ? YES : NO;
    return known->number == YES;
}

/* Gives 0 for a slot that has not been pushed yet. */
static uint64_t slot(const struct step *step, uint64_t address)
{
    uint64_t value;
    fg_stack_read(&step->walk->thread->stack, address, &value);
    return value;
}

static uint64_t frame_slot(const struct step *step, int offset)
{
    return slot(step, step->fp + (uint64_t)offset);
}

static void add(const struct step *step, uint32_t number)
{
    fg_vector_push(step->walk->frames, fg_runtime_frame(step->v8->instance, step->walk, number));
}

static void add_label(const struct step *step, const char *name)
{
    add(step, fg_runtime_label(step->v8->instance, name));
}

/* Returns the function of the frame at the frame pointer, or 0. */
static uint64_t shared_in_frame(const struct step *step)
{
    return frame_slot(step, CONTEXT) & 1 ? fg_v8_shared_of(step->v8, frame_slot(step, FUNCTION))
                                         : 0;
}

/* A young closure's memory is soon reused, perhaps for another closure. The bytecode in the frame
 * confirms it, and names the function next time if the closure is gone. */
static void add_unoptimized(const struct step *step, bool may_be_optimized)
{
    struct fg_v8 *v8 = step->v8;
    if (!(frame_slot(step, CONTEXT) & 1) || !frame_slot(step, FUNCTION))
        return;
    uint64_t shared = shared_in_frame(step), bytecode = frame_slot(step, BYTECODE);
    if (shared && !fg_v8_script_of(v8, shared))
        return;
    uint64_t key = fg_hash_pair(bytecode, fg_v8_bytecode_identity(v8, bytecode));
    bool is_confirmed = shared && fg_v8_has_bytecode(v8, shared, bytecode);
    uint32_t number =
        is_confirmed || (shared && may_be_optimized) ? fg_v8_name_function(v8, shared) : 0;
    if (is_confirmed && number)
        *fg_cache_at(&v8->names, key) = number;
    const union fg_value *known = number ? NULL : fg_map_find(&v8->names, key);
    add(step, known ? (uint32_t)known->number : number);
}

static void add_optimized(const struct step *step, const struct fg_v8_code *code, uint64_t address)
{
    step->walk->defects |= code->hides_calls ? FG_DEFECT_APPROXIMATE : 0;
    add(step, fg_v8_name_optimized(step->v8, code, address));
}

static struct fg_raw_frame caller_at(const struct step *step, uint64_t address)
{
    return fg_process_locate(step->v8->instance->process, slot(step, address) - 1);
}

/* The leaf may have no frame, and then the frame pointer is its caller's. Where that caller is
 * optimized, its return address is near the top of the stack and tells what was inlined. */
static void add_frame_under_leaf(const struct step *step)
{
    uint64_t shared = shared_in_frame(step);
    for (uint64_t at = step->sp; shared && at < FG_MIN(step->fp, step->sp + MAX_SCANNED); at += 8) {
        struct fg_raw_frame caller = caller_at(step, at);
        if (!caller.dso || caller.dso->kind != FG_DSO_JIT)
            continue;
        struct fg_v8_code code = fg_v8_code_at(step->v8, caller.address);
        if (code.shared == shared) {
            add_optimized(step, &code, caller.address);
            return;
        }
    }
    add_unoptimized(step, true);
}

static void add_generated(const struct step *step, uint64_t address)
{
    struct fg_v8_code code = fg_v8_code_at(step->v8, address);
    bool is_leaf = step->walk->was_interrupted;
    if (code.is_regexp) {
        add_label(step, "[regexp]");
    } else if (code.shared) {
        add_optimized(step, &code, address);
        uint64_t shared = is_leaf ? shared_in_frame(step) : 0;
        if (shared && shared != code.shared)
            add_frame_under_leaf(step);
    } else if (!code.object && frame_slot(step, CONTEXT) == WASM_MARKER) {
        add_label(step, "[WebAssembly]");
    } else if (is_leaf) {
        add_frame_under_leaf(step);
    } else {
        add_unoptimized(step, false);
    }
}

/* Without symbols a built-in routine could not be told from the collector, which is to be shown. */
static void add_builtin(const struct step *step, const struct fg_raw_frame *frame)
{
    if (step->library->has_symbols)
        fg_vector_push(step->walk->frames, *frame);
    else
        add_label(step, "Builtins_");
    if (step->walk->was_interrupted)
        add_frame_under_leaf(step);
    else
        add_unoptimized(step, false);
}

enum fg_step fg_v8_step(struct fg_v8 *v8, struct fg_v8_library *library,
                        const struct fg_raw_frame *frame, struct fg_walk *walk)
{
    struct step step = {.v8 = v8, .library = library, .walk = walk};
    fg_registers_get(&walk->registers, FG_RSP, &step.sp);
    fg_registers_get(&walk->registers, FG_RBP, &step.fp);
    uint64_t caller = frame_slot(&step, 8), outer = frame_slot(&step, 0);
    if (frame->dso == library->dso)
        add_builtin(&step, frame);
    else
        add_generated(&step, frame->address);
    if (step.fp < step.sp || !caller) {
        walk->defects |= step.fp - step.sp < MAX_FRAME_SIZE ? FG_DEFECT_PAST_COPY : 0;
        return FG_STEP_FAILED;
    }
    walk->registers.known = 0;
    fg_registers_set(&walk->registers, FG_RIP, caller);
    fg_registers_set(&walk->registers, FG_RSP, step.fp + 16);
    fg_registers_set(&walk->registers, FG_RBP, outer);
    return FG_STEP_TO_CALLER;
}
