#include "collapse/perf/consumer.h"

#include "base/number.h"
#include "process/event_name.h"
#include "profile/timeline.h"

#include <time.h>

enum { MAX_DEFERRED = 4096, STATE_DEAD = 0x30, STATE_ASLEEP = 0xff };

/* A sample that waits for the user's part of its call chain. */
struct fg_deferred {
    struct fg_text bytes; /* owned */
    int32_t tid;
    uint64_t cookie;
};

bool fg_consumer_init(struct fg_consumer *consumer, struct fg_profile *profile,
                      const struct fg_read_options *options, struct fg_error *error)
{
    *consumer = (struct fg_consumer){
        .options = *options,
        .profile = profile,
        .tasks.dsos = &consumer->dsos,
        /* A recording that does not say is most likely of a machine like this one. */
        .chains.unwinder = {fg_arch_native(), &consumer->dsos},
        .stacker = {&consumer->sites, &consumer->tasks},
    };
    bool is_ready = fg_dsos_init(&consumer->dsos, &consumer->options.naming, error);
    fg_sites_init(&consumer->sites, &consumer->dsos, profile);
    return is_ready;
}

void fg_consumer_free(struct fg_consumer *consumer)
{
    for (size_t i = 0; i < consumer->deferred.count; i++)
        free((char *)consumer->deferred.items[i].bytes.data);
    free(consumer->deferred.items);
    free(consumer->release);
    fg_heap_free(&consumer->heap);
    fg_map_free(&consumer->counts);
    fg_aggregator_free(&consumer->aggregator);
    fg_stacker_free(&consumer->stacker);
    fg_sites_free(&consumer->sites);
    fg_chain_builder_free(&consumer->chains);
    fg_tasks_free(&consumer->tasks);
    fg_dsos_free(&consumer->dsos);
    fg_tracepoints_free(&consumer->tracepoints);
    fg_perf_events_free(&consumer->events);
}

/* Only now are the events known, in a recording that comes through a pipe. */
static void start(struct fg_consumer *consumer)
{
    bool has_switches = false, has_clock = false;
    for (size_t i = 0; i < consumer->events.list.count; i++) {
        struct fg_perf_event *event = consumer->events.list.items[i];
        fg_tracepoints_name(&consumer->tracepoints, event);
        has_switches |= event->attr.context_switch || fg_event_is_wait(fg_text_of(event->name)) ||
                        fg_text_starts(fg_text_of(event->name), "sched:sched_switch");
        has_clock |= fg_perf_attr_is_clock(&event->attr);
        consumer->dsos.has_monotonic_times |=
            event->attr.use_clockid && event->attr.clockid == CLOCK_MONOTONIC;
    }
    fg_aggregator_init(&consumer->aggregator, consumer->profile, &consumer->options, has_switches);
    consumer->aggregator.expects_switches = has_switches;
    consumer->aggregator.expects_clock = has_clock;
    consumer->has_started = true;
}

/* perf record --off-cpu passes the truth in a sample's payload: ids, period and call chain. Which
 * half of the first word is the process differs between its versions. */
static void unwrap_wait(struct fg_consumer *consumer, struct fg_perf_record *sample)
{
    struct fg_cursor payload = fg_cursor_over(sample->raw, consumer->events.swapped);
    uint64_t ids = fg_cursor_u64(&payload), period = fg_cursor_u64(&payload);
    struct fg_cursor chain = fg_cursor_array(&payload, fg_cursor_u64(&payload), 8);
    if (payload.overrun)
        return;
    const union fg_value *space = fg_map_find(&consumer->tasks.spaces, (uint32_t)ids);
    bool is_low = space && ((const struct fg_space *)space->pointer)->count;
    sample->pid = (int32_t)(is_low ? ids : ids >> 32);
    sample->tid = (int32_t)(is_low ? ids >> 32 : ids);
    sample->period = period;
    sample->chain = chain;
    sample->fields = (sample->fields | PERF_SAMPLE_CALLCHAIN) & ~(uint64_t)PERF_SAMPLE_IP;
}

static bool parse(struct fg_consumer *consumer, struct fg_text bytes, struct fg_perf_record *record)
{
    fg_perf_record_open(record, bytes, consumer->events.swapped);
    bool is_sample = record->type == PERF_RECORD_SAMPLE;
    if (!fg_perf_record_identify(record, &consumer->events) ||
        (is_sample && !fg_perf_record_parse_sample(record))) {
        consumer->mishaps.damaged++;
        return false;
    }
    if (is_sample && record->raw.length && fg_event_is_wait(fg_text_of(record->event->name)))
        unwrap_wait(consumer, record);
    return true;
}

static struct fg_sample sample_of(struct fg_consumer *consumer, const struct fg_perf_record *record)
{
    const struct fg_thread *thread = fg_tasks_thread(&consumer->tasks, record->tid);
    uint64_t fields = record->fields;
    return (struct fg_sample){
        .fields = FG_HAS_COMM | (fields & PERF_SAMPLE_TID ? FG_HAS_PID | FG_HAS_TID : 0U) |
                  (fields & PERF_SAMPLE_CPU ? FG_HAS_CPU : 0U) |
                  (fields & PERF_SAMPLE_TIME ? FG_HAS_TIME : 0U) |
                  (fields & PERF_SAMPLE_CALLCHAIN ? FG_HAS_CHAIN : 0U),
        .comm = {thread->comm, thread->comm_length},
        .pid = record->pid,
        .tid = record->tid,
        .cpu = record->cpu,
        .time = record->time,
    };
}

static void read_switch(const struct fg_consumer *consumer, const struct fg_perf_record *record,
                        struct fg_sample *sample)
{
    int64_t previous, next, state;
    if (!fg_tracepoints_read(&consumer->tracepoints, record, "prev_state", &state) ||
        !fg_tracepoints_read(&consumer->tracepoints, record, "prev_pid", &previous) ||
        !fg_tracepoints_read(&consumer->tracepoints, record, "next_pid", &next))
        return;
    sample->fields |= FG_HAS_SWITCH;
    sample->previous_tid = (int32_t)previous;
    sample->next_tid = (int32_t)next;
    sample->prev_state = state & STATE_DEAD     ? FG_STATE_DEAD
                         : state & STATE_ASLEEP ? FG_STATE_BLOCKED
                                                : FG_STATE_PREEMPTED;
}

static void weigh_by_field(struct fg_consumer *consumer, const struct fg_perf_record *record,
                           struct fg_sample *sample)
{
    int64_t value = 0;
    if (!fg_tracepoints_read(&consumer->tracepoints, record, consumer->options.weight_field,
                             &value))
        consumer->unweighed = record->event;
    consumer->mishaps.negative_weights += value < 0;
    sample->period = (uint64_t)FG_MAX(value, 0);
}

static bool is_event(const struct fg_perf_event *event, const char *name)
{
    return event->attr.config == FG_HEAP_EVENT_CONFIG && !strcmp(event->name, name);
}

static void unwind(struct fg_consumer *consumer, const struct fg_perf_record *sample)
{
    fg_chain_build(&consumer->chains, sample, fg_tasks_space(&consumer->tasks, sample->pid));
}

/* `is_unwound` says that the chain is there already. Otherwise it is built only if it is wanted. */
static fg_stack_id stack_of(struct fg_consumer *consumer, const struct fg_perf_record *record,
                            fg_stack_id base, bool *is_unwound)
{
    if (!*is_unwound)
        unwind(consumer, record);
    *is_unwound = true;
    const struct fg_addresses *chain = &consumer->chains.chain;
    consumer->chains_built++;
    consumer->mishaps.cut += chain->count && fg_vector_last(chain) == FG_CUT_ADDRESS;
    return fg_stacker_stack(&consumer->stacker, base, chain,
                            fg_tasks_space(&consumer->tasks, record->pid), record->time);
}

static void count_sample(struct fg_consumer *consumer, const struct fg_perf_record *record,
                         const struct fg_perf_event *event, uint64_t period, bool *is_unwound)
{
    struct fg_aggregator *aggregator = &consumer->aggregator;
    struct fg_sample sample = sample_of(consumer, record);
    sample.fields |= FG_HAS_EVENT | FG_HAS_PERIOD;
    sample.event = fg_text_of(event->name);
    sample.period = period;
    if (record->raw.length && aggregator->measures_waits)
        read_switch(consumer, record, &sample);
    fg_stack_id stack = fg_aggregator_admit(aggregator, &sample);
    /* A saved recording needs the names of all its samples, and not only of those chosen now. */
    if (stack == FG_NO_STACK && consumer->sites.saves)
        stack_of(consumer, record, FG_ROOT_STACK, is_unwound);
    if (stack == FG_NO_STACK)
        return;
    if (consumer->options.weight_field)
        weigh_by_field(consumer, record, &sample);
    stack = stack_of(consumer, record, stack, is_unwound);
    if (is_event(event, FG_LIVE_ALLOC_EVENT))
        fg_heap_allocate(&consumer->heap, record->pid, record->address, period, stack,
                         fg_aggregator_see_time(aggregator, &sample));
    else
        fg_aggregator_add(aggregator, &sample, stack);
}

/* With :S a sample carries counters, and stands for each by how much that grew. */
static void count_members(struct fg_consumer *consumer, const struct fg_perf_record *record,
                          bool is_unwound)
{
    const struct perf_event_attr *attr = &record->event->attr;
    bool is_group = attr->read_format & PERF_FORMAT_GROUP;
    size_t words = attr->read_format & FG_FORMAT_LOST ? 3 : 2;
    for (struct fg_cursor counts = record->counts; fg_cursor_left(&counts);) {
        struct fg_cursor entry =
            fg_cursor_array(&counts, is_group ? 8 * words : fg_cursor_left(&counts), 1);
        uint64_t value = fg_cursor_u64(&entry), id = is_group ? fg_cursor_u64(&entry) : record->id;
        if (!is_group) {
            fg_cursor_bytes(&entry, fg_cursor_left(&entry) - 8 * (words - 1));
            id = fg_cursor_u64(&entry);
        }
        const struct fg_perf_event *member = fg_perf_events_find(&consumer->events, id);
        union fg_value *last = fg_map_at(
            &consumer->counts, fg_hash_pair(id, attr->inherit ? (uint32_t)record->tid : 0));
        uint64_t growth = value > last->number ? value - last->number : 0;
        last->number = value;
        if (member && growth)
            count_sample(consumer, record, member, growth, &is_unwound);
    }
}

static void add_sample(struct fg_consumer *consumer, const struct fg_perf_record *record,
                       bool is_unwound)
{
    consumer->samples++;
    if (is_event(record->event, FG_FREE_EVENT))
        fg_heap_release(&consumer->heap, record->pid, record->address);
    else if (fg_cursor_left(&record->counts) && record->event->attr.read_format & PERF_FORMAT_ID)
        count_members(consumer, record, is_unwound);
    else
        count_sample(consumer, record, record->event, record->period, &is_unwound);
}

/* Adds the samples that waited for this record, or with NULL all of them, as they are. */
static void release_deferred(struct fg_consumer *consumer, const struct fg_perf_record *record)
{
    struct fg_cursor body = record ? record->body : fg_cursor_over(FG_TEXT(""), false);
    uint64_t cookie = fg_cursor_u64(&body);
    struct fg_cursor addresses = fg_cursor_array(&body, fg_cursor_u64(&body), 8);
    size_t kept = 0;
    for (size_t i = 0; i < consumer->deferred.count; i++) {
        struct fg_deferred deferred = consumer->deferred.items[i];
        struct fg_perf_record sample;
        if (record && deferred.tid != record->tid) {
            consumer->deferred.items[kept++] = deferred;
            continue;
        }
        if (parse(consumer, deferred.bytes, &sample)) {
            unwind(consumer, &sample);
            if (record && deferred.cookie == cookie)
                fg_chain_complete(&consumer->chains, addresses);
            else
                consumer->mishaps.unfinished++;
            add_sample(consumer, &sample, true);
        }
        free((char *)deferred.bytes.data);
    }
    consumer->deferred.count = kept;
}

static bool defer(struct fg_consumer *consumer, const struct fg_perf_record *sample)
{
    struct fg_cursor end = sample->chain;
    fg_cursor_bytes(&end, fg_cursor_left(&end) - 16);
    if (fg_cursor_u64(&end) != FG_CONTEXT_USER_DEFERRED)
        return false;
    if (consumer->deferred.count == MAX_DEFERRED)
        release_deferred(consumer, NULL);
    struct fg_sample timed = sample_of(consumer, sample);
    fg_aggregator_see_time(&consumer->aggregator, &timed);
    fg_vector_push(&consumer->deferred,
                   (struct fg_deferred){{fg_text_copy(sample->bytes), sample->bytes.length},
                                        sample->tid,
                                        fg_cursor_u64(&end)});
    return true;
}

static void add_other(struct fg_consumer *consumer, const struct fg_perf_record *record)
{
    struct fg_aggregator *aggregator = &consumer->aggregator;
    struct fg_mishaps *mishaps = &consumer->mishaps;
    struct fg_sample thread = sample_of(consumer, record);
    struct fg_cursor body = record->body, task = body;
    uint64_t first = fg_cursor_u64(&body);
    switch (record->type) {
    case PERF_RECORD_SWITCH:
    case PERF_RECORD_SWITCH_CPU_WIDE:
        thread.fields &= ~(unsigned)FG_HAS_CHAIN;
        thread.prev_state = record->misc & PERF_RECORD_MISC_SWITCH_OUT_PREEMPT ? FG_STATE_PREEMPTED
                                                                               : FG_STATE_BLOCKED;
        if (aggregator->measures_waits)
            fg_aggregator_switch(aggregator, &thread, record->misc & PERF_RECORD_MISC_SWITCH_OUT);
        break;
    case PERF_RECORD_FORK:
    case PERF_RECORD_EXIT:
        if (aggregator->measures_waits)
            (record->type == PERF_RECORD_FORK ? fg_waits_fork : fg_waits_exit)(
                &aggregator->waits, (int32_t)fg_cursor_u32(&body));
        break;
    case PERF_RECORD_COMM:
        /* Whichever thread calls exec takes the first one's tid. */
        if (record->misc & PERF_RECORD_MISC_COMM_EXEC && aggregator->measures_waits)
            fg_waits_fork(&aggregator->waits, (int32_t)fg_cursor_u32(&task));
        if (record->misc & PERF_RECORD_MISC_COMM_EXEC)
            fg_heap_replace_program(&consumer->heap, record->pid);
        break;
    case PERF_RECORD_LOST:
        mishaps->lost += fg_cursor_u64(&body);
        fg_aggregator_lose(aggregator, &thread);
        break;
    case PERF_RECORD_LOST_SAMPLES:
        mishaps->lost_by_count += first;
        break;
    case PERF_RECORD_THROTTLE:
        mishaps->throttles++;
        break;
    case FG_RECORD_CALLCHAIN_DEFERRED:
        release_deferred(consumer, record);
        break;
    default:
        break;
    }
    fg_tasks_take(&consumer->tasks, record);
}

/* A recording may last for hours, and its timeline must not grow with it. */
static void bound_timeline(struct fg_consumer *consumer)
{
    struct fg_profile *profile = consumer->profile;
    if (profile->timeline.count < consumer->moments_kept + FG_MAX_TIMED_SAMPLES / 2 ||
        profile->timeline.count <= FG_MAX_TIMED_SAMPLES || consumer->options.keep_order)
        return;
    fg_profile_thin_timeline(profile, FG_MAX_TIMED_SAMPLES);
    consumer->moments_kept = profile->timeline.count;
}

void fg_consumer_take(struct fg_consumer *consumer, struct fg_text bytes)
{
    struct fg_perf_record record;
    if (!consumer->has_started)
        start(consumer);
    if (consumer->start_time && !consumer->aggregator.started)
        fg_aggregator_see_time(&consumer->aggregator,
                               &(struct fg_sample){FG_HAS_TIME, .time = consumer->start_time});
    bound_timeline(consumer);
    if (!parse(consumer, bytes, &record))
        return;
    if (record.type != PERF_RECORD_SAMPLE)
        add_other(consumer, &record);
    else if (!defer(consumer, &record))
        add_sample(consumer, &record, false);
}

bool fg_consumer_check_weight(const struct fg_consumer *consumer, const struct fg_perf_event *event,
                              struct fg_error *error)
{
    const char *field = consumer->options.weight_field;
    if (!field || fg_tracepoints_have_field(&consumer->tracepoints, event, field))
        return true;
    struct fg_buffer fields = {0};
    fg_tracepoints_list_fields(&consumer->tracepoints, event, &fields);
    fg_error_set(error, "%s has no field '%s' for --weight; %s%s", event->name, field,
                 fields.count ? "its numbers are " : "only tracepoints have fields",
                 fg_buffer_string(&fields));
    fg_buffer_free(&fields);
    return false;
}

static bool apply_weight_field(struct fg_consumer *consumer, struct fg_error *error)
{
    const char *field = consumer->options.weight_field;
    struct fg_profile *profile = consumer->profile;
    if (consumer->unweighed)
        return fg_consumer_check_weight(consumer, consumer->unweighed, error) &&
               fg_fail(error,
                       "its samples lack the fields for --weight; record with perf record -R");
    if (consumer->options.count_samples || !profile->origin.event)
        return true;
    char *event = fg_format("%s %s", profile->origin.event, field);
    free(profile->origin.event);
    profile->origin.event = event;
    profile->unit = strstr(field, "bytes") || !strcmp(field, "size") || !strcmp(field, "len")
                        ? FG_UNIT_BYTES
                        : FG_UNIT_EVENTS;
    return true;
}

/* perf lets the user give an event any name, as in cpu-clock/name=mine/. */
static void recognise_clock(const struct fg_consumer *consumer)
{
    const char *kept = consumer->aggregator.kept_event;
    for (size_t i = 0;
         kept && consumer->profile->unit == FG_UNIT_EVENTS && i < consumer->events.list.count;
         i++) {
        const struct fg_perf_event *event = consumer->events.list.items[i];
        if (!strcmp(event->name, kept) && fg_perf_attr_is_clock(&event->attr))
            consumer->profile->unit = FG_UNIT_NANOSECONDS;
    }
}

static bool check_leaks(const struct fg_consumer *consumer, struct fg_error *error)
{
    const char *kept = consumer->aggregator.kept_event;
    return !kept || strcmp(kept, FG_LIVE_ALLOC_EVENT) != 0 ||
           consumer->profile->columns[FG_SAMPLES].total ||
           fg_fail(error, "there is nothing to draw: every block was freed");
}

bool fg_consumer_finish(struct fg_consumer *consumer, struct fg_error *error)
{
    if (!consumer->has_started)
        start(consumer);
    release_deferred(consumer, NULL);
    fg_heap_count(&consumer->heap, &consumer->aggregator);
    if (consumer->end_time)
        fg_aggregator_see_time(&consumer->aggregator,
                               &(struct fg_sample){FG_HAS_TIME, .time = consumer->end_time});
    bool is_sound = fg_aggregator_finish(&consumer->aggregator, error) &&
                    check_leaks(consumer, error) &&
                    (!consumer->options.weight_field || apply_weight_field(consumer, error));
    recognise_clock(consumer);
    fg_consumer_note_mishaps(consumer);
    fg_sites_finish(&consumer->sites);
    if (consumer->profile->origin.bucket) {
        fg_profile_thin_timeline(consumer->profile, FG_MAX_TIMED_SAMPLES);
        fg_profile_note(consumer->profile, FG_HINT,
                        "it has over a million samples, so their times are kept to %s; --time "
                        "picks a shorter part",
                        fg_number_duration((double)consumer->profile->origin.bucket).text);
    }
    return is_sound;
}
