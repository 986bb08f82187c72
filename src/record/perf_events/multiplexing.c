#include "record/perf_events/multiplexing.h"

#include "base/number.h"

#include <sched.h>
#include <unistd.h>

/* The events of a recording are not turned on and off at the same instant. */
enum { MIN_RUNNING_PERCENT = 95 };

static bool needs_counter(const struct perf_event_attr *attr)
{
    return attr->type != PERF_TYPE_SOFTWARE && attr->type != PERF_TYPE_TRACEPOINT;
}

static bool join_group(struct fg_descriptors *group, const struct fg_cores *cores,
                       struct perf_event_attr attr, int32_t cpu)
{
    attr = fg_cores_address(cores, attr, cpu);
    attr.disabled = !group->count;
    attr.read_format = FG_READING_FORMAT;
    int descriptor = fg_perf_event_open_in(&attr, 0, cpu, group->count ? group->items[0] : -1, 0);
    if (descriptor >= 0)
        fg_vector_push(group, descriptor);
    return descriptor >= 0;
}

static bool does_run(const struct fg_descriptors *group)
{
    struct fg_reading reading;
    fg_descriptors_enable(group, true);
    return fg_reading_take(group->items[0], &reading) && reading.running;
}

/* The kernel refuses a group that is larger than the PMU. It never runs one that does not fit
 * beside the pinned events, such as the NMI watchdog's, but that shows only on fgraph's own CPU. */
static bool fit_on_cpu(const struct fg_plan *plan, const struct perf_event_attr *extra,
                       size_t extra_count, int32_t cpu)
{
    struct fg_descriptors group = {0};
    bool fits = true;
    for (size_t i = 0; fits && i < plan->evlist.count; i++) {
        const struct fg_evsel *evsel = plan->evlist.items[i];
        if (needs_counter(&evsel->attr) && fg_evsel_is_on_cpu(evsel, cpu))
            fits = join_group(&group, &plan->cores, evsel->attr, cpu);
    }
    for (size_t i = 0; fits && i < extra_count; i++)
        fits = join_group(&group, &plan->cores, extra[i], cpu);
    fits = fits && (!group.count || does_run(&group) || sched_getcpu() != cpu);
    fg_descriptors_close(&group);
    return fits;
}

bool fg_has_spare_counters(const struct fg_plan *plan, const struct perf_event_attr *extra,
                           size_t extra_count)
{
    bool fits = fit_on_cpu(plan, extra, extra_count, sched_getcpu());
    for (size_t i = 0; fits && i < plan->cores.count; i++)
        fits = fit_on_cpu(plan, extra, extra_count, plan->cores.items[i].cpus.items[0]);
    return fits;
}

static struct fg_reading sum_times(const struct fg_targets *targets, const struct fg_evsel *evsel)
{
    struct fg_reading sum = {0}, reading;
    for (size_t i = 0; i < targets->events.count; i++) {
        if (!fg_reading_take(targets->events.items[i], &reading) ||
            fg_evlist_find(&targets->plan->evlist, reading.id) != evsel)
            continue;
        sum.enabled += reading.enabled;
        sum.running += reading.running;
    }
    return sum;
}

/* A thread's event on one CPU counts as enabled while the thread runs on any. So its times tell
 * nothing unless the event is open on all. */
static void note_multiplexing(const struct fg_targets *targets, const struct fg_evsel *evsel,
                              struct fg_profile *description)
{
    bool is_wide = fg_record_is_wide(targets->options);
    if (!is_wide && (evsel->cpus.count || targets->cpus->count < targets->online.count))
        return;
    struct fg_reading sum = sum_times(targets, evsel);
    uint64_t possible = is_wide ? sum.enabled : sum.enabled / targets->online.count;
    if (sum.running < possible / 100 * MIN_RUNNING_PERCENT)
        fg_profile_note(description, FG_WARNING,
                        "%s was multiplexed, and sampled for only %s of the time, so its totals "
                        "are too low; record fewer events, or stop what else uses the counters",
                        evsel->name, fg_number_share(sum.running, possible).text);
}

static size_t count_cpus(const struct fg_targets *targets, const char *event)
{
    const struct fg_evlist *evlist = &targets->plan->evlist;
    size_t count = 0;
    for (size_t i = 0; i < evlist->count; i++) {
        for (size_t k = 0; k < targets->cpus->count; k++)
            count += !strcmp(evlist->items[i]->name, event) &&
                     fg_evsel_is_on_cpu(evlist->items[i], targets->cpus->items[k]);
    }
    return count;
}

void fg_note_partial_events(const struct fg_targets *targets, struct fg_profile *description)
{
    for (size_t i = 0; i < targets->plan->evlist.count; i++) {
        const struct fg_evsel *evsel = targets->plan->evlist.items[i];
        if (!needs_counter(&evsel->attr))
            continue;
        note_multiplexing(targets, evsel, description);
        size_t cpus = count_cpus(targets, evsel->name);
        if (cpus < targets->cpus->count)
            fg_profile_note(description, FG_WARNING,
                            "%s exists on only %zu of the %zu CPUs, so what ran on the others is "
                            "missing; keep the program on those with taskset",
                            evsel->name, cpus, targets->cpus->count);
    }
}
