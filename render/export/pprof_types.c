#include "render/export/pprof_types.h"

#include "process/event_name.h"
#include "render/export/listing.h"

struct names {
    const char *event, *counts, *weights;
    const char *period_type; /* if not that of the weights */
};

/* Go's names, where it has the same kind of profile. */
static const struct names known_events[] = {
    {"cpu", "samples", "cpu"},
    {"cpu-clock", "samples", "cpu"},
    {"task-clock", "samples", "cpu"},
    {"cycles", "samples", "cycles"},
    {"cpu-cycles", "samples", "cpu_cycles"},
    {FG_WALL_CLOCK, "wall_samples", "wall"},
    {FG_LATENCY, "calls", "latency"},
    {FG_ALLOC_EVENT, "alloc_objects", "alloc_space", "space"},
    {FG_LIVE_ALLOC_EVENT, "inuse_objects", "inuse_space", "space"},
    {"alloc_space", "alloc_objects", "alloc_space", "space"},
    {"inuse_space", "inuse_objects", "inuse_space", "space"},
};

static const struct names *known_names(const struct fg_profile *profile)
{
    static const struct names waits = {.counts = "waits", .weights = "off_CPU"},
                              unknown = {.counts = "samples", .weights = "weight"};
    const char *event = profile->origin.event;
    if (profile->origin.waits)
        return &waits;
    if (profile->unit == FG_UNIT_UNKNOWN || (profile->unit == FG_UNIT_SAMPLES && !event))
        return &unknown;
    for (size_t i = 0; event && i < FG_COUNT(known_events); i++) {
        if (!strcmp(event, known_events[i].event))
            return &known_events[i];
    }
    return NULL;
}

/* Spells an event's name so that servers accept it, and do not take it for CPU time. */
static char *spell_event(const struct fg_profile *profile)
{
    const char *event = profile->origin.event;
    if (!event || !*event)
        event = profile->unit == FG_UNIT_NANOSECONDS ? "time" : fg_unit_name(profile->unit);
    char *name = fg_format("%s%s", fg_is_digit(*event) ? "_" : "", event);
    for (char *at = name; *at; at++) {
        char lower = (char)(*at | 0x20);
        if (!fg_is_digit(*at) && (lower < 'a' || lower > 'z'))
            *at = '_';
    }
    for (char *at = name; (at = strstr(at, "cpu"));) {
        for (const char *capital = "CPU"; *capital;)
            *at++ = *capital++;
    }
    return name;
}

/* The mean weight of a sample. Waits, calls and allocations have sizes, and so no period. */
static uint64_t period_of(const struct fg_profile *profile)
{
    uint64_t weight = profile->columns[FG_WEIGHTS].total;
    uint64_t samples = profile->columns[FG_SAMPLES].total;
    if (!samples || profile->origin.waits || fg_profile_has_sizes(profile))
        return 1;
    return FG_MAX((weight + samples / 2) / samples, 1);
}

struct fg_pprof_types fg_pprof_types_of(const struct fg_profile *profile)
{
    const struct names *known = known_names(profile);
    const char *unit = fg_listing_unit(profile);
    struct fg_pprof_types types = {.unit = unit ? unit : "count", .period = period_of(profile)};
    types.weights = known ? fg_format("%s", known->weights) : spell_event(profile);
    types.counts = known ? fg_format("%s", known->counts) : fg_format("%s_samples", types.weights);

    /* Where a sample weighs 1, its count is the only column. */
    bool has_counts = profile->columns[FG_SAMPLES].total;
    bool is_counts =
        profile->unit == FG_UNIT_SAMPLES || (profile->unit == FG_UNIT_UNKNOWN && !has_counts);
    if (is_counts || !has_counts) {
        free(is_counts ? types.weights : types.counts);
        types.weights = is_counts ? types.counts : types.weights;
        types.counts = NULL;
    }
    types.period_type =
        known && known->period_type && !is_counts ? known->period_type : types.weights;
    return types;
}

void fg_pprof_types_free(struct fg_pprof_types *types)
{
    free(types->counts);
    free(types->weights);
}
