#include "collapse/format/jfr/events.h"

#define EXECUTION_SAMPLE "jdk.ExecutionSample"
#define WALL_CLOCK_SAMPLE "profiler.WallClockSample"
#define ALLOCATION_SAMPLE "jdk.ObjectAllocationSample"
#define IN_NEW_TLAB "jdk.ObjectAllocationInNewTLAB"
#define OUTSIDE_TLAB "jdk.ObjectAllocationOutsideTLAB"
#define MONITOR_ENTER "jdk.JavaMonitorEnter"
#define THREAD_PARK "jdk.ThreadPark"
#define LIVE_OBJECT "profiler.LiveObject"

/* async-profiler files its general settings under this type. */
#define RECORDING "jdk.ActiveRecording"

#define WAIT .unit = FG_UNIT_NANOSECONDS, .weight = FG_JFR_DURATION, .is_wait = true

/* In the order of their rank. */
static const struct fg_jfr_meaning meanings[] = {
    {"cpu", EXECUTION_SAMPLE, FG_UNIT_SAMPLES},
    {"cpu-time", "jdk.CPUTimeSample", FG_UNIT_NANOSECONDS, FG_JFR_SAMPLING_PERIOD},
    {FG_JFR_WALL, WALL_CLOCK_SAMPLE, FG_UNIT_SAMPLES},
    {"alloc", ALLOCATION_SAMPLE, FG_UNIT_BYTES, FG_JFR_WEIGHT, FG_JFR_OBJECT_CLASS},
    /* The object that needs a new TLAB is a sample, which stands for all that will fill it. */
    {"alloc", IN_NEW_TLAB, FG_UNIT_BYTES, FG_JFR_TLAB_SIZE, FG_JFR_OBJECT_CLASS},
    {"alloc", OUTSIDE_TLAB, FG_UNIT_BYTES, FG_JFR_ALLOCATION_SIZE, FG_JFR_OBJECT_CLASS},
    {"live", LIVE_OBJECT, FG_UNIT_BYTES, FG_JFR_ALLOCATION_SIZE, FG_JFR_OBJECT_CLASS},
    {"malloc", "profiler.Malloc", FG_UNIT_BYTES, FG_JFR_SIZE},
    {"lock", MONITOR_ENTER, WAIT, .leaf = FG_JFR_MONITOR_CLASS, .is_in_jvm = true},
    {"park", THREAD_PARK, WAIT, .leaf = FG_JFR_PARKED_CLASS, .is_in_jvm = true},
    {"native-lock", "profiler.NativeLock", WAIT},
    {"native", "jdk.NativeMethodSample", FG_UNIT_SAMPLES},
    {"wait", "jdk.JavaMonitorWait", WAIT, .leaf = FG_JFR_MONITOR_CLASS, .is_in_jvm = true},
    {"sleep", "jdk.ThreadSleep", WAIT, .is_in_jvm = true},
    {"socket", "jdk.SocketRead", WAIT},
    {"socket", "jdk.SocketWrite", WAIT},
    {"file", "jdk.FileRead", WAIT},
    {"file", "jdk.FileWrite", WAIT},
    {"file", "jdk.FileForce", WAIT},
};

static const struct fg_jfr_meaning counted = {.unit = FG_UNIT_EVENTS, .leaf = FG_JFR_THROWN_CLASS};

static struct fg_jfr_group group_for(const struct fg_jfr_type *type, struct fg_text as)
{
    for (size_t i = 0; i < FG_COUNT(meanings); i++) {
        if (fg_text_is(as, meanings[i].type))
            return (struct fg_jfr_group){type, &meanings[i], fg_text_of(meanings[i].event)};
    }
    return (struct fg_jfr_group){type, &counted, type->name};
}

static struct fg_jfr_group *find_group(const struct fg_jfr_groups *groups, const char *type)
{
    for (size_t i = 0; i < groups->count; i++) {
        if (groups->items[i].type && fg_text_is(groups->items[i].type->name, type))
            return &groups->items[i];
    }
    return NULL;
}

/* async-profiler writes execution samples for whatever it was told to sample, such as cache misses.
 * Before version 4.0, and with --nobatch, it writes wall-clock samples so too. */
static void name_execution_samples(struct fg_jfr_groups *groups,
                                   const struct fg_jfr_settings *settings)
{
    struct fg_jfr_group *group = find_group(groups, EXECUTION_SAMPLE);
    if (!group)
        return;
    struct fg_text event = fg_jfr_setting(settings, RECORDING, "event");
    struct fg_jfr_group wall = group_for(group->type, FG_TEXT(WALL_CLOCK_SAMPLE));
    if (fg_text_is(event, FG_JFR_WALL)) {
        *group = wall;
        return;
    }
    if (event.length && !fg_text_is(event, "itimer") && !fg_text_is(event, "ctimer") &&
        !fg_text_is(event, "cpu-clock"))
        group->name = event;
    if (fg_jfr_setting(settings, EXECUTION_SAMPLE, FG_JFR_WALL).length) {
        groups->mixed = group->type;
        groups->items[groups->count - 1] = wall;
    }
}

/* Allocation samples count the same bytes as the events of TLABs, of which there are more. The
 * kind that is not used goes by the name of its type. */
static void name_allocations(struct fg_jfr_groups *groups)
{
    struct fg_jfr_group *samples = find_group(groups, ALLOCATION_SAMPLE),
                        *inside = find_group(groups, IN_NEW_TLAB),
                        *outside = find_group(groups, OUTSIDE_TLAB);
    if (!samples || !samples->count)
        return;
    struct fg_jfr_group *unused = inside && inside->count ? samples : outside;
    if (unused)
        unused->name = unused->type->name;
}

void fg_jfr_groups_init(struct fg_jfr_groups *groups, const struct fg_jfr_records *records,
                        const struct fg_jfr_settings *settings)
{
    size_t type_count = records->metadata.types.count;
    *groups = (struct fg_jfr_groups){.records = records,
                                     .items = FG_NEW(struct fg_jfr_group, type_count + 1),
                                     .count = type_count + 1};
    for (size_t i = 0; i < type_count; i++) {
        const struct fg_jfr_type *type = &records->metadata.types.items[i];
        if (type->positions[FG_JFR_STACK_TRACE])
            groups->items[i] = group_for(type, type->name);
    }
    name_execution_samples(groups, settings);
    struct fg_cursor events = fg_jfr_events_of(&records->chunk);
    for (struct fg_jfr_event event; fg_jfr_next_event(&events, &event);) {
        struct fg_jfr_group *group = fg_jfr_group_of(groups, event);
        if (group)
            group->count++;
        else if (event.type_id > FG_JFR_CHECKPOINT_EVENT && !fg_jfr_event_type(records, event))
            groups->undeclared++;
    }
    name_allocations(groups);
}

void fg_jfr_groups_free(struct fg_jfr_groups *groups)
{
    free(groups->items);
    free(groups->values.items);
    fg_buffer_free(&groups->state);
}

/* Where they are mixed, only wall-clock samples say what state their thread was in. */
struct fg_jfr_group *fg_jfr_group_of(struct fg_jfr_groups *groups, struct fg_jfr_event event)
{
    const struct fg_jfr_records *records = groups->records;
    const struct fg_jfr_type *type = fg_jfr_event_type(records, event);
    if (!type || !groups->items[type->index].type)
        return NULL;
    if (type != groups->mixed)
        return &groups->items[type->index];
    struct fg_jfr_record sample = fg_jfr_take_record(records, type, &event.body, &groups->values);
    struct fg_text state = fg_jfr_string(records, sample, FG_JFR_STATE, &groups->state);
    return &groups->items[fg_text_is(state, "STATE_DEFAULT") ? type->index : groups->count - 1];
}

size_t fg_jfr_rank_of(const struct fg_jfr_group *group)
{
    return !group->count || fg_text_equal(group->name, group->type->name) ||
                   group->meaning == &counted
               ? SIZE_MAX
               : (size_t)(group->meaning - meanings);
}

static bool is_off(struct fg_text value)
{
    return !value.length || fg_text_is(value, "0") || fg_text_starts(value, "0 ") ||
           fg_text_is(value, "off");
}

void fg_jfr_add_filter(struct fg_buffer *text, const struct fg_jfr_group *group,
                       const struct fg_jfr_settings *settings)
{
    static const struct {
        const char *name;
        const char *type, *owner; /* set where async-profiler files it under another type */
    } filters[] = {
        {"threshold"},
        {"throttle"},
        {"ratelimit"},
        {"lock"},
        {"nativelock"},
        {"nativemem"},
        {"lock", THREAD_PARK, MONITOR_ENTER},
        {"alloc", LIVE_OBJECT, IN_NEW_TLAB},
    };
    /* These are weighted to make up for the events that are left out. */
    enum fg_jfr_field_name weight = group->meaning->weight;
    if (weight == FG_JFR_WEIGHT || weight == FG_JFR_SAMPLING_PERIOD)
        return;
    const char *type = group->type->name.data;
    for (size_t i = 0; i < FG_COUNT(filters); i++) {
        struct fg_text value =
            fg_jfr_setting(settings, filters[i].owner ? filters[i].owner : type, filters[i].name);
        if (!is_off(value) && (!filters[i].type || !strcmp(filters[i].type, type)))
            fg_buffer_printf(text, "%s%s=%s", text->count ? " and " : "", filters[i].name,
                             value.data);
    }
}
