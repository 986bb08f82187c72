#include "process/event_name.h"

static bool is_core_type(struct fg_text pmu)
{
    return fg_text_is(pmu, "cpu_core") || fg_text_is(pmu, "cpu_atom") ||
           fg_text_is(pmu, "cpu_lowpower") || fg_text_starts(pmu, "armv") ||
           fg_text_starts(pmu, "apple_");
}

static struct fg_text without_core_type(struct fg_text name)
{
    struct fg_text rest = name;
    return is_core_type(fg_text_take_until(&rest, '/')) && rest.length ? rest : name;
}

static bool is_modifiers(struct fg_text text)
{
    for (size_t i = 0; i < text.length; i++) {
        if (!text.data[i] || !strchr("ukhIGHpPSDWebRX", text.data[i]))
            return false;
    }
    return true;
}

struct fg_text fg_event_base(struct fg_text name)
{
    struct fg_text inner = without_core_type(name);
    bool in_slashes = inner.data != name.data || fg_text_drop_prefix(&inner, "cpu/");
    struct fg_text terms = inner;
    struct fg_text base = fg_text_take_until(&terms, '/');
    /* "cpu-clock/freq=99/" is an event with terms, but "msr/tsc/" an event of another PMU. */
    bool has_terms = fg_text_first(terms, '=') || fg_text_starts(terms, "/");
    if (!in_slashes && terms.length && !has_terms)
        return name;
    if (in_slashes && !fg_text_first(fg_text_before(base, base.data + FG_MIN(base.length, 7)), '='))
        base = fg_text_take_until(&base, ',');
    const char *colon = fg_text_last(base, ':');
    return colon && is_modifiers(fg_text_from(base, colon + 1)) ? fg_text_before(base, colon)
                                                                : base;
}

bool fg_event_same(struct fg_text a, struct fg_text b)
{
    return fg_text_equal(without_core_type(a), without_core_type(b));
}

bool fg_event_matches(struct fg_text name, const char *wanted)
{
    struct fg_text exact = fg_text_of(wanted);
    if (fg_text_drop_suffix(&exact, ":"))
        return fg_text_equal(name, exact);
    struct fg_text inner = without_core_type(name);
    fg_text_drop_suffix(&inner, "/");
    return fg_text_equal(name, exact) || fg_text_equal(inner, exact) ||
           fg_text_equal(fg_event_base(name), exact);
}

enum fg_unit fg_event_unit(struct fg_text name)
{
    struct fg_text base = fg_event_base(name);
    bool is_clock = fg_text_is(base, "cpu-clock") || fg_text_is(base, "task-clock") ||
                    fg_text_is(base, "offcpu-time") || fg_text_is(base, FG_LATENCY) ||
                    fg_text_starts(base, "sched:sched_stat_");
    if (fg_text_is(base, FG_ALLOC_EVENT) || fg_text_is(base, FG_LIVE_ALLOC_EVENT))
        return FG_UNIT_BYTES;
    return is_clock ? FG_UNIT_NANOSECONDS : FG_UNIT_EVENTS;
}

bool fg_event_is_switch(struct fg_text name)
{
    struct fg_text base = fg_event_base(name);
    return fg_text_is(base, "context-switches") || fg_text_is(base, "cs") ||
           fg_text_is(base, "sched:sched_switch");
}

bool fg_event_is_wait(struct fg_text name)
{
    return fg_text_starts(name, "offcpu-time");
}
