#include "collapse/aggregate/aggregator.h"

#include "process/event_name.h"

#include <assert.h>

/* perf's own sorting leaves samples out of order by up to this many nanoseconds. */
enum { MAX_DISORDER = 10 * 1000 * 1000 };

/* A graph of running and waiting names wall-clock as its event, so --event may ask for it. The
 * options that choose among waits imply --off-cpu, and give way to it. */
static void resolve_wall_clock(struct fg_read_options *options)
{
    bool asks_for_waits = options->measure == FG_MEASURE_WAITS && !options->is_measure_implied;
    if (options->event && !asks_for_waits &&
        fg_event_matches(FG_TEXT(FG_WALL_CLOCK), options->event)) {
        options->measure = FG_MEASURE_WALL;
        options->event = NULL;
    }
}

static bool measures_waits(const struct fg_read_options *options, bool has_switches)
{
    if (options->measure != FG_MEASURE_WAITS_IF_ANY)
        return options->measure != FG_MEASURE_SAMPLES;
    if (!options->event)
        return has_switches;
    struct fg_text event = fg_text_of(options->event);
    return has_switches && (fg_event_is_switch(event) || fg_event_is_wait(event));
}

void fg_aggregator_init(struct fg_aggregator *aggregator, struct fg_profile *profile,
                        const struct fg_read_options *options, bool has_switches)
{
    *aggregator = (struct fg_aggregator){
        .options = *options, .sums = {.profile = profile, .options = &aggregator->options}};
    if (has_switches)
        resolve_wall_clock(&aggregator->options);
    aggregator->measures_waits = measures_waits(&aggregator->options, has_switches);
    profile->origin.waits =
        aggregator->measures_waits && aggregator->options.measure != FG_MEASURE_WALL;
}

void fg_aggregator_free(struct fg_aggregator *aggregator)
{
    fg_threads_free(&aggregator->threads);
    fg_off_cpu_free(&aggregator->off_cpu);
    fg_calls_free(&aggregator->calls);
    fg_heap_free(&aggregator->heap);
    fg_names_free(&aggregator->type_names);
    free(aggregator->types.items);
}

static bool is_first_or_same(const char **first, struct fg_text name)
{
    if (!*first)
        *first = name.data;
    return fg_event_same(name, fg_text_of(*first));
}

/* One name is kept for the weights, and one for the waits. It must last as long as the aggregator.
 */
static enum fg_use choose_use(struct fg_aggregator *aggregator, struct fg_text name)
{
    const struct fg_read_options *options = &aggregator->options;
    bool is_wall = options->measure == FG_MEASURE_WALL;
    bool is_wanted = !options->event || !name.length || fg_event_matches(name, options->event);
    bool is_wait = fg_event_is_wait(name);
    bool is_switch = fg_event_is_switch(name) || (!name.length && !is_wall);
    bool is_call = fg_text_is(name, FG_LATENCY);
    if (aggregator->measures_waits && fg_text_is(name, FG_WAKEUP_EVENT))
        return FG_USE_WAKEUP;
    if (is_wall && is_call)
        return FG_USE_CALL;
    if (aggregator->measures_waits && (is_wait || is_switch)) {
        bool is_usable = (is_wanted || is_wall) && !(is_wait && aggregator->off_cpu.switches);
        if (!is_usable || !is_first_or_same(&aggregator->wait_event, name))
            return FG_USE_NONE;
        return is_wait ? FG_USE_WAIT : FG_USE_SWITCH;
    }
    if (aggregator->measures_waits && !(is_wall && fg_event_unit(name) == FG_UNIT_NANOSECONDS))
        return FG_USE_NONE;
    if (!is_wanted || !is_first_or_same(&aggregator->kept_event, name))
        return FG_USE_NONE;
    return is_call ? FG_USE_CALL : FG_USE_WEIGHT;
}

static struct fg_sample_type *type_of(struct fg_aggregator *aggregator, struct fg_text name)
{
    struct fg_names *names = &aggregator->type_names;
    if (!aggregator->types.count ||
        !fg_text_equal(name, fg_names_text(names, aggregator->last_type)))
        aggregator->last_type = fg_names_intern(names, name);
    if (aggregator->last_type == aggregator->types.count) {
        enum fg_use use = choose_use(aggregator, fg_names_text(names, aggregator->last_type));
        fg_vector_push(&aggregator->types, (struct fg_sample_type){.use = use});
    }
    return &aggregator->types.items[aggregator->last_type];
}

static fg_stack_id thread_stack(struct fg_aggregator *aggregator, const struct fg_event *event)
{
    return fg_threads_stack(&aggregator->threads, aggregator->sums.profile, &aggregator->options,
                            event);
}

/* A wait that begins before the window may reach into it, so only weights are chosen by time. */
static fg_stack_id choose(struct fg_aggregator *aggregator, const struct fg_event *sample,
                          enum fg_use use)
{
    uint64_t time = fg_sums_see_event(&aggregator->sums, sample);
    bool is_by_time = use == FG_USE_WEIGHT && !fg_is_within_call(&aggregator->options, sample);
    if (use == FG_USE_NONE || (is_by_time && !fg_window_holds(aggregator->options.window, time)))
        return FG_NO_STACK;
    return use == FG_USE_WAKEUP ? fg_waker_stack(aggregator->sums.profile, sample)
                                : thread_stack(aggregator, sample);
}

bool fg_aggregator_may_want(struct fg_aggregator *aggregator, const struct fg_event *sample)
{
    const struct fg_read_options *options = &aggregator->options;
    if (!options->comm && !options->window.given && aggregator->types.count == 1 &&
        aggregator->types.items[0].use != FG_USE_NONE)
        return true;
    return choose(aggregator, sample, type_of(aggregator, sample->name)->use) != FG_NO_STACK;
}

fg_stack_id fg_aggregator_admit(struct fg_aggregator *aggregator, const struct fg_event *sample)
{
    assert(fg_event_is_sample(sample) && sample->count);
    struct fg_sample_type *type = type_of(aggregator, sample->name);
    fg_stack_id stack = choose(aggregator, sample, type->use);
    type->samples += sample->count;
    /* A rotated file of fgraph's opens with the samples of the waits and calls that were open. */
    bool is_own = aggregator->symbolizer && aggregator->symbolizer->dsos->is_own;
    aggregator->early_samples += !is_own && sample->fields & FG_HAS_TIME &&
                                 sample->time + MAX_DISORDER < aggregator->sums.start;
    if (type->use != FG_USE_NONE)
        aggregator->fields |= sample->fields;
    if (type->use == FG_USE_WEIGHT)
        aggregator->kept_unit = sample->unit;
    /* The thread that is not wanted may be switching to one that is. */
    if (stack == FG_NO_STACK && type->use == FG_USE_SWITCH && !(sample->fields & FG_HAS_SPAN))
        fg_off_cpu_add_switch_sample(&aggregator->off_cpu, &aggregator->sums, sample, stack,
                                     sample->prev_state == FG_STATE_DEAD);
    return stack;
}

/* The exit event may be missing, as in text, but the scheduler's caller shows a thread's last
 * switch. Only the kernel's frames are looked up for this, which is cheap. */
static bool is_exiting(const struct fg_aggregator *aggregator, fg_stack_id stack)
{
    const struct fg_profile *profile = aggregator->sums.profile;
    for (int depth = 0; depth < 3; depth++) {
        struct fg_stack row = fg_stacks_get(&profile->stacks, stack);
        struct fg_frame frame = fg_frames_get(&profile->frames, row.frame);
        struct fg_text name =
            frame.raw && frame.kind == FG_KIND_KERNEL
                ? fg_symbolizer_lookup(aggregator->symbolizer, frame.raw).calls.items[0].name
                : fg_frames_name(&profile->frames, row.frame);
        if (fg_text_is(name, "do_task_dead"))
            return true;
        stack = row.parent;
    }
    return false;
}

void fg_aggregator_add(struct fg_aggregator *aggregator, const struct fg_event *sample,
                       fg_stack_id stack)
{
    struct fg_sums *sums = &aggregator->sums;
    enum fg_use use = aggregator->types.items[aggregator->last_type].use;
    assert(use != FG_USE_NONE && stack != FG_NO_STACK);
    aggregator->fields |= sample->fields;
    if (use == FG_USE_SWITCH && sample->fields & FG_HAS_SPAN)
        fg_off_cpu_add_span(&aggregator->off_cpu, sums, &aggregator->calls, sample, stack);
    else if (use == FG_USE_SWITCH)
        fg_off_cpu_add_switch_sample(&aggregator->off_cpu, sums, sample, stack,
                                     sample->prev_state == FG_STATE_DEAD ||
                                         is_exiting(aggregator, stack));
    else if (use == FG_USE_WAIT)
        fg_off_cpu_add_wait(&aggregator->off_cpu, sums, sample, stack);
    else if (use == FG_USE_WAKEUP)
        fg_off_cpu_add_waker(&aggregator->off_cpu, sample, stack);
    else if (use == FG_USE_CALL && sample->fields & FG_HAS_SPAN)
        fg_calls_add(&aggregator->calls, sums, sample, stack);
    else if (fg_is_within_call(&aggregator->options, sample))
        fg_calls_hold(&aggregator->calls, sample, stack, sample->weight);
    else if (sample->kind == FG_EVENT_ALLOC)
        fg_heap_allocate(&aggregator->heap, sums, sample, stack);
    else
        fg_sums_add(sums, stack, sample->tid, fg_sums_see_event(sums, sample),
                    sample->fields & FG_HAS_WEIGHT ? sample->weight : sample->count, sample->count);
}

static void take_switch(struct fg_aggregator *aggregator, const struct fg_event *event)
{
    struct fg_off_cpu *off_cpu = &aggregator->off_cpu;
    bool has_whole_waits = aggregator->wait_event && !off_cpu->switches && off_cpu->wait_count;
    if (has_whole_waits || ~event->fields & (FG_HAS_TIME | FG_HAS_TID)) {
        fg_sums_see_event(&aggregator->sums, event);
        return;
    }
    aggregator->fields |= event->fields & ~(unsigned)FG_HAS_CHAIN;
    fg_off_cpu_switch(off_cpu, &aggregator->sums, event,
                      event->kind == FG_EVENT_SWITCH_OUT ? thread_stack(aggregator, event)
                                                         : FG_NO_STACK);
}

void fg_aggregator_take(struct fg_aggregator *aggregator, const struct fg_event *event)
{
    assert(!fg_event_is_sample(event));
    fg_heap_take(&aggregator->heap, &aggregator->sums, event);
    if (!aggregator->measures_waits)
        return;
    if (event->kind == FG_EVENT_REAP)
        fg_calls_forget(&aggregator->calls, event->tid);
    if (event->kind == FG_EVENT_SWITCH_OUT || event->kind == FG_EVENT_SWITCH_IN)
        take_switch(aggregator, event);
    else
        fg_off_cpu_take(&aggregator->off_cpu, event);
}

bool fg_aggregator_is_settled(const struct fg_aggregator *aggregator)
{
    return aggregator->kept_event && !aggregator->measures_waits;
}

void fg_aggregator_fork(struct fg_aggregator *aggregator, const struct fg_aggregator *first,
                        struct fg_profile *profile)
{
    assert(fg_aggregator_is_settled(first));
    fg_aggregator_init(aggregator, profile, &first->options, false);
    type_of(aggregator, fg_text_of(first->kept_event));
    aggregator->sums.has_started = first->sums.has_started;
    aggregator->sums.start = first->sums.start;
}

void fg_aggregator_join(struct fg_aggregator *aggregator, const struct fg_aggregator *other)
{
    for (fg_name_id id = 0; id < other->types.count; id++)
        type_of(aggregator, fg_names_text(&other->type_names, id))->samples +=
            other->types.items[id].samples;
    aggregator->sums.end = FG_MAX(aggregator->sums.end, other->sums.end);
    aggregator->sums.untimed += other->sums.untimed;
    aggregator->fields |= other->fields;
    aggregator->early_samples += other->early_samples;
}
