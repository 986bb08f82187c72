#include "runtime/v8/frames.h"

#include "runtime/v8/code.h"
#include "runtime/v8/functions.h"

/* Offsets from the frame pointer. A frame that is not JavaScript has its type, as an even number,
 * in place of a context. */
enum { CONTEXT = -8, FUNCTION = -16, BYTECODE = -32, WASM_MARKER = 4 << 1 };

enum { MAX_SCANNED = 64, MAX_FRAME_SIZE = 1 << 20 };

#define NO_FUNCTION UINT32_MAX

struct name {
    uint32_t number; /* of a runtime frame; 0 if it is unknown; or NO_FUNCTION */
    bool is_approximate;
};

struct step {
    struct fg_v8 *v8;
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

static void add(const struct step *step, struct name name)
{
    struct fg_walk *walk = step->walk;
    if (name.number != NO_FUNCTION)
        fg_vector_push(walk->frames, fg_runtime_frame(step->v8->instance, walk, name.number));
    walk->defects |= name.is_approximate ? FG_DEFECT_APPROXIMATE : 0;
}

/* Returns the function of the frame at the frame pointer, or 0. */
static uint64_t shared_in_frame(const struct step *step)
{
    return frame_slot(step, CONTEXT) & 1 ? fg_v8_shared_of(step->v8, frame_slot(step, FUNCTION))
                                         : 0;
}

static struct name name_label(const struct step *step, const char *label)
{
    return (struct name){.number = fg_runtime_label(step->v8->instance, label)};
}

/* A young closure's memory is soon reused, perhaps for another closure. The bytecode in the frame
 * confirms it, and names the function next time if the closure is gone. */
static struct name name_unoptimized(const struct step *step, bool may_be_optimized)
{
    struct fg_v8 *v8 = step->v8;
    uint64_t shared = shared_in_frame(step), bytecode = frame_slot(step, BYTECODE);
    if (!(frame_slot(step, CONTEXT) & 1) || !frame_slot(step, FUNCTION) ||
        (shared && !fg_v8_is_javascript(v8, shared)))
        return (struct name){.number = NO_FUNCTION};
    uint64_t key = fg_hash_pair(bytecode, fg_v8_bytecode_identity(v8, bytecode));
    bool is_confirmed = shared && fg_v8_has_bytecode(v8, shared, bytecode);
    uint32_t number =
        is_confirmed || (shared && may_be_optimized) ? fg_v8_name_function(v8, shared) : 0;
    if (is_confirmed && number)
        *fg_cache_at(&v8->names, key) = number;
    const union fg_value *known = number ? NULL : fg_map_find(&v8->names, key);
    return (struct name){.number = known ? (uint32_t)known->number : number};
}

static struct name name_optimized(const struct step *step, const struct fg_v8_code *code,
                                  uint64_t address)
{
    return (struct name){fg_v8_name_optimized(step->v8, code, address), code->hides_calls};
}

/* The leaf may have no frame, and then the frame pointer is its caller's. Where that caller is
 * optimized, its return address is near the top of the stack and tells what was inlined. */
static struct name name_under_leaf(const struct step *step)
{
    uint64_t shared = shared_in_frame(step);
    for (uint64_t at = step->sp; shared && at < FG_MIN(step->fp, step->sp + MAX_SCANNED); at += 8) {
        struct fg_raw_frame caller =
            fg_process_locate(step->v8->instance->process, slot(step, at) - 1);
        if (!caller.dso || caller.dso->kind != FG_DSO_JIT)
            continue;
        struct fg_v8_code code = fg_v8_code_at(step->v8, caller.address);
        if (code.shared == shared)
            return name_optimized(step, &code, caller.address);
    }
    return name_unoptimized(step, true);
}

static struct name name_in_code(const struct step *step, const struct fg_raw_frame *frame,
                                const struct fg_v8_code *code)
{
    if (code->is_regexp)
        return name_label(step, "[regexp]");
    if (code->shared)
        return name_optimized(step, code, frame->address);
    if (frame->dso->kind == FG_DSO_JIT && !code->object && frame_slot(step, CONTEXT) == WASM_MARKER)
        return name_label(step, "[WebAssembly]");
    return step->walk->was_interrupted ? name_under_leaf(step) : name_unoptimized(step, false);
}

static struct fg_v8_code code_at(const struct step *step, const struct fg_raw_frame *frame)
{
    return frame->dso->kind == FG_DSO_JIT ? fg_v8_code_at(step->v8, frame->address)
                                          : (struct fg_v8_code){0};
}

static void add_leaf(const struct step *step, const struct fg_raw_frame *frame)
{
    struct fg_v8_code code = code_at(step, frame);
    add(step, name_in_code(step, frame, &code));
    uint64_t shared = code.shared ? shared_in_frame(step) : 0;
    if (shared && shared != code.shared)
        add(step, name_under_leaf(step));
}

static void add_caller(const struct step *step, const struct fg_raw_frame *frame)
{
    uint64_t words[] = {step->fp, frame->address, frame_slot(step, CONTEXT),
                        frame_slot(step, FUNCTION), frame_slot(step, BYTECODE)};
    struct fg_recent_frame *recent =
        fg_recent_at(&step->v8->instance->recent, words, FG_COUNT(words), step->walk->thread->time);
    if (!recent->number) {
        struct fg_v8_code code = code_at(step, frame);
        struct name name = name_in_code(step, frame, &code);
        recent->number = name.number;
        recent->extra = name.is_approximate;
    }
    add(step, (struct name){recent->number, recent->extra});
}

enum fg_step fg_v8_step(struct fg_v8 *v8, struct fg_v8_library *library,
                        const struct fg_raw_frame *frame, struct fg_walk *walk)
{
    struct step step = {.v8 = v8, .walk = walk};
    fg_registers_get(&walk->registers, FG_RSP, &step.sp);
    fg_registers_get(&walk->registers, FG_RBP, &step.fp);
    uint64_t caller = frame_slot(&step, 8), outer = frame_slot(&step, 0);
    /* Without symbols a built-in routine could not be told from the collector, which is shown. */
    if (frame->dso == library->dso && library->has_symbols)
        fg_vector_push(walk->frames, *frame);
    else if (frame->dso == library->dso)
        add(&step, name_label(&step, "Builtins_"));
    (walk->was_interrupted ? add_leaf : add_caller)(&step, frame);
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
