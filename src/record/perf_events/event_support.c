#include "record/perf_events/event_support.h"

#include <errno.h>

enum { TRIAL_PERIOD = 1000000 };

/* Some PMUs check precise_ip only for an event that samples. */
static bool is_accepted(const struct fg_cores *cores, struct perf_event_attr attr, int32_t cpu)
{
    attr.freq = false;
    attr.sample_period = TRIAL_PERIOD;
    return fg_cores_accept(cores, attr, cpu);
}

/* Returns whether the CPU has the event. */
static bool fit_to_cpu(struct perf_event_attr *attr, const struct fg_cores *cores, int32_t cpu,
                       unsigned min_precision)
{
    struct perf_event_attr trial = *attr;
    trial.precise_ip = min_precision & 3;
    /* Apple's PMUs require exclude_guest, and some others refuse it. */
    if (!is_accepted(cores, trial, cpu) && errno == EOPNOTSUPP)
        attr->exclude_guest = trial.exclude_guest = true;
    if (!is_accepted(cores, trial, cpu) && errno == ENOENT)
        return false;
    while (attr->precise_ip > min_precision && !is_accepted(cores, *attr, cpu))
        attr->precise_ip--;
    return true;
}

void fg_evsel_fit_to_cores(struct fg_evsel *evsel, const struct fg_cores *cores,
                           bool wants_max_precision)
{
    /* Closing a tracepoint is slow, and it has nothing to fit. */
    if (evsel->attr.type == PERF_TYPE_TRACEPOINT)
        return;
    unsigned min_precision = evsel->attr.precise_ip;
    if (wants_max_precision)
        evsel->attr.precise_ip = 3;
    if (evsel->cpus.count || !cores->count) {
        fit_to_cpu(&evsel->attr, cores, evsel->cpus.count ? evsel->cpus.items[0] : -1,
                   min_precision);
        return;
    }
    bool is_everywhere = true;
    for (size_t i = 0; i < cores->count; i++) {
        const struct fg_ids *cpus = &cores->items[i].cpus;
        if (fit_to_cpu(&evsel->attr, cores, cpus->items[0], min_precision))
            fg_ids_add_all(&evsel->cpus, cpus);
        else
            is_everywhere = false;
    }
    if (is_everywhere)
        evsel->cpus.count = 0;
}
