#include "record/perf_events/deep_stacks.h"

#include "perf/callchain.h"
#include "record/perf_events/truncation.h"

enum {
    RECENT_SAMPLES = 8,
    CHECKED_CALLERS = 4,
    MAX_STACK_SIZE = 2 << 20,
    MAX_BYTES_HELD = 16 << 20,
    PAUSE = 20 * 1000 * 1000,
};

struct thread {
    uint64_t tops[RECENT_SAMPLES], samples; /* the stack pointers of its latest samples */
    uint64_t idle_until;                    /* since reading its memory did not help */
    uint64_t memory_start;
    struct fg_buffer memory;
};

static struct fg_stack_copy memory_of(const struct thread *thread)
{
    return (struct fg_stack_copy){thread->memory_start,
                                  fg_cursor_over(fg_buffer_text(&thread->memory), false)};
}

static void drop_memory(struct fg_deep_stacks *deep, struct thread *thread)
{
    deep->bytes_held -= thread->memory.count;
    fg_buffer_free(&thread->memory);
}

/* Returns whether the thread's memory from `top` up is held. */
static bool read_memory(struct fg_deep_stacks *deep, struct thread *thread,
                        const struct fg_event *sample, uint64_t top)
{
    if (top - thread->memory_start < thread->memory.count)
        return true;
    drop_memory(deep, thread);
    if (deep->bytes_held < MAX_BYTES_HELD && fg_memory_has_room(4 * MAX_STACK_SIZE))
        fg_read_stack(&deep->mappings, sample->pid, sample->tid, top, MAX_STACK_SIZE,
                      &thread->memory);
    thread->memory_start = top;
    deep->bytes_held += thread->memory.count;
    if (!thread->memory.count)
        thread->idle_until = sample->time + PAUSE;
    return thread->memory.count;
}

static bool has_stayed_below(const struct thread *thread, uint64_t end)
{
    bool has_stayed = thread->samples >= RECENT_SAMPLES;
    for (size_t i = 0; i < RECENT_SAMPLES; i++)
        has_stayed &= thread->tops[i] < end;
    return has_stayed;
}

/* The inner half of the frames is expected to have changed. The last frame marks the truncation. */
static bool has_same_callers(const struct fg_raw_stack *stack, const struct fg_stack_copy *copy,
                             const struct fg_stack_copy *now, uint64_t address_mask)
{
    size_t user_frames = 0;
    for (size_t i = 0; i < stack->count; i++)
        user_frames += stack->frames[i].kind == FG_RAW_USER;
    size_t left = user_frames < 2 ? 0 : FG_MIN(CHECKED_CALLERS, FG_MAX(user_frames / 3, 1));
    const struct fg_raw_frame *frame = stack->frames + stack->count - 1;
    for (uint64_t at = fg_cursor_left(&copy->bytes) & ~UINT64_C(7); left && at;) {
        uint64_t then, later;
        at -= 8;
        if (!fg_stack_read(copy, copy->start + at, &then) ||
            (then & address_mask) != frame[-1].address + 1)
            continue;
        if (!fg_stack_read(now, copy->start + at, &later) || later != then)
            return false;
        frame--;
        left--;
    }
    return !left;
}

static void complete(struct fg_deep_stacks *deep, struct fg_pipeline *pipeline,
                     struct thread *thread, struct fg_perf_record record, struct fg_event *sample,
                     uint64_t top)
{
    struct fg_stack_copy copy = {top, record.stack}, now = memory_of(thread);
    uint64_t end = top + fg_cursor_left(&copy.bytes);
    if (deep->keeps_to_copy || !has_stayed_below(thread, end) ||
        !has_same_callers(&sample->stack, &copy, &now, pipeline->unwinder.arch->address_mask))
        return;
    fg_cursor_bytes(&now.bytes, end - now.start);
    deep->joined.count = 0;
    fg_buffer_add(&deep->joined, fg_text_between(copy.bytes.at, copy.bytes.end));
    fg_buffer_add(&deep->joined, fg_text_between(now.bytes.at, now.bytes.end));
    record.stack = fg_cursor_over(fg_buffer_text(&deep->joined), false);
    struct fg_event longer = *sample;
    fg_callchain_resolve(pipeline, &record, &longer, &deep->frames);
    if (!(longer.stack.defects & FG_DEFECT_TRUNCATED)) {
        sample->stack = longer.stack;
        deep->completed++;
    } else {
        thread->idle_until = sample->time + PAUSE;
    }
}

void fg_deep_stacks_take(struct fg_deep_stacks *deep, struct fg_pipeline *pipeline,
                         const struct fg_perf_record *record, struct fg_event *sample)
{
    const struct fg_arch *arch = pipeline->unwinder.arch;
    bool is_cut = sample->stack.defects & FG_DEFECT_TRUNCATED &&
                  fg_truncation_cause_of(pipeline, record, sample) == FG_CUT_BY_COPY;
    uint64_t top;
    if ((!is_cut && !fg_map_find(&deep->threads, (uint32_t)sample->tid)) || sample->tid <= 0 ||
        !(record->fields & PERF_SAMPLE_STACK_USER) ||
        !fg_perf_record_register(record, arch->perf_numbers[arch->stack_pointer], &top))
        return;
    union fg_value *slot = fg_map_at(&deep->threads, (uint32_t)sample->tid);
    struct thread *thread = slot->pointer =
        slot->pointer ? slot->pointer : FG_NEW(struct thread, 1);
    if (is_cut && sample->time >= thread->idle_until && read_memory(deep, thread, sample, top))
        complete(deep, pipeline, thread, *record, sample, top);
    thread->tops[thread->samples++ % RECENT_SAMPLES] = top;
}

void fg_deep_stacks_expire(struct fg_deep_stacks *deep)
{
    for (size_t i = 0; deep->bytes_held && i < deep->threads.entries.count; i++)
        drop_memory(deep, deep->threads.entries.items[i].value.pointer);
}

void fg_deep_stacks_forget_thread(struct fg_deep_stacks *deep, int32_t tid)
{
    struct thread *thread = fg_map_remove(&deep->threads, (uint32_t)tid).pointer;
    if (thread)
        drop_memory(deep, thread);
    free(thread);
}

void fg_deep_stacks_free(struct fg_deep_stacks *deep)
{
    while (deep->threads.entries.count)
        fg_deep_stacks_forget_thread(deep, (int32_t)fg_vector_last(&deep->threads.entries).key);
    fg_map_free(&deep->threads);
    fg_buffer_free(&deep->joined);
    free(deep->frames.items);
    free(deep->mappings.items);
}
