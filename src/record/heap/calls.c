#include "record/heap/calls.h"

#include "base/proc.h"
#include "record/blocks.h"

struct fg_allocator_call {
    int32_t pid;
    uint64_t top; /* the stack pointer at its entry, or 0 once it has returned */
    uint64_t size;
    uint64_t result; /* where posix_memalign stores the address */
    uint64_t old;    /* the block that realloc frees if it succeeds, or 0 */
    struct fg_raw_frames frames;
    unsigned defects;
};

static uint64_t field(const struct fg_event *sample, const char *name)
{
    int64_t value = 0;
    fg_payload_read(&sample->payload, name, &value);
    return (uint64_t)value;
}

/* Returns an event of the probe's thread and time. */
static struct fg_event event_at(const struct fg_event *probe)
{
    return (struct fg_event){
        .fields = probe->fields | FG_HAS_CHAIN,
        .comm = probe->comm,
        .pid = probe->pid,
        .tid = probe->tid,
        .cpu = probe->cpu,
        .time = probe->time,
        .process = probe->process,
    };
}

static void deliver_free(struct fg_allocator_calls *calls, const struct fg_event *probe,
                         uint64_t address)
{
    if (!calls->tracks_frees || !address)
        return;
    struct fg_event event = event_at(probe);
    fg_event_set_free(&event, address, 0);
    fg_pipeline_deliver(calls->pipeline, &event);
}

/* A block that realloc has freed may be given to another thread before realloc returns, and must
 * then not be freed at that return. This also drops the calls that have returned from the list. */
static void note_reuse(struct fg_allocator_calls *calls, int32_t pid, uint64_t address)
{
    size_t kept = 0;
    for (size_t i = 0; i < calls->resizing.count; i++) {
        struct fg_allocator_call *call = calls->resizing.items[i];
        if (call->pid == pid && call->old == address)
            call->old = 0;
        if (call->top && call->old)
            calls->resizing.items[kept++] = call;
    }
    calls->resizing.count = kept;
}

static void enter(struct fg_allocator_calls *calls, const struct fg_event *sample)
{
    union fg_value *slot = fg_map_at(&calls->by_tid, (uint32_t)sample->tid);
    if (!slot->pointer)
        slot->pointer = FG_NEW(struct fg_allocator_call, 1);
    struct fg_allocator_call *call = slot->pointer;
    call->pid = sample->pid;
    call->top = field(sample, "top");
    call->size = field(sample, "count") * field(sample, "size");
    call->result = field(sample, "result");
    if ((call->old = field(sample, "old")))
        fg_vector_push(&calls->resizing, call);
    call->defects = sample->stack.defects;
    call->frames.count = 0;
    for (size_t i = 0; i < sample->stack.count; i++)
        fg_vector_push(&call->frames, sample->stack.frames[i]);
}

/* If the address was not stored on the stack, it can only be read now, a little after the call. */
static uint64_t stored_address(struct fg_allocator_calls *calls,
                               const struct fg_allocator_call *call, const struct fg_event *sample,
                               struct fg_cursor bytes)
{
    if (!calls->tracks_frees)
        return 0;
    uint64_t address = 0;
    struct fg_stack_copy stack = {.start = field(sample, "top"), .bytes = bytes};
    if (!fg_stack_read(&stack, call->result, &address))
        fg_proc_read_memory(sample->pid, call->result, &address, sizeof address);
    /* No real block has an odd address, so this one is never freed. */
    return address ? address : 2 * ++calls->without_address + 1;
}

static void leave(struct fg_allocator_calls *calls, struct fg_allocator_call *call, bool is_stored,
                  const struct fg_event *sample, struct fg_cursor stack)
{
    uint64_t value = field(sample, "value");
    call->top = 0;
    if (value || !call->size)
        deliver_free(calls, sample, call->old);
    if (is_stored ? value != 0 : value == 0)
        return;
    uint64_t address = is_stored ? stored_address(calls, call, sample, stack) : value;
    note_reuse(calls, sample->pid, address);
    struct fg_event block = event_at(sample);
    fg_event_set_block(&block, calls->tracks_frees, address, call->size, 1);
    block.stack = fg_raw_stack_of(&call->frames, call->defects);
    fg_pipeline_deliver(calls->pipeline, &block);
}

static struct fg_allocator_call *call_of(const struct fg_allocator_calls *calls, int32_t tid)
{
    const union fg_value *slot = fg_map_find(&calls->by_tid, (uint32_t)tid);
    return slot ? slot->pointer : NULL;
}

/* Allocators call each other, as realloc does malloc. An inner call is lower on the stack. */
bool fg_allocator_calls_is_outermost(const struct fg_allocator_calls *calls,
                                     const struct fg_event *entry)
{
    const struct fg_allocator_call *call = call_of(calls, entry->tid);
    return !call || field(entry, "top") > call->top;
}

void fg_allocator_calls_take_probe(struct fg_allocator_calls *calls, enum fg_probe_kind kind,
                                   const struct fg_event *sample, struct fg_cursor stack)
{
    if (kind == FG_PROBE_RETURN || kind == FG_PROBE_STORED) {
        struct fg_allocator_call *call = call_of(calls, sample->tid);
        if (call && call->top && field(sample, "top") >= call->top)
            leave(calls, call, kind == FG_PROBE_STORED, sample, stack);
    } else if (fg_allocator_calls_is_outermost(calls, sample)) {
        if (kind == FG_PROBE_ENTER)
            enter(calls, sample);
        else
            deliver_free(calls, sample, field(sample, "old"));
    }
}

static void free_call(struct fg_allocator_call *call)
{
    free(call->frames.items);
    free(call);
}

static void forget_thread(struct fg_allocator_calls *calls, int32_t tid)
{
    struct fg_allocator_call *call = fg_map_remove(&calls->by_tid, (uint32_t)tid).pointer;
    if (!call)
        return;
    call->top = 0;
    note_reuse(calls, call->pid, 0);
    free_call(call);
}

/* Lost records may have ended any call in progress. */
void fg_allocator_calls_take_event(struct fg_allocator_calls *calls, const struct fg_event *event)
{
    if (event->kind == FG_EVENT_EXIT || event->kind == FG_EVENT_EXEC ||
        event->kind == FG_EVENT_FORK)
        forget_thread(calls, event->tid);
    for (size_t i = 0; event->kind == FG_EVENT_LOST && i < calls->by_tid.entries.count; i++)
        ((struct fg_allocator_call *)calls->by_tid.entries.items[i].value.pointer)->top = 0;
}

void fg_allocator_calls_free(struct fg_allocator_calls *calls)
{
    for (size_t i = 0; i < calls->by_tid.entries.count; i++)
        free_call(calls->by_tid.entries.items[i].value.pointer);
    fg_map_free(&calls->by_tid);
    free(calls->resizing.items);
}
