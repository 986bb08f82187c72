#include "record/perf_events/deep_stacks.h"

#include "perf/callchain.h"
#include "record/perf_events/truncation.h"

enum {
    RECENT_SAMPLES = 8,
    MIN_AGREEING_READS = 4,
    MAX_DOUBT = 12,
    MAX_STACK_SIZE = 2 << 20,
    MAX_BYTES_HELD = 32 << 20,
    PAUSE = 5 * 1000 * 1000,
};

enum { BEFORE, AFTER };

struct memory {
    uint64_t start, time;
    struct fg_buffer bytes;
};

struct thread {
    uint64_t tops[RECENT_SAMPLES], samples; /* the stack pointers of its latest samples */
    uint64_t idle_until;                    /* since its memory could not be read */
    struct memory reads[2];
    bool does_read_agree; /* the latest, with the one before */
    /* Each time that its callers change unseen, twice as many reads must agree. */
    unsigned agreeing_reads, doubt;
};

static bool holds(const struct memory *memory, uint64_t address)
{
    return address - memory->start < memory->bytes.count;
}

static void drop(struct fg_deep_stacks *deep, struct memory *memory)
{
    deep->bytes_held -= memory->bytes.count;
    fg_buffer_free(&memory->bytes);
}

static void read_memory(struct fg_deep_stacks *deep, struct thread *thread,
                        const struct fg_event *sample, uint64_t top)
{
    struct memory *memory = &thread->reads[AFTER];
    drop(deep, memory);
    *memory = (struct memory){.start = top, .time = fg_now()};
    if (deep->bytes_held < MAX_BYTES_HELD && fg_memory_has_room(4 * (size_t)MAX_STACK_SIZE))
        fg_read_stack(&deep->mappings, sample->pid, sample->tid, top, MAX_STACK_SIZE,
                      &memory->bytes);
    deep->bytes_held += memory->bytes.count;
    if (!memory->bytes.count)
        thread->idle_until = sample->time + PAUSE;
}

static bool has_stayed_below(const struct thread *thread, uint64_t end)
{
    bool has_stayed = thread->samples >= RECENT_SAMPLES;
    for (size_t i = 0; i < RECENT_SAMPLES; i++)
        has_stayed &= thread->tops[i] < end;
    return has_stayed;
}

/* Unwinds the copy, which ends at `end`, joined to the memory beyond it. */
static struct fg_raw_stack unwind_with(struct fg_deep_stacks *deep, struct fg_pipeline *pipeline,
                                       struct fg_perf_record record, struct fg_event sample,
                                       const struct memory *memory, uint64_t end,
                                       struct fg_raw_frames *frames)
{
    size_t skipped = end - memory->start;
    deep->joined.count = 0;
    fg_buffer_add(&deep->joined, fg_text_between(record.stack.at, record.stack.end));
    fg_buffer_add_bytes(&deep->joined, memory->bytes.items + skipped,
                        memory->bytes.count - skipped);
    record.stack = fg_cursor_over(fg_buffer_text(&deep->joined), false);
    fg_callchain_resolve(pipeline, &record, &sample, frames);
    return sample.stack;
}

static bool starts_with(struct fg_raw_stack stack, const struct fg_raw_frame *frames, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (i == stack.count || stack.frames[i].address != frames[i].address)
            return false;
    }
    return true;
}

static void complete(struct fg_deep_stacks *deep, struct fg_pipeline *pipeline,
                     struct thread *thread, const struct fg_perf_record *record,
                     struct fg_event *sample, uint64_t end)
{
    struct fg_raw_stack stacks[2];
    for (size_t i = 0; i < 2; i++)
        stacks[i] =
            unwind_with(deep, pipeline, *record, *sample, &thread->reads[i], end, &deep->frames[i]);
    /* Frame pointers may have led past the copy already. The last frame marks the truncation. */
    if (!starts_with(stacks[AFTER], stacks[BEFORE].frames, stacks[BEFORE].count) ||
        !starts_with(stacks[AFTER], sample->stack.frames, sample->stack.count - 1)) {
        thread->doubt += thread->agreeing_reads && thread->doubt < MAX_DOUBT;
        thread->agreeing_reads = 0;
        thread->does_read_agree = false;
        return;
    }
    thread->does_read_agree = true;
    if (thread->agreeing_reads >= (unsigned)MIN_AGREEING_READS << thread->doubt &&
        !(stacks[AFTER].defects & FG_DEFECT_TRUNCATED)) {
        sample->stack = stacks[AFTER];
        deep->completed++;
    }
}

static bool goes_on_past_copy(struct fg_pipeline *pipeline, const struct fg_perf_record *record,
                              const struct fg_event *sample)
{
    if (!(sample->stack.defects & FG_DEFECT_TRUNCATED))
        return false;
    enum fg_truncation_cause cause = fg_truncation_cause_of(pipeline, record, sample);
    return cause == FG_CUT_BY_COPY || cause == FG_CUT_BY_HOLE || cause == FG_CUT_BY_COPY_IN_RUNTIME;
}

void fg_deep_stacks_take(struct fg_deep_stacks *deep, struct fg_pipeline *pipeline,
                         const struct fg_perf_record *record, struct fg_event *sample)
{
    const struct fg_arch *arch = pipeline->unwinder.arch;
    bool is_cut = goes_on_past_copy(pipeline, record, sample);
    uint64_t top;
    if ((!is_cut && !fg_map_find(&deep->threads, (uint32_t)sample->tid)) || sample->tid <= 0 ||
        !(record->fields & PERF_SAMPLE_STACK_USER) ||
        !fg_perf_record_register(record, arch->perf_numbers[arch->stack_pointer], &top))
        return;
    union fg_value *slot = fg_map_at(&deep->threads, (uint32_t)sample->tid);
    struct thread *thread = slot->pointer =
        slot->pointer ? slot->pointer : FG_NEW(struct thread, 1);
    const struct memory *reads = thread->reads;
    uint64_t end = top + fg_cursor_left(&record->stack);
    if (is_cut && sample->time >= thread->idle_until && !holds(&reads[AFTER], top))
        read_memory(deep, thread, sample, top);
    if (is_cut && !deep->keeps_to_copy && has_stayed_below(thread, end) &&
        holds(&reads[BEFORE], end) && holds(&reads[AFTER], end) &&
        reads[BEFORE].time <= sample->time)
        complete(deep, pipeline, thread, record, sample, end);
    thread->tops[thread->samples++ % RECENT_SAMPLES] = top;
}

void fg_deep_stacks_advance(struct fg_deep_stacks *deep)
{
    for (size_t i = 0; deep->bytes_held && i < deep->threads.entries.count; i++) {
        struct thread *thread = deep->threads.entries.items[i].value.pointer;
        if (!thread->reads[AFTER].bytes.count &&
            fg_now() < thread->reads[BEFORE].time + 4 * (uint64_t)PAUSE)
            continue;
        thread->agreeing_reads += thread->does_read_agree;
        thread->does_read_agree = false;
        drop(deep, &thread->reads[BEFORE]);
        thread->reads[BEFORE] = thread->reads[AFTER];
        thread->reads[AFTER] = (struct memory){0};
    }
}

void fg_deep_stacks_forget_thread(struct fg_deep_stacks *deep, int32_t tid)
{
    struct thread *thread = fg_map_remove(&deep->threads, (uint32_t)tid).pointer;
    for (size_t i = 0; thread && i < 2; i++)
        drop(deep, &thread->reads[i]);
    free(thread);
}

void fg_deep_stacks_free(struct fg_deep_stacks *deep)
{
    while (deep->threads.entries.count)
        fg_deep_stacks_forget_thread(deep, (int32_t)fg_vector_last(&deep->threads.entries).key);
    fg_map_free(&deep->threads);
    fg_buffer_free(&deep->joined);
    free(deep->frames[BEFORE].items);
    free(deep->frames[AFTER].items);
    free(deep->mappings.items);
}
