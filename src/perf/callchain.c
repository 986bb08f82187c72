#include "perf/callchain.h"

#include "perf/coder.h"

/* In a chain that fgraph saved, these stand for frames that have no address. No code can be there.
 */
#define TRUNCATED_MARKER ((uint64_t)INT64_MAX)
#define UNSAMPLED_MARKER (TRUNCATED_MARKER - 1)
#define RUNTIME_BASE (UINT64_C(0x7f) << 56) /* plus the frame's offset */

enum {
    DEFAULT_DEPTH_LIMIT = 127,
    DEFAULT_LBR_DEPTH = 32,
    BRANCH_SIZE = 24,
    MAX_FIXED_FIELDS_SIZE = 128
};

struct resolver {
    struct fg_pipeline *pipeline;
    const struct fg_perf_record *record;
    struct fg_process *process;
    struct fg_raw_frames *frames;
    unsigned defects;
};

static bool is_context_marker(uint64_t word)
{
    return word >= (uint64_t)PERF_CONTEXT_MAX;
}

static enum fg_raw_kind kind_of_marker(uint64_t marker)
{
    return marker == (uint64_t)PERF_CONTEXT_USER     ? FG_RAW_USER
           : marker == (uint64_t)PERF_CONTEXT_KERNEL ? FG_RAW_KERNEL
                                                     : FG_RAW_GUEST;
}

static enum fg_raw_kind kind_of_cpu_mode(const struct fg_perf_record *record)
{
    unsigned mode = record->misc & PERF_RECORD_MISC_CPUMODE_MASK;
    return mode == PERF_RECORD_MISC_USER     ? FG_RAW_USER
           : mode == PERF_RECORD_MISC_KERNEL ? FG_RAW_KERNEL
                                             : FG_RAW_GUEST;
}

static inline struct fg_raw_frame locate(const struct resolver *resolver, enum fg_raw_kind kind,
                                         uint64_t address)
{
    if (kind == FG_RAW_USER)
        return fg_process_locate(resolver->process, address);
    if (kind == FG_RAW_KERNEL)
        return fg_kernel_locate(&resolver->pipeline->processes, address);
    return (struct fg_raw_frame){.kind = kind, .address = address, .offset = address};
}

/* Returns false for a word that is an address. */
static bool decode_marker(const struct resolver *resolver, uint64_t word,
                          struct fg_raw_frame *frame)
{
    struct fg_dsos *dsos = &resolver->pipeline->dsos;
    if (word == TRUNCATED_MARKER || word == UNSAMPLED_MARKER)
        *frame = (struct fg_raw_frame){.kind = word == TRUNCATED_MARKER ? FG_RAW_TRUNCATED
                                                                        : FG_RAW_UNSAMPLED};
    else if (word - RUNTIME_BASE <= UINT32_MAX && dsos->is_own && !dsos->is_live)
        *frame = fg_runtime_raw_frame(dsos, word - RUNTIME_BASE);
    else
        return false;
    return true;
}

/* The first address of each context is where the thread was. The others are return addresses, and
 * are looked up one byte earlier, within the call. */
static void add_chain(struct resolver *resolver, struct fg_cursor chain, enum fg_raw_kind kind)
{
    struct fg_raw_frames *frames = resolver->frames;
    fg_vector_reserve(frames, frames->count + fg_cursor_left(&chain) / 8 + 1);
    struct fg_raw_frame *next = frames->items + frames->count;
    for (uint64_t adjustment = 0; fg_cursor_left(&chain) >= 8;) {
        uint64_t word = fg_cursor_u64(&chain);
        if (is_context_marker(word)) {
            kind = kind_of_marker(word);
            adjustment = 0;
            continue;
        }
        if (!decode_marker(resolver, word, next))
            *next = locate(resolver, kind, word ? word - adjustment : 0);
        next++;
        adjustment = 1;
    }
    frames->count = (size_t)(next - frames->items);
}

/* Cuts the user part off the chain and returns it, without its marker. A chain that starts without
 * a marker starts in the sample's own CPU mode. */
static struct fg_cursor split_user_part(struct fg_cursor *chain, enum fg_raw_kind first_kind)
{
    struct fg_cursor rest = *chain;
    if (first_kind == FG_RAW_USER && !is_context_marker(fg_cursor_u64(&rest))) {
        rest = *chain;
        chain->end = chain->at;
        return rest;
    }
    for (rest = *chain; fg_cursor_left(&rest) >= 8;) {
        uint64_t word = fg_cursor_u64(&rest);
        if (word == (uint64_t)PERF_CONTEXT_USER || word == FG_CONTEXT_USER_DEFERRED) {
            chain->end = rest.at - 8;
            break;
        }
    }
    return rest;
}

static bool is_marked_truncated(const struct fg_raw_frames *frames)
{
    return frames->count && fg_vector_last(frames).kind == FG_RAW_TRUNCATED;
}

static void mark_truncated(struct fg_raw_frames *frames)
{
    if (!is_marked_truncated(frames))
        fg_vector_push(frames, (struct fg_raw_frame){.kind = FG_RAW_TRUNCATED});
}

/* The LBR call stack lists where each call came from, and where it went. The sampled address is a
 * better leaf than the start of its function. */
static void add_branches(struct resolver *resolver, struct fg_cursor user_part)
{
    bool has_leaf = fg_cursor_left(&user_part);
    if (has_leaf)
        fg_vector_push(resolver->frames, locate(resolver, FG_RAW_USER, fg_cursor_u64(&user_part)));
    for (struct fg_cursor branches = resolver->record->branches; fg_cursor_left(&branches);) {
        uint64_t from = fg_cursor_u64(&branches), to = fg_cursor_u64(&branches);
        fg_cursor_u64(&branches); /* its flags */
        if (!has_leaf)
            fg_vector_push(resolver->frames, locate(resolver, FG_RAW_USER, to));
        fg_vector_push(resolver->frames, locate(resolver, FG_RAW_USER, from));
        has_leaf = true;
    }
    uint32_t depth = resolver->record->evsel->lbr_depth;
    if (fg_cursor_left(&resolver->record->branches) / BRANCH_SIZE >=
        (depth ? depth : DEFAULT_LBR_DEPTH))
        mark_truncated(resolver->frames);
}

static bool read_thread_state(struct fg_thread_state *state, const struct fg_arch *arch,
                              const struct fg_perf_record *record)
{
    if (!arch || record->register_abi != PERF_SAMPLE_REGS_ABI_64)
        return false;
    state->tid = record->tid;
    state->time = record->time;
    state->registers.known = 0;
    for (unsigned number = 0; number < arch->register_count; number++) {
        uint64_t value;
        if (fg_perf_record_register(record, arch->perf_numbers[number], &value))
            fg_registers_set(&state->registers, number, value);
    }
    state->stack.bytes = record->stack;
    uint64_t counter;
    return fg_registers_get(&state->registers, arch->stack_pointer, &state->stack.start) &&
           fg_registers_get(&state->registers, arch->program_counter, &counter);
}

static bool unwind(struct resolver *resolver, struct fg_cursor user_part)
{
    struct fg_unwinder *unwinder = &resolver->pipeline->unwinder;
    struct fg_thread_state state;
    if (!read_thread_state(&state, unwinder->arch, resolver->record)) {
        resolver->defects |= FG_DEFECT_NOT_UNWOUND;
        return false;
    }
    state.frame_pointer_chain = user_part;
    /* In the middle of an exec, the user registers are still those of the old program. */
    uint64_t counter = state.registers.values[unwinder->arch->program_counter];
    if (!resolver->frames->count || locate(resolver, FG_RAW_USER, counter).dso)
        resolver->defects |=
            fg_process_unwind(resolver->process, unwinder, &state, resolver->frames);
    return true;
}

/* On Arm a leaf need not have a frame record, and then only the link register has its caller. */
static void insert_leaf_caller(struct resolver *resolver, size_t leaf)
{
    struct fg_unwinder *unwinder = &resolver->pipeline->unwinder;
    const struct fg_arch *arch = unwinder->arch;
    struct fg_raw_frames *frames = resolver->frames;
    uint64_t caller;
    if (!arch || !arch->has_link_register || !frames->items[leaf].dso ||
        !fg_perf_record_register(resolver->record, arch->perf_numbers[arch->return_address],
                                 &caller) ||
        !fg_cfi_is_leaf(fg_unwinder_row(unwinder, &frames->items[leaf], false, 0), arch))
        return;
    fg_vector_extend(frames, frames->count + 1);
    memmove(frames->items + leaf + 2, frames->items + leaf + 1,
            (frames->count - leaf - 2) * sizeof *frames->items);
    frames->items[leaf + 1] = locate(resolver, FG_RAW_USER, (caller & arch->address_mask) - 1);
}

static void add_frame_pointer_chain(struct resolver *resolver, struct fg_cursor user_part)
{
    const struct perf_event_attr *attr = &resolver->record->evsel->attr;
    struct fg_raw_frames *frames = resolver->frames;
    size_t leaf = frames->count;
    add_chain(resolver, user_part, FG_RAW_USER);
    size_t depth = frames->count - is_marked_truncated(frames);
    bool has_user_part = frames->count > leaf;
    if (depth == (attr->sample_max_stack ? attr->sample_max_stack : DEFAULT_DEPTH_LIMIT)) {
        resolver->defects |= FG_DEFECT_DEPTH_LIMIT;
        mark_truncated(frames);
    }
    if (!has_user_part)
        return;
    insert_leaf_caller(resolver, leaf);
    /* In code without frame pointers the kernel's walk ends at once, or leaves the mapped code. */
    if (!is_marked_truncated(frames) && (frames->count == leaf + 1 || !frames->items[leaf + 1].dso))
        resolver->defects |= FG_DEFECT_NO_CALLERS;
}

static void add_user_part(struct resolver *resolver, struct fg_cursor user_part)
{
    const struct fg_perf_record *record = resolver->record;
    const struct perf_event_attr *attr = &record->evsel->attr;
    bool has_copy = attr->sample_type & PERF_SAMPLE_STACK_USER && record->register_abi;
    if (attr->branch_sample_type & PERF_SAMPLE_BRANCH_CALL_STACK &&
        fg_cursor_left(&record->branches))
        add_branches(resolver, user_part);
    else if (!has_copy || !unwind(resolver, user_part))
        add_frame_pointer_chain(resolver, user_part);
}

void fg_callchain_resolve(struct fg_pipeline *pipeline, const struct fg_perf_record *record,
                          struct fg_event *event, struct fg_raw_frames *storage)
{
    struct resolver resolver = {
        .pipeline = pipeline, .record = record, .process = event->process, .frames = storage};
    enum fg_raw_kind kind = kind_of_cpu_mode(record);
    struct fg_cursor chain = record->chain, user_part = split_user_part(&chain, kind);
    storage->count = 0;
    add_chain(&resolver, chain, kind);
    uint64_t cookie;
    if (fg_callchain_is_deferred(record, &cookie)) {
        resolver.defects = FG_DEFECT_NO_USER_PART;
    } else {
        add_user_part(&resolver, user_part);
        if (!storage->count && record->fields & PERF_SAMPLE_IP)
            fg_vector_push(storage, locate(&resolver, kind, record->ip));
    }
    event->stack = fg_raw_stack_of(storage, resolver.defects);
    /* The depth limit has its own warning and remedy. */
    if (resolver.defects & FG_DEFECT_DEPTH_LIMIT)
        event->stack.defects &= ~(unsigned)FG_DEFECT_TRUNCATED;
}

bool fg_callchain_is_deferred(const struct fg_perf_record *record, uint64_t *cookie)
{
    struct fg_cursor end = record->chain;
    fg_cursor_bytes(&end, fg_cursor_left(&end) - 16);
    bool is_deferred = fg_cursor_u64(&end) == FG_CONTEXT_USER_DEFERRED;
    *cookie = fg_cursor_u64(&end);
    return is_deferred;
}

void fg_callchain_complete(struct fg_pipeline *pipeline, struct fg_cursor addresses,
                           struct fg_event *event, struct fg_raw_frames *storage)
{
    struct resolver resolver = {.pipeline = pipeline, .process = event->process, .frames = storage};
    add_chain(&resolver, addresses, FG_RAW_USER);
    event->stack = fg_raw_stack_of(storage, resolver.defects);
}

void fg_callchain_encode(const struct fg_raw_stack *stack, struct fg_perf_record *record,
                         struct fg_buffer *storage)
{
    static const struct {
        uint64_t marker;
        uint16_t cpu_mode;
    } contexts[] = {
        [FG_RAW_USER] = {PERF_CONTEXT_USER, PERF_RECORD_MISC_USER},
        [FG_RAW_KERNEL] = {PERF_CONTEXT_KERNEL, PERF_RECORD_MISC_KERNEL},
        [FG_RAW_GUEST] = {PERF_CONTEXT_HV, PERF_RECORD_MISC_HYPERVISOR},
    };
    size_t start = storage->count;
    size_t room =
        start + FG_RECORD_SIZE_LIMIT - MAX_FIXED_FIELDS_SIZE - fg_cursor_left(&record->raw);
    record->misc = PERF_RECORD_MISC_USER;
    enum fg_raw_kind context = FG_RAW_USER;
    for (size_t i = 0; i < stack->count; i++) {
        const struct fg_raw_frame *frame = &stack->frames[i];
        if (frame->kind >= FG_RAW_TRUNCATED || storage->count >= room) {
            fg_put_u64(storage,
                       frame->kind == FG_RAW_UNSAMPLED ? UNSAMPLED_MARKER : TRUNCATED_MARKER);
            break;
        }
        bool is_runtime = frame->kind == FG_RAW_RUNTIME;
        enum fg_raw_kind kind = is_runtime ? FG_RAW_USER : frame->kind;
        bool is_first = !i || kind != context;
        context = kind;
        if (is_first)
            fg_put_u64(storage, (uint64_t)contexts[kind].marker);
        uint64_t word = is_runtime ? RUNTIME_BASE + frame->offset : frame->address + !is_first;
        fg_put_u64(storage, word);
        if (!i) {
            record->ip = word;
            record->misc = contexts[kind].cpu_mode;
        }
    }
    record->chain = fg_cursor_over(fg_buffer_text(storage), false);
    fg_cursor_bytes(&record->chain, start);
}
