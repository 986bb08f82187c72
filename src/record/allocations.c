#include "record/allocations.h"

#include "unwind/arch.h"

struct fg_allocator_call {
    uint64_t top; /* the stack pointer at its entry, or 0 once it has returned */
    uint64_t ip, size, result;
    uint64_t old; /* the block that realloc frees if it succeeds, until that has been sent */
    int32_t pid;
    struct fg_addresses chain;
};

void fg_allocations_init(struct fg_allocations *allocations, const struct fg_plan *plan,
                         struct fg_outlet *outlet)
{
    *allocations = (struct fg_allocations){&plan->probes, outlet};
    struct perf_event_attr attr = plan->probes.events[FG_PROBE_ENTER]->attr;
    attr.type = PERF_TYPE_SOFTWARE;
    attr.config = FG_HEAP_EVENT_CONFIG;
    attr.sample_type = plan->probes.tracks_addresses ? PERF_SAMPLE_ADDR : 0;
    allocations->allocated = fg_outlet_event(
        outlet, plan->probes.tracks_addresses ? FG_LIVE_ALLOC_EVENT : FG_ALLOC_EVENT, &attr);
    if (plan->probes.tracks_addresses)
        allocations->freed = fg_outlet_event(outlet, FG_FREE_EVENT, &attr);
}

void fg_allocations_free(struct fg_allocations *allocations)
{
    for (size_t i = 0; i < allocations->calls.entries.count; i++) {
        struct fg_allocator_call *call = allocations->calls.entries.items[i].value.pointer;
        free(call->chain.items);
        free(call);
    }
    fg_map_free(&allocations->calls);
    free(allocations->resizing.items);
}

void fg_allocations_lose(struct fg_allocations *allocations)
{
    for (size_t i = 0; i < allocations->calls.entries.count; i++)
        ((struct fg_allocator_call *)allocations->calls.entries.items[i].value.pointer)->top = 0;
}

static uint64_t field(const struct fg_allocations *allocations, const struct fg_perf_record *sample,
                      const char *name)
{
    int64_t value = 0;
    fg_tracepoints_read(&allocations->outlet->consumer->tracepoints, sample, name, &value);
    return (uint64_t)value;
}

static void release(struct fg_allocations *allocations, struct fg_perf_record sample,
                    uint64_t address)
{
    sample.address = address;
    if (allocations->freed && address)
        fg_outlet_sample(allocations->outlet, allocations->freed, &sample,
                         &(struct fg_addresses){0});
}

/* A block that realloc has freed may be another thread's before realloc returns. */
static void note_reuse(struct fg_allocations *allocations, int32_t pid, uint64_t address)
{
    size_t kept = 0;
    for (size_t i = 0; i < allocations->resizing.count; i++) {
        struct fg_allocator_call *call = allocations->resizing.items[i];
        if (call->pid == pid && call->old == address)
            call->old = 0;
        if (call->top && call->old)
            allocations->resizing.items[kept++] = call;
    }
    allocations->resizing.count = kept;
}

static void enter(struct fg_allocations *allocations, struct fg_allocator_call *call,
                  const struct fg_perf_record *sample, const struct fg_addresses *chain)
{
    call->top = field(allocations, sample, "top");
    call->ip = sample->ip;
    call->size = field(allocations, sample, "count") * field(allocations, sample, "size");
    call->result = field(allocations, sample, "result");
    call->pid = sample->pid;
    if ((call->old = field(allocations, sample, "old")))
        fg_vector_push(&allocations->resizing, call);
    for (call->chain.count = 0; call->chain.count < chain->count;)
        fg_vector_push(&call->chain, chain->items[call->chain.count]);
}

/* Elsewhere than on the stack, the address can only be read now, a moment after it was stored. */
static uint64_t stored_address(struct fg_allocations *allocations,
                               const struct fg_allocator_call *call,
                               const struct fg_perf_record *sample)
{
    uint64_t address = 0;
    struct fg_stack_copy stack = {field(allocations, sample, "top"), sample->stack};
    if (allocations->freed && !fg_stack_read(&stack, call->result, &address))
        fg_read_memory(sample->pid, call->result, &address, sizeof address);
    /* No block has an odd address, so this one is never freed. */
    return address || !allocations->freed ? address : 2 * ++allocations->unplaced + 1;
}

static void leave(struct fg_allocations *allocations, struct fg_allocator_call *call,
                  struct fg_perf_record sample)
{
    bool is_stored = sample.event == allocations->probes->events[FG_PROBE_STORED];
    uint64_t value = field(allocations, &sample, "value");
    call->top = 0;
    if (value || !call->size)
        release(allocations, sample, call->old);
    if (is_stored ? value != 0 : value == 0)
        return;
    sample.address = is_stored ? stored_address(allocations, call, &sample) : value;
    note_reuse(allocations, sample.pid, sample.address);
    sample.ip = call->ip;
    sample.period = call->size;
    fg_outlet_sample(allocations->outlet, allocations->allocated, &sample, &call->chain);
}

/* Allocators call each other, as realloc does malloc, and only the outermost call counts. */
void fg_allocations_take(struct fg_allocations *allocations, const struct fg_perf_record *sample,
                         const struct fg_addresses *chain)
{
    const struct fg_perf_event *const *probes = allocations->probes->events;
    union fg_value *known = fg_map_at(&allocations->calls, (uint32_t)sample->tid);
    struct fg_allocator_call *call = known->pointer =
        known->pointer ? known->pointer : FG_NEW(struct fg_allocator_call, 1);
    uint64_t top = field(allocations, sample, "top");
    if (sample->event != probes[FG_PROBE_ENTER] && sample->event != probes[FG_PROBE_FREE]) {
        if (call->top && top >= call->top)
            leave(allocations, call, *sample);
    } else if (top > call->top) {
        if (sample->event == probes[FG_PROBE_ENTER])
            enter(allocations, call, sample, chain);
        else
            release(allocations, *sample, field(allocations, sample, "old"));
    }
}
