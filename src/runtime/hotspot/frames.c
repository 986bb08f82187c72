#include "runtime/hotspot/frames.h"

#include "runtime/hotspot/scopes.h"

/* Offsets from the frame pointer of an interpreted frame. */
enum { SENDER_SP = -8, METHOD = -24, BYTECODE_POINTER = -64 };

enum { MAX_FRAMES = 2048, MAX_SCANNED = 512, MAX_GUESSES = 8 + MAX_SCANNED / 8, NEAR = 4096 };
enum { MAX_STUB_FRAME_SIZE = 80 }; /* below the call stub's, so that the two are told apart */
enum { CALL_STUB_REACH = 256 };    /* of its code, on either side of its call */

struct frame {
    uint64_t pc, sp, fp;
};

struct walker {
    struct fg_hotspot_code_cache *cache;
    struct fg_hotspot *jvm;
    struct fg_walk *walk;
    bool has_left_copy;

    struct frame guesses[MAX_GUESSES]; /* at the first frame's caller */
    size_t guess_count;
};

static uint64_t slot(struct walker *walker, uint64_t address)
{
    const struct fg_stack_copy *stack = &walker->walk->thread->stack;
    uint64_t value;
    if (!fg_stack_read(stack, address, &value))
        walker->has_left_copy |= address - stack->start < fg_cursor_left(&stack->bytes) + NEAR;
    return value;
}

static uint64_t register_value(const struct walker *walker, unsigned number)
{
    uint64_t value;
    fg_registers_get(&walker->walk->registers, number, &value);
    return value;
}

static bool add(struct walker *walker, uint32_t number)
{
    if (number)
        fg_vector_push(walker->walk->frames,
                       fg_runtime_frame(walker->jvm->instance, walker->walk, number));
    return number;
}

static bool add_label(struct walker *walker, const char *name)
{
    return add(walker, fg_runtime_label(walker->jvm->instance, name));
}

/* These three return the caller of a frame. */
static struct frame caller_by_size(struct walker *walker, struct frame frame, uint64_t size)
{
    uint64_t end = frame.sp + size;
    return (struct frame){slot(walker, end - 8), end, size > 8 ? slot(walker, end - 16) : frame.fp};
}

static struct frame caller_by_frame_pointer(struct walker *walker, struct frame frame)
{
    return frame.fp >= frame.sp ? caller_by_size(walker, frame, frame.fp + 16 - frame.sp)
                                : (struct frame){0};
}

/* An interpreted method extends its caller's frame by its own locals. */
static struct frame caller_of_interpreted(struct walker *walker, struct frame frame)
{
    struct frame caller = caller_by_frame_pointer(walker, frame);
    caller.sp = slot(walker, frame.fp + (uint64_t)SENDER_SP);
    return caller;
}

static uint32_t name_interpreted(struct walker *walker, struct frame frame, uint64_t bytecode)
{
    if (frame.fp < frame.sp)
        return 0;
    return fg_hotspot_name_interpreted(
        walker->jvm, slot(walker, frame.fp + (uint64_t)METHOD),
        (uint64_t[]){bytecode, slot(walker, frame.fp + (uint64_t)BYTECODE_POINTER)}, false);
}

/* Returns its caller. The method of a well-formed frame may have been unloaded since the sample. */
static struct frame add_interpreted(struct walker *walker, struct frame frame, uint32_t number)
{
    struct frame caller = caller_of_interpreted(walker, frame);
    if (!number && (caller.sp - frame.fp > NEAR || !fg_hotspot_heap_at(walker->cache, caller.pc)))
        return (struct frame){0};
    fg_vector_push(walker->walk->frames,
                   fg_runtime_frame(walker->jvm->instance, walker->walk, number));
    return caller;
}

static uint32_t name_caller(struct walker *walker, const struct fg_hotspot_blob *blob,
                            struct frame frame)
{
    uint32_t offset;
    if (blob->kind != FG_BLOB_METHOD && blob->kind != FG_BLOB_NATIVE_METHOD)
        return blob->label;
    if (fg_hotspot_is_deoptimized(walker->jvm, blob, frame.pc, &offset))
        frame.pc = slot(walker, frame.sp + offset);
    return fg_hotspot_name_compiled(walker->jvm, blob, frame.pc, true);
}

/* A virtual thread that is resumed may get only its inner frames back at first. The others stay in
 * the heap, and the last returns to a barrier. Next on the stack are its arguments, and the frame
 * that entered the thread. */
static struct frame pass_return_barrier(struct walker *walker, struct frame frame)
{
    add_label(walker, "[parked frames]");
    for (uint64_t size = 16 + frame.sp % 16; size < MAX_SCANNED; size += 16) {
        struct frame caller = caller_by_size(walker, frame, size);
        if (fg_hotspot_heap_at(walker->cache, caller.pc))
            return caller;
    }
    return (struct frame){0};
}

static struct fg_recent_frame *recent_at(struct walker *walker, uint64_t first, uint64_t second,
                                         uint64_t third)
{
    return fg_recent_at(&walker->jvm->instance->recent, (uint64_t[]){first, second, third}, 3,
                        walker->walk->thread->time);
}

static struct frame step_over_interpreted(struct walker *walker, struct frame frame)
{
    if (frame.fp < frame.sp)
        return (struct frame){0};
    struct fg_recent_frame *recent =
        recent_at(walker, frame.fp, slot(walker, frame.fp + (uint64_t)METHOD),
                  slot(walker, frame.fp + (uint64_t)BYTECODE_POINTER));
    if (!recent->number)
        recent->number = name_interpreted(walker, frame, 0);
    return add_interpreted(walker, frame, recent->number);
}

/* Adds a frame that is at a call, and returns its caller. That is zeroed if a check fails. */
static struct frame step_over(struct walker *walker, struct frame frame)
{
    if (fg_hotspot_is_in_interpreter(walker->cache, frame.pc))
        return step_over_interpreted(walker, frame);
    struct fg_recent_frame *recent = recent_at(walker, frame.sp, frame.pc, 0);
    if (!recent->number) {
        struct fg_hotspot_blob blob = fg_hotspot_blob_at(walker->cache, frame.pc);
        if (blob.kind == FG_BLOB_CONTINUATION)
            return pass_return_barrier(walker, frame);
        recent->number = name_caller(walker, &blob, frame);
        recent->extra = (uint32_t)blob.frame_size;
    }
    if (!add(walker, recent->number))
        return (struct frame){0};
    return recent->extra ? caller_by_size(walker, frame, recent->extra)
                         : caller_by_frame_pointer(walker, frame);
}

static bool return_to_native(struct walker *walker, struct frame caller)
{
    struct fg_registers *registers = &walker->walk->registers;
    const struct fg_dso *dso = fg_process_locate(walker->jvm->instance->process, caller.pc).dso;
    if (!dso || dso->kind != FG_DSO_FILE)
        return false;
    registers->known = 0;
    fg_registers_set(registers, FG_RIP, caller.pc);
    fg_registers_set(registers, FG_RSP, caller.sp);
    fg_registers_set(registers, FG_RBP, caller.fp);
    return true;
}

static bool leave_call_stub(struct walker *walker, struct frame frame)
{
    return return_to_native(walker, caller_by_frame_pointer(walker, frame)) &&
           add_label(walker, FG_HOTSPOT_STUB "call_stub");
}

/* C code enters Java through the call stub, or through the stub of an upcall. */
static bool walk_to_native(struct walker *walker, struct frame frame)
{
    for (size_t depth = 0; depth < MAX_FRAMES; depth++) {
        if (frame.pc == walker->cache->call_stub_return)
            return leave_call_stub(walker, frame);
        if (!fg_hotspot_heap_at(walker->cache, frame.pc))
            return false;
        struct frame caller = step_over(walker, frame);
        if (caller.sp <= frame.sp)
            return false;
        if (!fg_hotspot_heap_at(walker->cache, caller.pc) &&
            fg_hotspot_blob_at(walker->cache, frame.pc).kind == FG_BLOB_UPCALL)
            return return_to_native(walker, caller);
        frame = caller;
    }
    return false;
}

static void guess(struct walker *walker, struct frame caller)
{
    if (fg_hotspot_heap_at(walker->cache, caller.pc) && walker->guess_count < MAX_GUESSES)
        walker->guesses[walker->guess_count++] = caller;
}

/* The caller's frame pointer is still in its register. */
static void guess_at_depth(struct walker *walker, struct frame frame, uint64_t depth)
{
    guess(walker, (struct frame){slot(walker, frame.sp + depth), frame.sp + depth + 8, frame.fp});
}

/* A frame is aligned to 16 bytes, and so is the stack once rbp is pushed. */
static void guess_in_method(struct walker *walker, const struct fg_hotspot_blob *blob,
                            struct frame frame)
{
    enum { POP_RBP = 0x5d, SUB_RSP = 0xec8148, SUB_RSP_BYTE = 0xec8348, MOV_RBP_RSP = 0xec8b48 };
    uint64_t code = fg_remote_number(walker->jvm->memory, frame.pc, 3);
    bool is_in_prologue = frame.pc < blob->frame_complete;
    if (!walker->walk->was_interrupted) {
        guess(walker, caller_by_size(walker, frame, blob->frame_size));
    } else if (frame.sp % 16 || !blob->frame_size) {
        guess_at_depth(walker, frame, 0);
        guess(walker, caller_by_size(walker, frame, blob->frame_size + 8));
    } else if ((code & 0xff) == POP_RBP ||
               (is_in_prologue &&
                (code == SUB_RSP || code == SUB_RSP_BYTE || code == MOV_RBP_RSP))) {
        guess(walker, caller_by_size(walker, frame, 16));
    } else {
        if (is_in_prologue)
            guess_at_depth(walker, frame, blob->frame_size - 8);
        guess(walker, caller_by_size(walker, frame, blob->frame_size));
    }
    if (blob->kind == FG_BLOB_NATIVE_METHOD)
        guess(walker, caller_by_frame_pointer(walker, frame));
}

/* On the way into the interpreter, r13 has the caller's stack pointer. The return address is in
 * rax, or somewhere among the locals that are being set up. */
static bool guess_in_transition(struct walker *walker, struct frame frame)
{
    uint64_t sender = register_value(walker, FG_R13);
    if (!walker->walk->was_interrupted || sender + 16 - frame.sp > NEAR)
        return false;
    if (frame.fp >= frame.sp && frame.fp < sender)
        guess(walker, (struct frame){slot(walker, frame.fp + 8), sender, slot(walker, frame.fp)});
    guess(walker, (struct frame){slot(walker, frame.sp), sender, frame.fp});
    guess(walker, (struct frame){register_value(walker, FG_RAX), sender, frame.fp});
    guess(walker, (struct frame){slot(walker, frame.sp + 8), sender, frame.fp});
    return walker->guess_count;
}

/* On the way out, rbx has that stack pointer, and r13 takes the return address. */
static bool guess_in_return(struct walker *walker, struct frame frame)
{
    enum { POP_R13 = 0x5d41 };
    uint64_t sender = register_value(walker, FG_RBX), target = register_value(walker, FG_R13);
    if (!walker->walk->was_interrupted)
        return false;
    if (fg_remote_u16(walker->jvm->memory, frame.pc) == POP_R13)
        target = slot(walker, frame.sp);
    if (sender - frame.sp > NEAR || !fg_hotspot_heap_at(walker->cache, target))
        return false;
    guess(walker, (struct frame){target, sender, frame.fp});
    return true;
}

static void guess_in_stub(struct walker *walker, const struct fg_hotspot_blob *blob,
                          struct frame frame)
{
    if (blob->frame_size && frame.pc >= blob->frame_complete)
        guess(walker, caller_by_size(walker, frame, blob->frame_size));
    guess_at_depth(walker, frame, 0);
    if (blob->kind == FG_BLOB_ADAPTER) {
        guess_in_transition(walker, frame);
        /* While it patches its caller, r13 keeps the stack pointer. */
        guess_at_depth(walker, frame, register_value(walker, FG_R13) - frame.sp);
    }
    if (frame.fp - frame.sp < NEAR && !name_interpreted(walker, frame, 0))
        guess(walker, caller_by_frame_pointer(walker, frame));
    for (uint64_t depth = 8; depth < MAX_SCANNED; depth += 8)
        guess_at_depth(walker, frame, depth);
}

static void add_first_interpreted(struct walker *walker, struct frame frame)
{
    if (guess_in_transition(walker, frame)) {
        add(walker, fg_hotspot_name_interpreted(walker->jvm, register_value(walker, FG_RBX),
                                                (uint64_t[]){0, 0}, true));
    } else if (!guess_in_return(walker, frame)) {
        uint64_t method = frame.fp + (uint64_t)METHOD < frame.sp
                              ? register_value(walker, FG_RBX)
                              : slot(walker, frame.fp + (uint64_t)METHOD);
        uint64_t bytecode[] = {register_value(walker, FG_R13),
                               slot(walker, frame.fp + (uint64_t)BYTECODE_POINTER)};
        guess(walker,
              add_interpreted(walker, frame,
                              fg_hotspot_name_interpreted(walker->jvm, method, bytecode, true)));
    }
}

/* Adds the first frame, and lists the guesses at its caller. */
static void add_first(struct walker *walker, struct frame frame)
{
    if (fg_hotspot_is_in_interpreter(walker->cache, frame.pc)) {
        add_first_interpreted(walker, frame);
        return;
    }
    struct fg_hotspot_blob blob = fg_hotspot_blob_at(walker->cache, frame.pc);
    if (blob.kind == FG_BLOB_METHOD || blob.kind == FG_BLOB_NATIVE_METHOD) {
        if (add(walker, walker->walk->was_interrupted
                            ? fg_hotspot_name_compiled(walker->jvm, &blob, frame.pc, false)
                            : name_caller(walker, &blob, frame)))
            guess_in_method(walker, &blob, frame);
    } else if (add(walker, blob.label)) {
        guess_in_stub(walker, &blob, frame);
    }
}

/* The JVM's C code calls some stubs too, such as those that copy arrays. */
static bool leave_stub_to_native(struct walker *walker, struct frame frame)
{
    if (!walker->walk->was_interrupted || fg_hotspot_is_in_interpreter(walker->cache, frame.pc))
        return false;
    struct fg_hotspot_blob blob = fg_hotspot_blob_at(walker->cache, frame.pc);
    return blob.kind == FG_BLOB_STUB && !blob.frame_size &&
           (return_to_native(walker, caller_by_size(walker, frame, 8)) ||
            (frame.fp - frame.sp < MAX_STUB_FRAME_SIZE &&
             return_to_native(walker, caller_by_frame_pointer(walker, frame)))) &&
           add(walker, blob.label);
}

enum fg_step fg_hotspot_walk(struct fg_hotspot_code_cache *cache, struct fg_walk *walk)
{
    struct walker walker = {.cache = cache, .jvm = cache->jvm, .walk = walk};
    struct frame first = {register_value(&walker, FG_RIP), register_value(&walker, FG_RSP),
                          register_value(&walker, FG_RBP)};
    bool is_in_call_stub =
        first.pc + CALL_STUB_REACH - cache->call_stub_return < 2 * CALL_STUB_REACH;
    if ((is_in_call_stub && leave_call_stub(&walker, first)) ||
        leave_stub_to_native(&walker, first))
        return FG_STEP_TO_CALLER;
    size_t before = walk->frames->count;
    add_first(&walker, first);
    size_t after_first = walk->frames->count;
    unsigned defects = walk->defects;
    for (size_t i = 0; i < walker.guess_count; i++) {
        walker.has_left_copy = false;
        if (walk_to_native(&walker, walker.guesses[i]))
            return FG_STEP_TO_CALLER;
        if (walker.has_left_copy) {
            walk->defects |= FG_DEFECT_PAST_COPY;
            return FG_STEP_FAILED;
        }
        walk->frames->count = after_first;
        walk->defects = defects;
    }
    if (after_first == before)
        fg_vector_push(walk->frames, fg_runtime_frame(cache->jvm->instance, walk, 0));
    return FG_STEP_FAILED;
}
