#include "collapse/aggregate/off_cpu.h"

#include "collapse/aggregate/threads.h"

void fg_off_cpu_free(struct fg_off_cpu *off_cpu)
{
    fg_waits_free(&off_cpu->waits);
    fg_map_free(&off_cpu->last_switch);
    fg_map_free(&off_cpu->wakers);
    free(off_cpu->waiting_stacks.items);
    free(off_cpu->path.items);
}

/* With --wall, waits get frames of their own, which are coloured apart from running code. */
static fg_stack_id as_waiting(struct fg_off_cpu *off_cpu, struct fg_profile *profile,
                              fg_stack_id stack)
{
    fg_vector_extend(&off_cpu->waiting_stacks, (size_t)stack + 1);
    fg_stack_id *copies = off_cpu->waiting_stacks.items;
    for (off_cpu->path.count = 0; stack != FG_ROOT_STACK && !copies[stack];
         stack = fg_stacks_get(&profile->stacks, stack).parent)
        fg_vector_push(&off_cpu->path, stack);
    fg_stack_id copy = copies[stack];
    while (off_cpu->path.count) {
        stack = off_cpu->path.items[--off_cpu->path.count];
        struct fg_frame frame =
            fg_frames_get(&profile->frames, fg_stacks_get(&profile->stacks, stack).frame);
        frame.flags |= frame.kind == FG_KIND_THREAD ? 0 : FG_FRAME_WAITING;
        copy = copies[stack] =
            fg_stacks_child(&profile->stacks, copy, fg_frames_intern(&profile->frames, frame));
    }
    return copy;
}

static bool is_wanted(const struct fg_read_options *options, enum fg_prev_state state,
                      uint64_t length)
{
    enum fg_wait_state kind = state == FG_STATE_BLOCKED ? FG_WAIT_BLOCKED : FG_WAIT_PREEMPTED;
    return length >= options->min_wait && (!options->wait_state || options->wait_state == kind);
}

/* Ends the stack with the thread's state. */
static fg_stack_id finish_stack(struct fg_off_cpu *off_cpu, const struct fg_sums *sums,
                                fg_stack_id stack, enum fg_prev_state state)
{
    struct fg_profile *profile = sums->profile;
    const char *name = state == FG_STATE_WOKEN       ? FG_RUNNABLE
                       : state == FG_STATE_PREEMPTED ? FG_PREEMPTED
                                                     : FG_BLOCKED;
    stack = fg_stacks_child(
        &profile->stacks, stack,
        fg_frames_add(&profile->frames, fg_text_of(name), FG_TEXT(""), FG_KIND_STATE, 0));
    return sums->options->measure == FG_MEASURE_WALL ? as_waiting(off_cpu, profile, stack) : stack;
}

static void count_wait(struct fg_off_cpu *off_cpu, struct fg_sums *sums, struct fg_wait wait,
                       uint64_t length, uint64_t count)
{
    const struct fg_read_options *options = sums->options;
    enum fg_prev_state state = wait.is_preempted ? FG_STATE_PREEMPTED : FG_STATE_BLOCKED;
    if (!is_wanted(options, state, length) ||
        (wait.start == FG_NO_TIME ? options->window.given
                                  : !fg_window_clip(options->window, &wait.start, &length)))
        return;
    off_cpu->wait_count += count;
    off_cpu->waits_without_frames += wait.has_frames ? 0 : count;
    fg_sums_add(sums, finish_stack(off_cpu, sums, wait.stack, state), wait.tid, wait.start, length,
                count);
}

static void count_ended_waits(struct fg_off_cpu *off_cpu, struct fg_sums *sums, uint64_t now,
                              const fg_stack_id *stacks)
{
    for (struct fg_wait wait; fg_waits_take(&off_cpu->waits, now, &wait);) {
        wait.stack = stacks ? stacks[wait.stack] : wait.stack;
        count_wait(off_cpu, sums, wait, wait.end - wait.start, 1);
    }
}

/* Returns the switch's time from the start. */
static uint64_t see_switch(struct fg_off_cpu *off_cpu, struct fg_sums *sums,
                           const struct fg_event *event)
{
    uint64_t time = fg_sums_see_event(sums, event);
    off_cpu->switches++;
    if (event->fields & FG_HAS_CPU)
        fg_map_at(&off_cpu->last_switch, (uint32_t)event->cpu)->number = time;
    count_ended_waits(off_cpu, sums, time, NULL);
    return time;
}

/* sched:sched_switch names both threads, so where every CPU was traced it needs no other events. */
void fg_off_cpu_add_switch_sample(struct fg_off_cpu *off_cpu, struct fg_sums *sums,
                                  const struct fg_event *sample, fg_stack_id stack, bool is_exiting)
{
    struct fg_waits *waits = &off_cpu->waits;
    if (~sample->fields & (FG_HAS_SWITCH | FG_HAS_TIME) || off_cpu->has_switch_events) {
        if (is_exiting)
            fg_waits_exit(waits, sample->tid);
        fg_waits_prepare(waits, sample->tid, stack);
        return;
    }
    fg_waits_prepare(waits, sample->prev_tid, stack);
    /* In a pid namespace the tracepoint's tid differs from the one that switch events will have. */
    if (sample->prev_tid != sample->tid && sample->fields & FG_HAS_TID)
        fg_waits_prepare(waits, sample->tid, stack);
    uint64_t time = see_switch(off_cpu, sums, sample);
    if (!is_exiting)
        fg_waits_begin(waits, sample->prev_tid, time, stack,
                       sample->prev_state == FG_STATE_PREEMPTED);
    fg_waits_end(waits, sample->next_tid, time);
}

/* The wait may have begun before the first event, and is then drawn from the start. */
void fg_off_cpu_add_wait(struct fg_off_cpu *off_cpu, struct fg_sums *sums,
                         const struct fg_event *sample, fg_stack_id stack)
{
    uint64_t end = fg_sums_see_event(sums, sample);
    struct fg_wait wait = {.start = end == FG_NO_TIME ? end : end - FG_MIN(sample->weight, end),
                           .end = end,
                           .stack = stack,
                           .tid = sample->tid,
                           .has_frames = true,
                           .is_preempted = sample->prev_state == FG_STATE_PREEMPTED};
    count_wait(off_cpu, sums, wait, sample->weight, sample->count);
}

fg_stack_id fg_waker_stack(struct fg_profile *profile, const struct fg_event *wakeup)
{
    struct fg_buffer name = {0};
    fg_spell_thread(&name, wakeup->traits & FG_IS_INTERRUPT ? FG_TEXT(FG_INTERRUPT) : wakeup->comm);
    fg_frame_id frame =
        fg_frames_add(&profile->frames, fg_buffer_text(&name), FG_TEXT(""), FG_KIND_THREAD, 0);
    fg_buffer_free(&name);
    return fg_stacks_child(&profile->stacks, FG_ROOT_STACK, frame);
}

void fg_off_cpu_add_waker(struct fg_off_cpu *off_cpu, const struct fg_event *wakeup,
                          fg_stack_id stack)
{
    fg_map_at(&off_cpu->wakers, (uint32_t)wakeup->peer_tid)->number = stack;
}

/* The waker's stack goes on top, from its leaf to its thread. */
static fg_stack_id add_waker(struct fg_profile *profile, fg_stack_id stack, fg_stack_id waker)
{
    while (waker != FG_ROOT_STACK) {
        struct fg_stack row = fg_stacks_get(&profile->stacks, waker);
        struct fg_frame frame = fg_frames_get(&profile->frames, row.frame);
        frame.kind = FG_KIND_WAKER;
        frame.flags |= FG_FRAME_MARKED;
        stack = fg_stacks_child(&profile->stacks, stack, fg_frames_intern(&profile->frames, frame));
        waker = row.parent;
    }
    return stack;
}

/* In a rotated file, `early` is the part of a wait that belongs to the files before. */
static bool clip(const struct fg_sums *sums, uint64_t early, uint64_t *start, uint64_t *length)
{
    *length -= FG_MIN(early, *length);
    return (!early || *length) && fg_window_clip(sums->options->window, start, length);
}

void fg_off_cpu_add_span(struct fg_off_cpu *off_cpu, struct fg_sums *sums, struct fg_calls *calls,
                         const struct fg_event *sample, fg_stack_id stack)
{
    uint64_t end = fg_sums_see_event(sums, sample), start = end - FG_MIN(sample->span.age, end);
    uint64_t length = sample->span.length, count = sample->count;
    fg_stack_id waker = (fg_stack_id)fg_map_remove(&off_cpu->wakers, (uint32_t)sample->tid).number;
    bool is_in_call = fg_is_within_call(sums->options, sample);
    off_cpu->switches++;
    if (!is_wanted(sums->options, sample->prev_state, length) ||
        (!is_in_call && !clip(sums, sample->span.age - (end - start), &start, &length)))
        return;
    off_cpu->wait_count += count;
    off_cpu->waits_without_frames += sample->stack.count ? 0 : count;
    if (sample->prev_state == FG_STATE_BLOCKED)
        stack = add_waker(sums->profile, stack, waker);
    stack = finish_stack(off_cpu, sums, stack, sample->prev_state);
    if (is_in_call)
        fg_calls_hold(calls, sample, stack, length * count);
    else
        fg_sums_add(sums, stack, sample->tid, start, length * count, count);
}

void fg_off_cpu_switch(struct fg_off_cpu *off_cpu, struct fg_sums *sums,
                       const struct fg_event *event, fg_stack_id thread)
{
    /* From the first switch event on, those replace the tracepoint's own pairing. */
    if (!off_cpu->has_switch_events)
        fg_waits_cancel(&off_cpu->waits);
    off_cpu->has_switch_events = true;
    uint64_t time = see_switch(off_cpu, sums, event);
    if (event->kind == FG_EVENT_SWITCH_OUT)
        fg_waits_begin(&off_cpu->waits, event->tid, time, thread,
                       event->prev_state == FG_STATE_PREEMPTED);
    else
        fg_waits_end(&off_cpu->waits, event->tid, time);
}

void fg_off_cpu_take(struct fg_off_cpu *off_cpu, const struct fg_event *event)
{
    const union fg_value *since;
    switch (event->kind) {
    case FG_EVENT_EXEC: /* The thread that calls exec takes the leader's tid. */
    case FG_EVENT_FORK:
    case FG_EVENT_REAP:
        fg_waits_forget(&off_cpu->waits, event->tid);
        break;
    case FG_EVENT_EXIT:
        fg_waits_exit(&off_cpu->waits, event->tid);
        break;
    case FG_EVENT_LOST:
        since = event->fields & FG_HAS_CPU
                    ? fg_map_find(&off_cpu->last_switch, (uint32_t)event->cpu)
                    : NULL;
        fg_waits_lose(&off_cpu->waits, since ? since->number : 0);
        break;
    default:
        break;
    }
}

void fg_off_cpu_end(struct fg_off_cpu *ended, const struct fg_off_cpu *off_cpu,
                    struct fg_sums *sums, const fg_stack_id *stacks)
{
    *ended = (struct fg_off_cpu){.has_switch_events = off_cpu->has_switch_events,
                                 .switches = off_cpu->switches,
                                 .wait_count = off_cpu->wait_count,
                                 .waits_without_frames = off_cpu->waits_without_frames};
    fg_waits_copy(&ended->waits, &off_cpu->waits);
    /* Where the tracepoint often misses the switch back, an open wait may be long over. */
    if (!ended->has_switch_events && ended->waits.unpaired > ended->switches / 20)
        fg_waits_lose(&ended->waits, UINT64_MAX);
    fg_waits_end_all(&ended->waits, sums->end - sums->start);
    count_ended_waits(ended, sums, UINT64_MAX, stacks);
}
