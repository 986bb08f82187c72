#include "collapse/collector.h"

#include "base/number.h"
#include "collapse/event.h"

void fg_collector_init(struct fg_collector *collector, struct fg_profile *profile,
                       const struct fg_read_options *options, bool has_switches)
{
    *collector = (struct fg_collector){
        .profile = profile,
        .options = options,
        .measures_waits = options->measure == FG_MEASURE_WAITS ||
                          (options->measure == FG_MEASURE_WAITS_IF_ANY && has_switches),
    };
}

void fg_collector_free(struct fg_collector *collector)
{
    fg_waits_free(&collector->waits);
    fg_names_free(&collector->event_names);
    free(collector->events.items);
    fg_names_free(&collector->comms);
    free(collector->comm_matches.items);
    fg_buffer_free(&collector->label);
}

static bool should_keep(const struct fg_collector *collector, struct fg_text event)
{
    const char *wanted = collector->options->event;
    if (wanted && event.length && !fg_event_matches(event, wanted))
        return false;
    if (collector->kept_event)
        return fg_event_same(event, fg_text_of(collector->kept_event));
    return !collector->measures_waits || fg_event_is_switch(event) || !event.length;
}

static struct fg_seen_event *see_event(struct fg_collector *collector, struct fg_text name)
{
    fg_name_id id = fg_names_intern(&collector->event_names, name);
    if (id == collector->events.count) {
        bool kept = should_keep(collector, name);
        fg_vector_push(&collector->events, (struct fg_seen_event){.kept = kept});
        if (kept && !collector->kept_event)
            collector->kept_event = fg_names_text(&collector->event_names, id).data;
    }
    return &collector->events.items[id];
}

/* Returns the time since the start. */
static uint64_t see_time(struct fg_collector *collector, const struct fg_sample *sample)
{
    if (!(sample->fields & FG_HAS_TIME))
        return 0;
    if (!collector->started) {
        collector->started = true;
        collector->start = sample->time;
    }
    collector->end = FG_MAX(collector->end, FG_MAX(sample->time, collector->start));
    return sample->time > collector->start ? sample->time - collector->start : 0;
}

/* Spells a thread's name as a frame, which is also how folded text has it. */
static void spell_comm(struct fg_buffer *label, struct fg_text comm)
{
    label->count = 0;
    fg_buffer_add(label, fg_text_trim(comm));
    for (size_t i = 0; i < label->count; i++) {
        if (label->items[i] == ' ' || label->items[i] == '\n')
            label->items[i] = '_';
        else if (label->items[i] == ';')
            label->items[i] = ':';
    }
}

static bool wants_comm(struct fg_collector *collector, struct fg_text comm)
{
    const struct fg_pattern *pattern = collector->options->comm;
    if (!pattern)
        return true;
    fg_name_id id = fg_names_intern(&collector->comms, comm);
    if (id == collector->comm_matches.count) {
        spell_comm(&collector->label, comm);
        bool matches = fg_pattern_matches(pattern, comm) ||
                       fg_pattern_matches(pattern, fg_buffer_text(&collector->label));
        fg_vector_push(&collector->comm_matches, matches);
    }
    return collector->comm_matches.items[id];
}

static void add_id(struct fg_buffer *label, char separator, int32_t id, bool known)
{
    if (known)
        fg_buffer_printf(label, "%c%d", separator, id);
    else
        fg_buffer_printf(label, "%c?", separator);
}

static fg_stack_id thread_stack(struct fg_collector *collector, const struct fg_sample *sample)
{
    enum fg_group group = collector->options->group_by;
    if (group == FG_GROUP_NONE || (group == FG_GROUP_COMM && !(sample->fields & FG_HAS_COMM)))
        return FG_ROOT_STACK;
    struct fg_buffer *label = &collector->label;
    spell_comm(label, group == FG_GROUP_CPU ? FG_TEXT("cpu") : sample->comm);
    if (!label->count)
        add_id(label, ':', sample->tid, sample->fields & FG_HAS_TID); /* as perf names it */
    if (group == FG_GROUP_CPU)
        add_id(label, '-', sample->cpu, sample->fields & FG_HAS_CPU);
    if (group == FG_GROUP_PID || group == FG_GROUP_TID)
        add_id(label, '-', sample->pid, sample->fields & FG_HAS_PID);
    if (group == FG_GROUP_TID)
        add_id(label, '/', sample->tid, sample->fields & FG_HAS_TID);
    struct fg_profile *profile = collector->profile;
    fg_frame_id frame =
        fg_frames_add(&profile->frames, fg_buffer_text(label), FG_TEXT(""), FG_KIND_THREAD, 0);
    return fg_stacks_child(&profile->stacks, FG_ROOT_STACK, frame);
}

fg_stack_id fg_collector_admit(struct fg_collector *collector, const struct fg_sample *sample)
{
    uint64_t time = see_time(collector, sample);
    struct fg_seen_event *event = see_event(collector, sample->event);
    event->samples++;
    if (!event->kept)
        return FG_NO_STACK;
    collector->fields |= sample->fields;
    /* A wait that begins before the window may reach into it. */
    bool in_time = collector->measures_waits || fg_window_holds(collector->options->window, time);
    return in_time && wants_comm(collector, sample->comm) ? thread_stack(collector, sample)
                                                          : FG_NO_STACK;
}

static void count(struct fg_collector *collector, fg_stack_id stack, uint64_t time, uint64_t weight)
{
    struct fg_profile *profile = collector->profile;
    if (stack == FG_ROOT_STACK) {
        fg_frame_id unknown = fg_frames_add(&profile->frames, FG_TEXT("[unknown]"), FG_TEXT(""),
                                            FG_KIND_NATIVE, FG_FRAME_UNNAMED);
        stack = fg_stacks_child(&profile->stacks, FG_ROOT_STACK, unknown);
    }
    if (collector->options->count_samples)
        weight = 1;
    fg_column_add(&profile->columns[FG_WEIGHTS], stack, weight);
    fg_column_add(&profile->columns[FG_SAMPLES], stack, 1);
    if (collector->options->keep_timeline)
        fg_profile_add_moment(profile, time, stack, weight);
}

/* Text need not have the records of exits, but the scheduler's caller gives them away. */
static bool is_last_switch(const struct fg_profile *profile, fg_stack_id stack)
{
    for (int depth = 0; depth < 3; depth++) {
        struct fg_stack row = fg_stacks_get(&profile->stacks, stack);
        if (fg_text_is(fg_frames_name(&profile->frames, row.frame), "do_task_dead"))
            return true;
        stack = row.parent;
    }
    return false;
}

void fg_collector_add(struct fg_collector *collector, const struct fg_sample *sample,
                      fg_stack_id stack)
{
    collector->fields |= sample->fields;
    if (!collector->measures_waits)
        count(collector, stack, see_time(collector, sample),
              sample->fields & FG_HAS_PERIOD ? sample->period : 1);
    else if (is_last_switch(collector->profile, stack))
        fg_waits_exit(&collector->waits, sample->tid);
    else
        fg_waits_prepare(&collector->waits, sample->tid, stack);
}

static void count_wait(struct fg_collector *collector, struct fg_wait wait)
{
    uint64_t length = wait.end - wait.start;
    if (wait.stack == FG_NO_STACK ||
        !fg_window_clip(collector->options->window, &wait.start, &length))
        return;
    collector->waits_without_frames += !wait.has_frames;
    count(collector, wait.stack, wait.start, length);
}

void fg_collector_switch(struct fg_collector *collector, const struct fg_sample *thread, bool out)
{
    uint64_t time = see_time(collector, thread);
    if (!collector->measures_waits || !(thread->fields & FG_HAS_TIME) ||
        !(thread->fields & FG_HAS_TID))
        return;
    collector->switches++;
    collector->fields |= thread->fields;
    struct fg_wait wait;
    if (out)
        fg_waits_begin(&collector->waits, thread->tid, time,
                       wants_comm(collector, thread->comm) ? thread_stack(collector, thread)
                                                           : FG_NO_STACK);
    else if (fg_waits_end(&collector->waits, thread->tid, time, &wait))
        count_wait(collector, wait);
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
    for (fg_name_id id = 0; id < other->events.count; id++) {
        struct fg_text name = fg_names_text(&other->event_names, id);
        see_event(collector, name)->samples += other->events.items[id].samples;
    }
    collector->end = FG_MAX(collector->end, other->end);
    collector->fields |= other->fields;
}

static int compare_texts(const void *left, const void *right)
{
    return fg_text_compare(*(const struct fg_text *)left, *(const struct fg_text *)right);
}

/* Lists the events that were not kept, sorted, since threads meet them in any order. */
static const char *list_other_events(struct fg_collector *collector)
{
    FG_VECTOR(struct fg_text) names = {0};
    for (fg_name_id id = 0; id < collector->events.count; id++) {
        if (!collector->events.items[id].kept)
            fg_vector_push(&names, fg_names_text(&collector->event_names, id));
    }
    fg_vector_sort(&names, compare_texts);
    collector->label.count = 0;
    for (size_t i = 0; i < names.count; i++) {
        uint64_t samples = see_event(collector, names.items[i])->samples;
        fg_buffer_printf(&collector->label, "%s%s (%s sample%s)", i ? ", " : "",
                         names.items[i].length ? names.items[i].data : "an unnamed event",
                         fg_number_grouped(samples).text, fg_plural(samples));
    }
    free(names.items);
    return fg_buffer_string(&collector->label);
}

static bool check_events(struct fg_collector *collector, struct fg_error *error)
{
    const char *wanted = collector->options->event, *others = list_other_events(collector);
    if (collector->measures_waits && !collector->switches)
        return fg_fail(error, "it does not say when threads left a CPU and came back; record with "
                              "perf record -e context-switches -c 1 --switch-events -g, and give "
                              "fgraph the perf.data, or perf script --show-switch-events");
    if (!collector->measures_waits && !collector->events.count)
        return fg_fail(error, "it has no samples; record a busier or a longer run");
    if (wanted && !collector->kept_event)
        return fg_fail(error, "it has no event '%s', only %s", wanted, others);
    fg_name_id id;
    if (wanted && fg_names_find(&collector->event_names, fg_text_of(wanted), &id) &&
        !collector->events.items[id].kept)
        return fg_fail(error, "--event %s could mean %s too; say which, as --event '%s:'", wanted,
                       collector->kept_event, wanted);
    bool chosen = wanted && collector->kept_event[0];
    if (wanted && !chosen)
        fg_profile_note(collector->profile, FG_HINT,
                        "--event changes nothing here: the input names no event");
    if (*others && collector->kept_event && !(chosen && !strstr(others, wanted)))
        fg_profile_note(collector->profile, FG_HINT, "kept %s and left out %s; choose with --event",
                        collector->kept_event, others);
    return true;
}

static bool check_fields(struct fg_collector *collector, struct fg_error *error)
{
    const struct fg_read_options *options = collector->options;
    unsigned missing = ~collector->fields;
    if (options->window.given && missing & FG_HAS_TIME)
        return fg_fail(error, "its samples have no times for --time to choose by; record with "
                              "perf record -T, and keep time among perf script's -F fields");
    if (options->comm && missing & FG_HAS_COMM)
        return fg_fail(error, "its samples have no thread names for --comm to choose by; "
                              "keep comm among perf script's -F fields");
    if (options->group_by == FG_GROUP_CPU && missing & FG_HAS_CPU)
        return fg_fail(error, "its samples do not say which CPU they ran on; "
                              "record with perf record --sample-cpu, or with -a");
    if (options->group_by == FG_GROUP_PID && missing & FG_HAS_PID)
        fg_profile_note(collector->profile, FG_HINT,
                        "the samples have no process ids; print them with perf script -F +pid");
    if (collector->measures_waits && collector->waits_without_frames)
        fg_profile_note(collector->profile, FG_WARNING,
                        "%s of the waits have no stack, and are drawn by thread; stacks need "
                        "perf record -e context-switches -c 1 -g, as root",
                        fg_number_share(collector->waits_without_frames,
                                        collector->profile->columns[FG_SAMPLES].total)
                            .text);
    else if (missing & FG_HAS_CHAIN)
        fg_profile_note(collector->profile, FG_WARNING,
                        "the samples have no call graphs, so no callers are shown; record with -g");
    return true;
}

static void describe(struct fg_collector *collector)
{
    struct fg_profile *profile = collector->profile;
    struct fg_text event = fg_text_of(collector->kept_event ? collector->kept_event : "");
    if (event.length)
        profile->origin.event = fg_text_copy(fg_event_base(event));
    profile->origin.timed = collector->fields & FG_HAS_TIME;
    profile->origin.waits = collector->measures_waits;
    profile->origin.duration =
        fg_window_length(collector->options->window, collector->end - collector->start);
    if (collector->options->count_samples)
        profile->unit = FG_UNIT_SAMPLES;
    else if (collector->measures_waits)
        profile->unit = FG_UNIT_NANOSECONDS;
    else if (collector->fields & FG_HAS_PERIOD)
        profile->unit = event.length ? fg_event_unit(event) : FG_UNIT_UNKNOWN;
    else
        profile->unit = FG_UNIT_SAMPLES;
}

bool fg_collector_finish(struct fg_collector *collector, struct fg_error *error)
{
    struct fg_wait wait;
    uint64_t end = collector->end - collector->start;
    for (size_t position = 0; fg_waits_end_next(&collector->waits, &position, end, &wait);)
        count_wait(collector, wait);
    describe(collector);
    return check_events(collector, error) && check_fields(collector, error);
}
