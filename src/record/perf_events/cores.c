#include "record/perf_events/cores.h"

#include "base/files.h"
#include "record/perf_events/pmu.h"

void fg_cores_find(struct fg_cores *cores)
{
    struct fg_pmus pmus = {0};
    fg_pmus_find(&pmus, "cpus", FG_TEXT(""));
    *cores = (struct fg_cores){.has_extended_types = true};
    for (size_t i = 0; pmus.count > 1 && i < pmus.count; i++) {
        struct fg_pmu *pmu = &pmus.items[i];
        if (!pmu->cpus.count)
            continue;
        fg_vector_push(cores, (struct fg_core_type){.pmu_type = pmu->type, .cpus = pmu->cpus});
        pmu->cpus = (struct fg_ids){0};
    }
    fg_pmus_free(&pmus);
    /* Arm's PMUs refuse them before Linux 6.6. The kernel then picks the PMU by the event's CPU. */
    struct perf_event_attr cycles = fg_perf_attr(PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES);
    cycles.exclude_guest = true;
    cores->has_extended_types =
        cores->count && fg_cores_accept(cores, cycles, cores->items[0].cpus.items[0]);
}

void fg_cores_free(struct fg_cores *cores)
{
    for (size_t i = 0; i < cores->count; i++)
        free(cores->items[i].cpus.items);
    free(cores->items);
}

struct perf_event_attr fg_cores_address(const struct fg_cores *cores, struct perf_event_attr attr,
                                        int32_t cpu)
{
    bool is_generic = attr.type == PERF_TYPE_HARDWARE || attr.type == PERF_TYPE_HW_CACHE;
    for (size_t i = 0; i < cores->count; i++) {
        const struct fg_core_type *core = &cores->items[i];
        if (!fg_ids_contain(&core->cpus, cpu))
            continue;
        if (attr.type == PERF_TYPE_RAW)
            attr.type = core->pmu_type;
        else if (is_generic && cores->has_extended_types)
            attr.config |= (uint64_t)core->pmu_type << 32;
    }
    return attr;
}

bool fg_cores_accept(const struct fg_cores *cores, struct perf_event_attr attr, int32_t cpu)
{
    attr = fg_cores_address(cores, attr, cpu);
    int descriptor = fg_perf_event_open(&attr, 0, cpu, 0);
    fg_close(descriptor);
    return descriptor >= 0;
}
