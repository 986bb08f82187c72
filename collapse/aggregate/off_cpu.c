/* off_cpu.c: the part of the aggregator that weighs stacks by the time spent off the CPU. */
#include "collapse/aggregate/aggregator.h"

/* Beside running code, waits stand on frames of their own, which are coloured apart. */
static fg_stack_id waiting_twin(struct fg_aggregator *aggregator, fg_stack_id stack)
{
    struct fg_profile *profile = aggregator->profile;
    fg_vector_extend(&aggregator->waiting_twins, (size_t)stack + 1);
    fg_stack_id *twins = aggregator->waiting_twins.items;
    for (aggregator->path.count = 0; stack != FG_ROOT_STACK && !twins[stack];
         stack = fg_stacks_get(&profile->stacks, stack).parent)
        fg_vector_push(&aggregator->path, stack);
    fg_stack_id twin = twins[stack];
    while (aggregator->path.count) {
        stack = aggregator->path.items[--aggregator->path.count];
        struct fg_frame frame =
            fg_frames_get(&profile->frames, fg_stacks_get(&profile->stacks, stack).frame);
        frame.flags |= frame.kind == FG_KIND_THREAD ? 0 : FG_FRAME_WAITING;
        twin = twins[stack] =
            fg_stacks_child(&profile->stacks, twin, fg_frames_intern(&profile->frames, frame));
    }
    return twin;
}

static void count_wait(struct fg_aggregator *aggregator, struct fg_wait wait, uint64_t length)
{
    const struct fg_read_options *options = aggregator->options;
    struct fg_profile *profile = aggregator->profile;
    enum fg_wait_state state = wait.is_preempted ? FG_WAIT_PREEMPTED : FG_WAIT_BLOCKED;
    if (length < options->min_wait || (options->wait_state && options->wait_state != state) ||
        (wait.start == FG_NO_TIME ? options->window.given
                                  : !fg_window_clip(options->window, &wait.start, &length)))
        return;
    aggregator->wait_count++;
    aggregator->waits_without_frames += !wait.has_frames;
    fg_frame_id leaf = fg_frames_add(
        &profile->frames, wait.is_preempted ? FG_TEXT(FG_PREEMPTED) : FG_TEXT(FG_BLOCKED),
        FG_TEXT(""), FG_KIND_STATE, 0);
    fg_stack_id stack = fg_stacks_child(&profile->stacks, wait.stack, leaf);
    fg_aggregator_count(
        aggregator, options->measure == FG_MEASURE_WALL ? waiting_twin(aggregator, stack) : stack,
        wait.start, length);
}

static void count_ended_waits(struct fg_aggregator *aggregator, uint64_t now)
{
    for (struct fg_wait wait; fg_waits_take(&aggregator->waits, now, &wait);)
        count_wait(aggregator, wait, wait.end - wait.start);
}

static uint64_t see_switch(struct fg_aggregator *aggregator, const struct fg_sample *record)
{
    uint64_t time = fg_aggregator_see_time(aggregator, record);
    aggregator->switches++;
    aggregator->fields |= record->fields;
    if (record->fields & FG_HAS_CPU)
        fg_map_at(&aggregator->last_on_cpu, (uint32_t)record->cpu)->number = time;
    count_ended_waits(aggregator, time);
    return time;
}

/* Text need not have the records of exits, but the scheduler's caller gives them away. */
static bool is_last_switch(const struct fg_profile *profile, fg_stack_id stack)
{
    for (int depth = 0; depth < 3 && stack != FG_NO_STACK; depth++) {
        struct fg_stack row = fg_stacks_get(&profile->stacks, stack);
        if (fg_text_is(fg_frames_name(&profile->frames, row.frame), "do_task_dead"))
            return true;
        stack = row.parent;
    }
    return false;
}

/* The tracepoint tells of both threads, and so is enough by itself where every CPU was traced. */
static void add_switch_sample(struct fg_aggregator *aggregator, const struct fg_sample *sample,
                              fg_stack_id stack)
{
    struct fg_waits *waits = &aggregator->waits;
    bool is_alone = sample->fields & FG_HAS_SWITCH && sample->fields & FG_HAS_TIME &&
                    !aggregator->has_switch_records;
    int32_t tid = is_alone ? sample->previous_tid : sample->tid;
    bool is_last =
        is_last_switch(aggregator->profile, stack) || sample->prev_state == FG_STATE_DEAD;
    if (is_last && !is_alone)
        fg_waits_exit(waits, tid);
    fg_waits_prepare(waits, tid, stack);
    if (!is_alone)
        return;
    /* In a pid namespace the tracepoint has another tid than any record of the switch will. */
    if (tid != sample->tid && sample->fields & FG_HAS_TID)
        fg_waits_prepare(waits, sample->tid, stack);
    uint64_t time = see_switch(aggregator, sample);
    if (!is_last)
        fg_waits_begin(waits, tid, time, stack, sample->prev_state == FG_STATE_PREEMPTED);
    fg_waits_end(waits, sample->next_tid, time);
}

void fg_aggregator_add_wait_sample(struct fg_aggregator *aggregator, const struct fg_sample *sample,
                                   fg_stack_id stack, enum fg_use use)
{
    if (use == FG_USE_SWITCH) {
        add_switch_sample(aggregator, sample, stack);
        return;
    }
    /* Such a sample is written when its wait ends, which may have begun before any other's time. */
    uint64_t end = fg_aggregator_see_time(aggregator, sample);
    uint64_t start = end == FG_NO_TIME ? end : end - FG_MIN(sample->period, end);
    count_wait(aggregator, (struct fg_wait){start, end, stack, true}, sample->period);
}

void fg_aggregator_switch(struct fg_aggregator *aggregator, const struct fg_sample *thread,
                          bool out)
{
    bool has_whole_waits =
        aggregator->wait_event && !aggregator->switches && aggregator->wait_count;
    if (!aggregator->measures_waits || has_whole_waits ||
        ~thread->fields & (FG_HAS_TIME | FG_HAS_TID)) {
        fg_aggregator_see_time(aggregator, thread);
        return;
    }
    if (!aggregator->has_switch_records)
        fg_waits_cancel(&aggregator->waits);
    aggregator->has_switch_records = true;
    uint64_t time = see_switch(aggregator, thread);
    if (out)
        fg_waits_begin(&aggregator->waits, thread->tid, time,
                       fg_threads_stack(&aggregator->threads, aggregator->profile,
                                        aggregator->options, thread),
                       thread->prev_state == FG_STATE_PREEMPTED);
    else
        fg_waits_end(&aggregator->waits, thread->tid, time);
}

void fg_aggregator_lose(struct fg_aggregator *aggregator, const struct fg_sample *record)
{
    const union fg_value *since = record->fields & FG_HAS_CPU
                                      ? fg_map_find(&aggregator->last_on_cpu, (uint32_t)record->cpu)
                                      : NULL;
    fg_waits_lose(&aggregator->waits, since ? since->number : 0);
}

void fg_aggregator_end_waits(struct fg_aggregator *aggregator)
{
    /* Where the tracepoint misses switches back, a wait that seems open may be long over. */
    if (!aggregator->has_switch_records && aggregator->waits.unpaired > aggregator->switches / 20)
        fg_waits_lose(&aggregator->waits, UINT64_MAX);
    fg_waits_end_all(&aggregator->waits, aggregator->end - aggregator->start);
    count_ended_waits(aggregator, UINT64_MAX);
}
