#include "record/trigger.h"

#include "base/number.h"
#include "process/event_name.h"
#include "symbol/demangle.h"

#include <unistd.h>

struct open_wait {
    uint64_t start; /* 0 until the thread has left its CPU */
    enum fg_prev_state state;
    FG_VECTOR(fg_raw_id) frames;
};

static void fire(struct fg_trigger *trigger, uint64_t time, char *reason)
{
    if (trigger->reason) {
        free(reason);
        return;
    }
    trigger->reason = reason;
    trigger->time = time;
}

/* It fires as the share rises past the limit, and not for as long as it stays there. */
static void add_cpu_time(struct fg_trigger *trigger, const struct fg_event *sample)
{
    uint64_t bucket = sample->time / (FG_SECOND / FG_CPU_BUCKETS), sum = 0;
    if (bucket > trigger->bucket + FG_CPU_BUCKETS)
        trigger->bucket = bucket - FG_CPU_BUCKETS;
    while (trigger->bucket < bucket)
        trigger->cpu_times[++trigger->bucket % FG_CPU_BUCKETS] = 0;
    if (bucket + FG_CPU_BUCKETS > trigger->bucket)
        trigger->cpu_times[bucket % FG_CPU_BUCKETS] += sample->weight;
    for (size_t i = 0; i < FG_CPU_BUCKETS; i++)
        sum += trigger->cpu_times[i];
    double percent = 100 * (double)sum / (double)(FG_SECOND * trigger->cpus),
           limit = trigger->options->cpu_percent;
    if (percent > limit && !trigger->is_cpu_high)
        fire(trigger, sample->time, fg_format("CPU use passed %g%%", limit));
    trigger->is_cpu_high = percent > (trigger->is_cpu_high ? 0.75 * limit : limit);
}

static bool frame_matches(const struct fg_trigger *trigger, fg_raw_id frame)
{
    struct fg_buffer demangled = {0};
    struct fg_symbols symbols = fg_symbolizer_lookup(trigger->symbolizer, frame);
    bool matches = false;
    for (size_t i = 0; i < symbols.calls.count; i++)
        matches |= fg_pattern_matches(trigger->options->focus,
                                      fg_demangle(symbols.calls.items[i].name, &demangled));
    fg_buffer_free(&demangled);
    return matches;
}

static bool stack_matches(const struct fg_trigger *trigger, const struct fg_event *sample)
{
    bool matches = !trigger->options->focus;
    for (size_t i = 0; !matches && i < sample->stack.count; i++)
        matches = frame_matches(trigger, fg_symbolizer_add(trigger->symbolizer,
                                                           &sample->stack.frames[i], sample->time));
    return matches;
}

/* A wait that began before the recording has no known length. */
static bool is_long_wait(const struct fg_trigger *trigger, uint64_t start, uint64_t length,
                         enum fg_prev_state state)
{
    enum fg_wait_state wanted = trigger->recording->defaults.wait_state;
    return !trigger->reason && length > trigger->options->wait &&
           start > trigger->recording->start_time &&
           (!wanted || (wanted == FG_WAIT_BLOCKED) == (state == FG_STATE_BLOCKED));
}

static void fire_for(struct fg_trigger *trigger, const struct fg_event *event, const char *what,
                     uint64_t length)
{
    fire(trigger, event->time,
         fg_format("%s of %s in %.*s", what, fg_number_duration((double)length).text,
                   FG_PRINTED(event->comm)));
}

static void take_span(struct fg_trigger *trigger, const struct fg_event *sample)
{
    const struct fg_trigger_options *options = trigger->options;
    uint64_t length = sample->span.length;
    bool is_call = fg_text_is(sample->name, FG_LATENCY);
    bool is_long = is_call ? options->call && length > options->call
                           : options->wait && is_long_wait(trigger, sample->time - sample->span.age,
                                                           length, sample->prev_state);
    if (is_long && stack_matches(trigger, sample))
        fire_for(trigger, sample, is_call ? "a call" : "a wait", length);
}

static void forget_wait(struct fg_trigger *trigger, int32_t tid)
{
    struct open_wait *wait = fg_map_remove(&trigger->waits, (uint32_t)tid).pointer;
    if (wait)
        free(wait->frames.items);
    free(wait);
}

static struct open_wait *wait_of(struct fg_trigger *trigger, int32_t tid)
{
    union fg_value *slot = fg_map_at(&trigger->waits, (uint32_t)tid);
    return slot->pointer = slot->pointer ? slot->pointer : FG_NEW(struct open_wait, 1);
}

static void end_wait(struct fg_trigger *trigger, const struct fg_event *event)
{
    const struct open_wait *wait = wait_of(trigger, event->tid);
    uint64_t length = event->time - wait->start;
    if (is_long_wait(trigger, wait->start, length, wait->state)) {
        bool matches = !trigger->options->focus;
        for (size_t i = 0; !matches && i < wait->frames.count; i++)
            matches = frame_matches(trigger, wait->frames.items[i]);
        if (matches)
            fire_for(trigger, event, "a wait", length);
    }
    forget_wait(trigger, event->tid);
}

/* Without BPF a wait is a sample with its stack, a switch out, and a switch back in. */
static void follow_switches(struct fg_trigger *trigger, const struct fg_event *event)
{
    if (event->kind == FG_EVENT_SAMPLE && trigger->options->focus &&
        fg_event_is_switch(event->name)) {
        struct open_wait *wait = wait_of(trigger, event->tid);
        wait->frames.count = 0;
        for (size_t i = 0; i < event->stack.count; i++)
            fg_vector_push(&wait->frames, fg_symbolizer_add(trigger->symbolizer,
                                                            &event->stack.frames[i], event->time));
    } else if (event->kind == FG_EVENT_SWITCH_OUT && event->tid > 0) {
        struct open_wait *wait = wait_of(trigger, event->tid);
        wait->start = event->time;
        wait->state = event->prev_state;
    } else if (event->kind == FG_EVENT_SWITCH_IN) {
        end_wait(trigger, event);
    } else if (event->kind == FG_EVENT_REAP || event->kind == FG_EVENT_FORK) {
        forget_wait(trigger, event->tid);
    }
    while (event->kind == FG_EVENT_LOST && trigger->waits.entries.count)
        forget_wait(trigger, (int32_t)fg_vector_last(&trigger->waits.entries).key);
}

static void take(struct fg_sink *sink, const struct fg_event *event)
{
    struct fg_trigger *trigger = (struct fg_trigger *)sink;
    bool is_sample = event->kind == FG_EVENT_SAMPLE;
    if (event->is_provisional)
        return;
    if (is_sample && event->fields & FG_HAS_SPAN)
        take_span(trigger, event);
    else if (is_sample && trigger->options->cpu_percent > 0 && event->tid &&
             fg_event_unit(event->name) == FG_UNIT_NANOSECONDS)
        add_cpu_time(trigger, event);
    else if (trigger->options->wait)
        follow_switches(trigger, event);
}

static void begin(struct fg_sink *sink, const struct fg_recording *recording,
                  struct fg_symbolizer *symbolizer)
{
    struct fg_trigger *trigger = (struct fg_trigger *)sink;
    trigger->recording = recording;
    trigger->symbolizer = symbolizer;
}

void fg_trigger_init(struct fg_trigger *trigger, const struct fg_record_options *options)
{
    static const struct fg_sink_ops ops = {.begin = begin, .take = take};
    size_t cpus = options->cpus.count ? options->cpus.count : (size_t)sysconf(_SC_NPROCESSORS_ONLN);
    bool is_of_machine = fg_record_is_wide(options) && !options->cgroups;
    *trigger = (struct fg_trigger){
        .sink = {&ops}, .options = &options->trigger, .cpus = is_of_machine ? cpus : 1};
}

void fg_trigger_reset(struct fg_trigger *trigger)
{
    free(trigger->reason);
    trigger->reason = NULL;
}

void fg_trigger_free(struct fg_trigger *trigger)
{
    while (trigger->waits.entries.count)
        forget_wait(trigger, (int32_t)fg_vector_last(&trigger->waits.entries).key);
    fg_map_free(&trigger->waits);
    fg_trigger_reset(trigger);
}
