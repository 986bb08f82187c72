#include "collapse/collector.h"

#include "collapse/event.h"
#include "collapse/unnamed.h"
#include "profile/timeline.h"

/* perf record --off-cpu gives its sums made-up times from here on. */
#define FIRST_FAKE_TIME 0xffffffff00000000

enum { USUAL_DISORDER = 10 * 1000 * 1000 };

static bool measures_waits(const struct fg_read_options *options, bool has_switches)
{
    if (options->measure != FG_MEASURE_WAITS_IF_ANY)
        return options->measure != FG_MEASURE_SAMPLES;
    if (!options->event)
        return has_switches;
    struct fg_text event = fg_text_of(options->event);
    return has_switches && (fg_event_is_switch(event) || fg_event_is_wait(event));
}

void fg_collector_init(struct fg_collector *collector, struct fg_profile *profile,
                       const struct fg_read_options *options, bool has_switches)
{
    *collector = (struct fg_collector){
        .profile = profile,
        .options = options,
        .measures_waits = measures_waits(options, has_switches),
    };
    profile->origin.waits = collector->measures_waits && options->measure != FG_MEASURE_WALL;
}

void fg_collector_free(struct fg_collector *collector)
{
    fg_threads_free(&collector->threads);
    fg_names_free(&collector->event_names);
    fg_waits_free(&collector->waits);
    fg_map_free(&collector->last_on_cpu);
    free(collector->events.items);
    free(collector->waiting_twins.items);
    free(collector->path.items);
}

static bool is_first_or_same(const char **first, struct fg_text event)
{
    if (!*first)
        *first = event.data;
    return fg_event_same(event, fg_text_of(*first));
}

/* The event's name must last as long as the collector. */
static enum fg_use choose_use(struct fg_collector *collector, struct fg_text event)
{
    const struct fg_read_options *options = collector->options;
    bool is_wall = options->measure == FG_MEASURE_WALL;
    bool is_wanted = !options->event || !event.length || fg_event_matches(event, options->event);
    bool is_wait = fg_event_is_wait(event),
         is_switch = fg_event_is_switch(event) || (!event.length && !is_wall);
    if (collector->measures_waits && (is_wait || is_switch)) {
        bool is_usable = (is_wanted || is_wall) && !(is_wait && collector->switches);
        return !is_usable || !is_first_or_same(&collector->wait_event, event) ? FG_USE_NONE
               : is_wait                                                      ? FG_USE_WAIT
                                                                              : FG_USE_SWITCH;
    }
    if (collector->measures_waits && !(is_wall && fg_event_unit(event) == FG_UNIT_NANOSECONDS))
        return FG_USE_NONE;
    return is_wanted && is_first_or_same(&collector->kept_event, event) ? FG_USE_WEIGHT
                                                                        : FG_USE_NONE;
}

static struct fg_seen_event *see_event(struct fg_collector *collector, struct fg_text name)
{
    struct fg_names *names = &collector->event_names;
    if (!collector->events.count ||
        !fg_text_equal(name, fg_names_text(names, collector->last_event)))
        collector->last_event = fg_names_intern(names, name);
    if (collector->last_event == collector->events.count) {
        enum fg_use use = choose_use(collector, fg_names_text(names, collector->last_event));
        fg_vector_push(&collector->events, (struct fg_seen_event){.use = use});
    }
    return &collector->events.items[collector->last_event];
}

uint64_t fg_collector_see_time(struct fg_collector *collector, const struct fg_sample *record)
{
    if (!(record->fields & FG_HAS_TIME))
        return 0;
    if (record->time / 1000 >= FIRST_FAKE_TIME / 1000)
        return FG_NO_TIME;
    if (!collector->started) {
        collector->started = true;
        collector->start = record->time;
    }
    collector->end = FG_MAX(collector->end, FG_MAX(record->time, collector->start));
    return record->time > collector->start ? record->time - collector->start : 0;
}

fg_stack_id fg_collector_admit(struct fg_collector *collector, const struct fg_sample *sample)
{
    uint64_t time = fg_collector_see_time(collector, sample);
    struct fg_seen_event *event = see_event(collector, sample->event);
    event->samples++;
    collector->early_samples +=
        sample->fields & FG_HAS_TIME && sample->time + USUAL_DISORDER < collector->start;
    if (event->use == FG_USE_NONE)
        return FG_NO_STACK;
    collector->fields |= sample->fields;
    /* A wait that begins before the window may reach into it. */
    if (event->use == FG_USE_WEIGHT && !fg_window_holds(collector->options->window, time))
        return FG_NO_STACK;
    fg_stack_id stack =
        fg_threads_stack(&collector->threads, collector->profile, collector->options, sample);
    /* A thread that is not wanted may make way for one that is. */
    if (stack == FG_NO_STACK && event->use == FG_USE_SWITCH)
        fg_collector_add_wait_sample(collector, sample, stack, event->use);
    return stack;
}

void fg_collector_count(struct fg_collector *collector, fg_stack_id stack, uint64_t time,
                        uint64_t weight)
{
    struct fg_profile *profile = collector->profile;
    stack = fg_stack_or_unknown(profile, stack);
    if (collector->options->count_samples)
        weight = 1;
    fg_column_add(&profile->columns[FG_WEIGHTS], stack, weight);
    fg_column_add(&profile->columns[FG_SAMPLES], stack, 1);
    collector->untimed_waits += time == FG_NO_TIME;
    if (collector->options->keep_timeline && time != FG_NO_TIME)
        fg_profile_add_moment(profile, time, stack, weight);
}

void fg_collector_add(struct fg_collector *collector, const struct fg_sample *sample,
                      fg_stack_id stack)
{
    collector->fields |= sample->fields;
    enum fg_use use = collector->events.items[collector->last_event].use;
    if (use == FG_USE_WEIGHT)
        fg_collector_count(collector, stack, fg_collector_see_time(collector, sample),
                           sample->fields & FG_HAS_PERIOD ? sample->period : 1);
    else
        fg_collector_add_wait_sample(collector, sample, stack, use);
}

bool fg_collector_is_settled(const struct fg_collector *collector)
{
    return collector->kept_event && !collector->measures_waits;
}

void fg_collector_fork(struct fg_collector *collector, const struct fg_collector *first,
                       struct fg_profile *profile)
{
    fg_collector_init(collector, profile, first->options, false);
    see_event(collector, fg_text_of(first->kept_event));
    collector->started = first->started;
    collector->start = first->start;
}

void fg_collector_join(struct fg_collector *collector, const struct fg_collector *other)
{
    for (fg_name_id id = 0; id < other->events.count; id++)
        see_event(collector, fg_names_text(&other->event_names, id))->samples +=
            other->events.items[id].samples;
    collector->end = FG_MAX(collector->end, other->end);
    collector->fields |= other->fields;
    collector->untimed_waits += other->untimed_waits;
    collector->early_samples += other->early_samples;
}
