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

static bool lacks_event(const struct fg_profile *profile)
{
    return profile->unit == FG_UNIT_UNKNOWN ||
           (profile->unit == FG_UNIT_SAMPLES && !profile->origin.event);
}

static const struct names *known_names(const struct fg_profile *profile)
{
    static const struct names waits = {.counts = "waits", .weights = "off_CPU"},
                              unknown = {.counts = "samples", .weights = "weight"};
    const char *event = profile->origin.event;
    if (profile->origin.waits)
        return &waits;
    if (lacks_event(profile))
        return &unknown;
    for (size_t i = 0; event && i < FG_COUNT(known_events); i++) {
        if (!strcmp(event, known_events[i].event))
            return &known_events[i];
    }
    return NULL;
}

static const char *event_of(const struct fg_profile *profile)
{
    if (profile->origin.event)
        return profile->origin.event;
    return profile->unit == FG_UNIT_NANOSECONDS ? "time" : fg_unit_name(profile->unit);
}

/* Spells an event's name so that servers accept it, and do not take it for CPU time. */
static char *spell(const char *event)
{
    char *name = fg_format("%s%s", !*event || fg_is_digit(*event) ? "_" : "", event);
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

struct fg_pprof_types fg_pprof_types_of(const struct fg_profile *profile, const char *count_name)
{
    bool is_named = count_name && lacks_event(profile);
    const struct names *known = is_named ? NULL : known_names(profile);
    char *weights =
        known ? fg_format("%s", known->weights) : spell(is_named ? count_name : event_of(profile));
    char *counts = known ? fg_format("%s", known->counts) : fg_format("%s_samples", weights);

    /* Where a sample weighs 1, its count is the only column. */
    bool has_counts = profile->columns[FG_SAMPLES].total && profile->unit != FG_UNIT_SAMPLES;
    bool is_counts = !is_named && !has_counts &&
                     (profile->unit == FG_UNIT_SAMPLES || profile->unit == FG_UNIT_UNKNOWN);
    const char *unit = fg_listing_unit(profile);
    struct fg_pprof_types types = {
        .counts = has_counts ? counts : NULL,
        .weights = is_counts ? counts : weights,
        .unit = unit ? unit : "count",
        .period = period_of(profile),
    };
    types.period_type =
        known && known->period_type && !is_counts ? known->period_type : types.weights;
    if (!has_counts)
        free(is_counts ? weights : counts);
    return types;
}

void fg_pprof_types_free(struct fg_pprof_types *types)
{
    free(types->counts);
    free(types->weights);
}
