/* plan_events.c: events as perf record -e spells them. */
#include "record/plan.h"

#include <errno.h>
#include <glob.h>

#define PMUS "/sys/bus/event_source/devices"

/* Only the PMU of a kind of core lists its `cpus`. */
void fg_plan_find_core_types(struct fg_plan *plan)
{
    glob_t found;
    struct fg_buffer type = {0};
    bool is_hybrid = glob(PMUS "/*/cpus", 0, NULL, &found) == 0 && found.gl_pathc > 1;
    for (size_t i = 0; is_hybrid && i < found.gl_pathc; i++) {
        const char *path = found.gl_pathv[i];
        fg_ids_parse(fg_system_read(&type, "%.*stype", (int)(strlen(path) - strlen("cpus")), path),
                     &plan->core_types);
    }
    fg_buffer_free(&type);
    globfree(&found);
}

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

/* Each type of core counts for itself. The copies have one name, and so are drawn as one event. */
static void add_for_each_core_type(struct fg_plan *plan, struct perf_event_attr attr)
{
    if (!plan->core_types.count ||
        (attr.type != PERF_TYPE_HARDWARE && attr.type != PERF_TYPE_HW_CACHE)) {
        fg_perf_events_add(&plan->events, &attr);
        return;
    }
    for (size_t i = 0; i < plan->core_types.count; i++) {
        attr.config = (uint32_t)attr.config | (uint64_t)plan->core_types.items[i] << 32;
        fg_perf_events_add(&plan->events, &attr);
    }
}

static bool add_event(struct fg_plan *plan, struct fg_text spelling, struct fg_error *error)
{
    struct perf_event_attr attr = fg_plain_attr(PERF_TYPE_TRACEPOINT, 0);
    struct fg_text rest = spelling, first = fg_text_take_until(&rest, ':'), name = first;
    if (fg_text_first(spelling, '*') || fg_text_first(spelling, '{') || fg_text_is(first, "dummy"))
        return fg_fail(error,
                       "-e takes no patterns, groups or dummy, as in '%.*s'; list the events to "
                       "sample, with commas",
                       FG_PRINTED(spelling));
    if (!fg_perf_event_parse(first, &attr)) {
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
        attr = fg_plain_attr(PERF_TYPE_TRACEPOINT, id);
        name = fg_text_between(first.data, fg_text_end(second));
    }
    if (!apply_modifiers(plan, rest, &attr))
        return fg_fail(error, "'%.*s' has an unknown modifier; they are u, k and p",
                       FG_PRINTED(spelling));
    /* Apple's PMUs cannot do without this, and some others cannot do it. */
    attr.exclude_guest =
        attr.type != PERF_TYPE_TRACEPOINT && !fg_event_is_accepted(&attr) && errno == EOPNOTSUPP;
    for (size_t i = 0; i < plan->events.list.count; i++) {
        if (!memcmp(&plan->events.list.items[i]->attr, &attr, sizeof attr))
            return fg_fail(error, "-e names %.*s twice", FG_PRINTED(spelling));
    }
    add_for_each_core_type(plan, attr);
    if (attr.type == PERF_TYPE_TRACEPOINT)
        fg_perf_event_rename(fg_vector_last(&plan->events.list), name);
    return true;
}

bool fg_plan_add_events(struct fg_plan *plan, const char *list, struct fg_error *error)
{
    struct fg_text rest = fg_text_of(list);
    do {
        if (!add_event(plan, fg_text_trim(fg_text_take_until(&rest, ',')), error))
            return false;
    } while (rest.length);
    return true;
}
