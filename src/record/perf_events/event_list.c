#include "record/perf_events/event_list.h"

#include "record/perf_events/event_support.h"
#include "record/perf_events/event_terms.h"
#include "record/probes/events.h"

/* One event of a list: NAME[:MODIFIERS], or NAME/TERMS/[MODIFIERS]. */
struct spelling {
    struct fg_text whole, name, terms, modifiers;
    struct fg_text group_modifiers;
    bool has_slashes;
};

static bool are_modifiers(struct fg_text text)
{
    for (size_t i = 0; i < text.length; i++) {
        if (!strchr("ukpP", text.data[i]))
            return false;
    }
    return true;
}

static bool check_modifiers(struct fg_text modifiers, struct fg_text whole, struct fg_error *error)
{
    return are_modifiers(modifiers) ||
           fg_fail(error, "'%.*s' has an unknown modifier; they are u, k, p and P",
                   FG_PRINTED(whole));
}

static unsigned count_modifier(const struct spelling *spelling, char letter)
{
    unsigned count = 0;
    for (size_t i = 0; i < spelling->modifiers.length; i++)
        count += spelling->modifiers.data[i] == letter;
    for (size_t i = 0; i < spelling->group_modifiers.length; i++)
        count += spelling->group_modifiers.data[i] == letter;
    return count;
}

static void apply_modifiers(const struct fg_plan *plan, const struct spelling *spelling,
                            struct perf_event_attr *attr)
{
    bool has_user = count_modifier(spelling, 'u'), has_kernel = count_modifier(spelling, 'k');
    attr->exclude_user = has_kernel && !has_user;
    attr->exclude_kernel =
        !has_kernel && (has_user || (!plan->sees_kernel && attr->type != PERF_TYPE_TRACEPOINT));
    attr->exclude_callchain_kernel = attr->exclude_kernel;
    attr->precise_ip = FG_MIN(count_modifier(spelling, 'p'), 3) & 3;
}

/* A rate that is given as a term is never adjusted. */
static bool check_evsel(const struct fg_evsel *evsel, struct fg_error *error)
{
    const struct perf_event_attr *attr = &evsel->attr;
    long max_rate = fg_perf_setting("max_sample_rate");
    if (fg_evsel_is_tracker(evsel))
        return fg_fail(error, "the dummy event has no samples");
    if (attr->freq && max_rate > 0 && attr->sample_freq > (uint64_t)max_rate)
        return fg_fail(error, "freq is above kernel.perf_event_max_sample_rate, which is %ld",
                       max_rate);
    if (!attr->freq && attr->sample_period && attr->sample_period < FG_MIN_CLOCK_PERIOD &&
        fg_perf_attr_is_clock(attr))
        return fg_fail(error, "the period of a clock is at least %d nanoseconds",
                       FG_MIN_CLOCK_PERIOD);
    return true;
}

/* `name` is empty for an event that is named after its attr. */
static bool add_evsel(struct fg_plan *plan, const struct spelling *spelling,
                      const struct fg_pmu *pmu, struct perf_event_attr attr, struct fg_text name,
                      struct fg_error *error)
{
    bool ok = fg_event_terms_apply(spelling->terms, pmu, &attr, &name, error);
    apply_modifiers(plan, spelling, &attr);
    struct fg_evsel *evsel = fg_evlist_add(&plan->evlist, &attr);
    if (!ok || !check_evsel(evsel, error)) {
        fg_error_locate(error, "%.*s", FG_PRINTED(spelling->whole));
        return false;
    }
    if (pmu && plan->cores.count)
        fg_ids_add_all(&evsel->cpus, &pmu->cpus);
    fg_evsel_fit_to_cores(evsel, &plan->cores, count_modifier(spelling, 'P'));
    free(evsel->name);
    evsel->name = name.length ? fg_text_copy(name) : fg_perf_attr_name(&evsel->attr);
    return true;
}

/* `name` is SYSTEM:NAME. */
static bool add_tracepoint(struct fg_plan *plan, const struct spelling *spelling,
                           struct fg_text name, struct fg_error *error)
{
    struct fg_text rest = name, system = fg_text_take_until(&rest, ':');
    uint64_t id;
    return fg_tracefs_find(&plan->tracefs, system, rest, &id, error) &&
           add_evsel(plan, spelling, NULL, fg_perf_attr(PERF_TYPE_TRACEPOINT, id), name, error);
}

static bool is_glob(struct fg_text name)
{
    return fg_text_first(name, '*') || fg_text_first(name, '?') || fg_text_first(name, '[');
}

static bool add_tracepoints(struct fg_plan *plan, const struct spelling *spelling,
                            struct fg_error *error)
{
    if (!is_glob(spelling->name))
        return add_tracepoint(plan, spelling, spelling->name, error);
    struct fg_buffer matches = {0};
    bool ok = fg_tracefs_match(&plan->tracefs, spelling->name, &matches, error);
    for (struct fg_text lines = fg_buffer_text(&matches); ok && lines.length;)
        ok = add_tracepoint(plan, spelling, fg_text_take_until(&lines, '\n'), error);
    fg_buffer_free(&matches);
    return ok;
}

/* NAME is a PMU, or else an event that PMUs list. The evsels of several PMUs share a name, and so
 * are drawn as one event. */
static bool add_pmu_events(struct fg_plan *plan, struct spelling spelling, struct fg_error *error)
{
    struct fg_pmus pmus = {0};
    struct fg_buffer terms = {0};
    if (spelling.terms.length)
        fg_pmus_match(&pmus, spelling.name);
    if (!pmus.count && spelling.name.length && !is_glob(spelling.name)) {
        fg_pmus_find(&pmus, "events/", spelling.name);
        fg_buffer_printf(&terms, "%.*s,%.*s", FG_PRINTED(spelling.name),
                         FG_PRINTED(spelling.terms));
        spelling.terms = fg_buffer_text(&terms);
    }
    bool ok = pmus.count ||
              fg_fail(error,
                      "there is no event '%.*s'; -e takes names such as cycles, cpu-clock, "
                      "page-faults and LLC-load-misses, raw codes such as r01c4, tracepoints such "
                      "as sched:sched_switch or 'sched:*', probes such as uprobe:FUNCTION, and "
                      "PMU/TERMS/ for those in " FG_PMU_DIRECTORY,
                      FG_PRINTED(spelling.whole));
    for (size_t i = 0; ok && i < pmus.count; i++)
        ok = add_evsel(plan, &spelling, &pmus.items[i], fg_perf_attr(pmus.items[i].type, 0),
                       spelling.whole, error);
    fg_buffer_free(&terms);
    fg_pmus_free(&pmus);
    return ok;
}

/* What follows a colon is a tracepoint's name, unless it can only be modifiers. */
static void split_at_colon(struct spelling *spelling)
{
    struct perf_event_attr attr;
    struct fg_text rest = spelling->whole, last = fg_text_take_until(&rest, ':');
    if (!are_modifiers(rest) && !fg_perf_attr_parse(last, &attr))
        last = fg_text_take_until(&rest, ':');
    spelling->name = fg_text_before(spelling->whole, fg_text_end(last));
    spelling->modifiers = rest;
}

static bool split(struct spelling *spelling, struct fg_error *error)
{
    struct fg_text whole = spelling->whole;
    const char *open = fg_text_first(whole, '/'), *close = fg_text_last(whole, '/');
    if (open && open == close)
        return fg_fail(error, "'%.*s' lacks the slash that ends its terms", FG_PRINTED(whole));
    spelling->has_slashes = open;
    if (open) {
        spelling->name = fg_text_before(whole, open);
        spelling->terms = fg_text_between(open + 1, close);
        spelling->modifiers = fg_text_from(whole, close + 1);
        fg_text_drop_prefix(&spelling->modifiers, ":");
    } else {
        split_at_colon(spelling);
    }
    return check_modifiers(spelling->modifiers, whole, error);
}

static bool add_evsels(struct fg_plan *plan, const struct spelling *spelling,
                       struct fg_error *error)
{
    struct perf_event_attr attr = fg_perf_attr(0, 0);
    if (fg_perf_attr_parse(spelling->name, &attr))
        return add_evsel(plan, spelling, NULL, attr,
                         spelling->has_slashes ? spelling->whole : FG_TEXT(""), error);
    return fg_text_first(spelling->name, ':') ? add_tracepoints(plan, spelling, error)
                                              : add_pmu_events(plan, *spelling, error);
}

static bool add_probe(struct fg_plan *plan, struct fg_text whole, struct fg_error *error)
{
    uint64_t id;
    if (fg_define_probe_event(plan, whole, &id, error))
        return add_evsel(plan, &(struct spelling){.whole = whole}, NULL,
                         fg_perf_attr(PERF_TYPE_TRACEPOINT, id), whole, error);
    fg_error_locate(error, "%.*s", FG_PRINTED(whole));
    return false;
}

static struct fg_text take_event(struct fg_text *list)
{
    return fg_is_probe_event(*list) ? fg_take_probe_event(list) : fg_event_list_take(list);
}

static bool add_event(struct fg_plan *plan, struct spelling spelling, struct fg_error *error)
{
    const struct fg_evlist *evlist = &plan->evlist;
    size_t first = evlist->count;
    if (!(fg_is_probe_event(spelling.whole)
              ? add_probe(plan, spelling.whole, error)
              : split(&spelling, error) && add_evsels(plan, &spelling, error)))
        return false;
    for (size_t i = 0; i < first; i++) {
        for (size_t k = first; k < evlist->count; k++) {
            if (!strcmp(evlist->items[i]->name, evlist->items[k]->name))
                return fg_fail(error, "-e names %s twice", evlist->items[k]->name);
        }
    }
    return true;
}

/* [NAME]{EVENT,...}[:MODIFIERS] */
static bool add_group(struct fg_plan *plan, struct fg_text group, struct fg_error *error)
{
    const char *open = fg_text_first(group, '{'), *close = fg_text_last(group, '}');
    if (!close || close < open)
        return fg_fail(error, "'%.*s' lacks the brace that ends its group", FG_PRINTED(group));
    struct fg_text members = fg_text_between(open + 1, close);
    struct fg_text modifiers = fg_text_from(group, close + 1);
    fg_text_drop_prefix(&modifiers, ":");
    if (!check_modifiers(modifiers, group, error))
        return false;
    size_t leader = plan->evlist.count;
    do {
        struct spelling member = {.whole = take_event(&members), .group_modifiers = modifiers};
        if (!add_event(plan, member, error))
            return false;
    } while (members.length);
    for (size_t i = leader + 1; i < plan->evlist.count; i++)
        plan->evlist.items[i]->is_group_member = true;
    return true;
}

bool fg_plan_add_event_list(struct fg_plan *plan, const char *list, struct fg_error *error)
{
    struct fg_text rest = fg_text_of(list);
    do {
        struct fg_text item = take_event(&rest);
        bool is_group = fg_text_first(item, '{') && !fg_is_probe_event(item);
        if (!(is_group ? add_group(plan, item, error)
                       : add_event(plan, (struct spelling){.whole = item}, error)))
            return false;
    } while (rest.length);
    return true;
}
