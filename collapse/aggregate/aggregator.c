#include "collapse/aggregate/aggregator.h"

#include "process/event_name.h"
#include "profile/timeline.h"
#include "symbol/unnamed.h"

/* perf record --off-cpu gives its sums made-up times from here on. */
#define FIRST_FAKE_TIME 0xffffffff00000000

enum { DEFAULT_DISORDER = 10 * 1000 * 1000 };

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
        .profile = profile,
        .options = options,
        .measures_waits = measures_waits(options, has_switches),
    };
    profile->origin.waits = aggregator->measures_waits && options->measure != FG_MEASURE_WALL;
}

void fg_aggregator_free(struct fg_aggregator *aggregator)
{
    fg_threads_free(&aggregator->threads);
    fg_names_free(&aggregator->event_names);
    fg_waits_free(&aggregator->waits);
    fg_map_free(&aggregator->last_on_cpu);
    free(aggregator->events.items);
    free(aggregator->waiting_twins.items);
    free(aggregator->path.items);
}

static bool is_first_or_same(const char **first, struct fg_text event)
{
    if (!*first)
        *first = event.data;
    return fg_event_same(event, fg_text_of(*first));
}

/* The event's name must last as long as the aggregator. */
static enum fg_use choose_use(struct fg_aggregator *aggregator, struct fg_text event)
{
    const struct fg_read_options *options = aggregator->options;
    bool is_wall = options->measure == FG_MEASURE_WALL;
    bool is_wanted = !options->event || !event.length || fg_event_matches(event, options->event);
    bool is_wait = fg_event_is_wait(event),
         is_switch = fg_event_is_switch(event) || (!event.length && !is_wall);
    if (aggregator->measures_waits && (is_wait || is_switch)) {
        bool is_usable = (is_wanted || is_wall) && !(is_wait && aggregator->switches);
        return !is_usable || !is_first_or_same(&aggregator->wait_event, event) ? FG_USE_NONE
               : is_wait                                                       ? FG_USE_WAIT
                                                                               : FG_USE_SWITCH;
    }
    if (aggregator->measures_waits && !(is_wall && fg_event_unit(event) == FG_UNIT_NANOSECONDS))
        return FG_USE_NONE;
    return is_wanted && is_first_or_same(&aggregator->kept_event, event) ? FG_USE_WEIGHT
                                                                         : FG_USE_NONE;
}

static struct fg_seen_event *see_event(struct fg_aggregator *aggregator, struct fg_text name)
{
    struct fg_names *names = &aggregator->event_names;
    if (!aggregator->events.count ||
        !fg_text_equal(name, fg_names_text(names, aggregator->last_event)))
        aggregator->last_event = fg_names_intern(names, name);
    if (aggregator->last_event == aggregator->events.count) {
        enum fg_use use = choose_use(aggregator, fg_names_text(names, aggregator->last_event));
        fg_vector_push(&aggregator->events, (struct fg_seen_event){.use = use});
    }
    return &aggregator->events.items[aggregator->last_event];
}

uint64_t fg_aggregator_see_time(struct fg_aggregator *aggregator, const struct fg_sample *record)
{
    if (!(record->fields & FG_HAS_TIME))
        return 0;
    if (record->time / 1000 >= FIRST_FAKE_TIME / 1000)
        return FG_NO_TIME;
    if (!aggregator->started) {
        aggregator->started = true;
        aggregator->start = record->time;
    }
    aggregator->end = FG_MAX(aggregator->end, FG_MAX(record->time, aggregator->start));
    return record->time > aggregator->start ? record->time - aggregator->start : 0;
}

fg_stack_id fg_aggregator_admit(struct fg_aggregator *aggregator, const struct fg_sample *sample)
{
    uint64_t time = fg_aggregator_see_time(aggregator, sample);
    struct fg_seen_event *event = see_event(aggregator, sample->event);
    event->samples++;
    aggregator->early_samples +=
        sample->fields & FG_HAS_TIME && sample->time + DEFAULT_DISORDER < aggregator->start;
    if (event->use == FG_USE_NONE)
        return FG_NO_STACK;
    aggregator->fields |= sample->fields;
    /* A wait that begins before the window may reach into it. */
    if (event->use == FG_USE_WEIGHT && !fg_window_holds(aggregator->options->window, time))
        return FG_NO_STACK;
    fg_stack_id stack =
        fg_threads_stack(&aggregator->threads, aggregator->profile, aggregator->options, sample);
    /* A thread that is not wanted may make way for one that is. */
    if (stack == FG_NO_STACK && event->use == FG_USE_SWITCH)
        fg_aggregator_add_wait_sample(aggregator, sample, stack, event->use);
    return stack;
}

void fg_aggregator_count(struct fg_aggregator *aggregator, fg_stack_id stack, uint64_t time,
                         uint64_t weight)
{
    struct fg_profile *profile = aggregator->profile;
    stack = fg_stack_or_unknown(profile, stack);
    if (aggregator->options->count_samples)
        weight = 1;
    fg_column_add(&profile->columns[FG_WEIGHTS], stack, weight);
    fg_column_add(&profile->columns[FG_SAMPLES], stack, 1);
    aggregator->untimed_waits += time == FG_NO_TIME;
    if (aggregator->options->keep_timeline && time != FG_NO_TIME)
        fg_timeline_add(profile, time, stack, weight);
}

void fg_aggregator_add(struct fg_aggregator *aggregator, const struct fg_sample *sample,
                       fg_stack_id stack)
{
    aggregator->fields |= sample->fields;
    enum fg_use use = aggregator->events.items[aggregator->last_event].use;
    if (use == FG_USE_WEIGHT)
        fg_aggregator_count(aggregator, stack, fg_aggregator_see_time(aggregator, sample),
                            sample->fields & FG_HAS_PERIOD ? sample->period : 1);
    else
        fg_aggregator_add_wait_sample(aggregator, sample, stack, use);
}

bool fg_aggregator_is_settled(const struct fg_aggregator *aggregator)
{
    return aggregator->kept_event && !aggregator->measures_waits;
}

void fg_aggregator_fork(struct fg_aggregator *aggregator, const struct fg_aggregator *first,
                        struct fg_profile *profile)
{
    fg_aggregator_init(aggregator, profile, first->options, false);
    see_event(aggregator, fg_text_of(first->kept_event));
    aggregator->started = first->started;
    aggregator->start = first->start;
}

void fg_aggregator_join(struct fg_aggregator *aggregator, const struct fg_aggregator *other)
{
    for (fg_name_id id = 0; id < other->events.count; id++)
        see_event(aggregator, fg_names_text(&other->event_names, id))->samples +=
            other->events.items[id].samples;
    aggregator->end = FG_MAX(aggregator->end, other->end);
    aggregator->fields |= other->fields;
    aggregator->untimed_waits += other->untimed_waits;
    aggregator->early_samples += other->early_samples;
}
