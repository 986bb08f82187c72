#include "record/perf_events/event_list.h"

#include <errno.h>

static bool has_modifier(struct fg_text modifiers, char letter)
{
    return fg_text_first(modifiers, letter);
}

static bool apply_modifiers(const struct fg_plan *plan, struct fg_text modifiers,
                            struct perf_event_attr *attr)
{
    bool has_level = has_modifier(modifiers, 'u') || has_modifier(modifiers, 'k');
    attr->exclude_user = has_level && !has_modifier(modifiers, 'u');
    attr->exclude_kernel = has_level ? !has_modifier(modifiers, 'k')
                                     : !plan->sees_kernel && attr->type != PERF_TYPE_TRACEPOINT;
    attr->exclude_callchain_kernel = attr->exclude_kernel;
    for (size_t i = 0; i < modifiers.length; i++) {
        if (modifiers.data[i] == 'p' && attr->precise_ip < 3)
            attr->precise_ip++;
        else if (!strchr("ukP", modifiers.data[i]))
            return false;
    }
    return true;
}

/* A hybrid CPU needs one evsel per core type. They share a name, and so are drawn as one event. */
static void add_for_each_core_type(struct fg_plan *plan, struct perf_event_attr attr)
{
    if (!plan->core_types.count ||
        (attr.type != PERF_TYPE_HARDWARE && attr.type != PERF_TYPE_HW_CACHE)) {
        fg_evlist_add(&plan->evlist, &attr);
        return;
    }
    for (size_t i = 0; i < plan->core_types.count; i++) {
        attr.config = (uint32_t)attr.config | (uint64_t)plan->core_types.items[i] << 32;
        fg_evlist_add(&plan->evlist, &attr);
    }
}

static bool add_event(struct fg_plan *plan, struct fg_text spelling, struct fg_error *error)
{
    struct perf_event_attr attr = fg_perf_attr(PERF_TYPE_TRACEPOINT, 0);
    struct fg_text rest = spelling, first = fg_text_take_until(&rest, ':'), name = first;
    if (fg_text_first(spelling, '*') || fg_text_first(spelling, '{') || fg_text_is(first, "dummy"))
        return fg_fail(error,
                       "-e takes no patterns, groups or dummy, as in '%.*s'; list the events to "
                       "sample, with commas",
                       FG_PRINTED(spelling));
    if (!fg_perf_attr_parse(first, &attr)) {
        if (!rest.length || fg_text_first(spelling, '/') || apply_modifiers(plan, rest, &attr))
            return fg_fail(error,
                           "there is no event '%.*s'; -e takes names such as cycles, cpu-clock, "
                           "page-faults and LLC-load-misses, "
                           "raw codes such as r01c4, and tracepoints such as sched:sched_switch",
                           FG_PRINTED(spelling));
        struct fg_text second = fg_text_take_until(&rest, ':');
        uint64_t id;
        if (!fg_tracefs_find(&plan->tracefs, first, second, &id, error))
            return false;
        attr = fg_perf_attr(PERF_TYPE_TRACEPOINT, id);
        name = fg_text_between(first.data, fg_text_end(second));
    }
    if (!apply_modifiers(plan, rest, &attr))
        return fg_fail(error, "'%.*s' has an unknown modifier; they are u, k and p",
                       FG_PRINTED(spelling));
    /* Apple's PMUs require exclude_guest, and some others refuse it. */
    attr.exclude_guest = attr.type != PERF_TYPE_TRACEPOINT && !fg_perf_event_is_accepted(&attr) &&
                         errno == EOPNOTSUPP;
    for (size_t i = 0; i < plan->evlist.count; i++) {
        if (!memcmp(&plan->evlist.items[i]->attr, &attr, sizeof attr))
            return fg_fail(error, "-e names %.*s twice", FG_PRINTED(spelling));
    }
    add_for_each_core_type(plan, attr);
    if (attr.type == PERF_TYPE_TRACEPOINT)
        fg_evsel_rename(fg_vector_last(&plan->evlist), name);
    return true;
}

bool fg_plan_add_event_list(struct fg_plan *plan, const char *list, struct fg_error *error)
{
    struct fg_text rest = fg_text_of(list);
    do {
        if (!add_event(plan, fg_text_trim(fg_text_take_until(&rest, ',')), error))
            return false;
    } while (rest.length);
    return true;
}
