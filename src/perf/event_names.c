/* event_names.c: perf's names for the events that every kernel has. */
#include "perf/evlist.h"

#include <inttypes.h>

/* Indexed by config. An event's aliases follow its usual name. */
static const char *const hardware[] = {
    "cycles cpu-cycles",
    "instructions",
    "cache-references",
    "cache-misses",
    "branches branch-instructions",
    "branch-misses",
    "bus-cycles",
    "stalled-cycles-frontend idle-cycles-frontend",
    "stalled-cycles-backend idle-cycles-backend",
    "ref-cycles",
};
static const char *const software[] = {
    "cpu-clock",
    "task-clock",
    "page-faults faults",
    "context-switches cs",
    "cpu-migrations migrations",
    "minor-faults",
    "major-faults",
    "alignment-faults",
    "emulation-faults",
    "dummy",
    "bpf-output",
    "cgroup-switches",
};

/* A cache event's config is a cache, an operation and a result, a byte each. */
static const char *const caches[] = {"L1-dcache", "L1-icache", "LLC", "dTLB",
                                     "iTLB",      "branch",    "node"};
static const char *const outcomes[][2] = {
    {"-loads", "-load-misses"},
    {"-stores", "-store-misses"},
    {"-prefetches", "-prefetch-misses"},
};

static char *plain_name(const struct perf_event_attr *attr)
{
    /* On a hybrid CPU the high half is the type of core. */
    uint32_t config = (uint32_t)attr->config, cache = config & 0xff, operation = config >> 8 & 0xff,
             result = config >> 16;
    const char *names =
        attr->type == PERF_TYPE_HARDWARE && config < FG_COUNT(hardware)   ? hardware[config]
        : attr->type == PERF_TYPE_SOFTWARE && config < FG_COUNT(software) ? software[config]
                                                                          : NULL;
    if (names)
        return fg_format("%.*s", (int)strcspn(names, " "), names);
    if (attr->type == PERF_TYPE_HW_CACHE && cache < FG_COUNT(caches) &&
        operation < FG_COUNT(outcomes) && result < 2)
        return fg_format("%s%s", caches[cache], outcomes[operation][result]);
    if (attr->type == PERF_TYPE_RAW)
        return fg_format("r%" PRIx64, (uint64_t)attr->config);
    return fg_format("type-%u-config-%" PRIx64, attr->type, (uint64_t)attr->config);
}

char *fg_perf_attr_name(const struct perf_event_attr *attr)
{
    const char *level = attr->exclude_kernel == attr->exclude_user ? ""
                        : attr->exclude_kernel                     ? "u"
                                                                   : "k";
    char *plain = plain_name(attr);
    char *name = fg_format("%s%s%s%.*s", plain, *level || attr->precise_ip ? ":" : "", level,
                           (int)attr->precise_ip, "ppp");
    free(plain);
    return name;
}

static bool find_in(const char *const *table, size_t count, struct fg_text name, uint32_t type,
                    struct perf_event_attr *attr)
{
    for (size_t config = 0; config < count; config++) {
        for (struct fg_text names = fg_text_of(table[config]); names.length;) {
            if (!fg_text_equal(fg_text_take_word(&names), name))
                continue;
            attr->type = type;
            attr->config = config;
            return true;
        }
    }
    return false;
}

static bool find_cache_event(struct fg_text name, struct perf_event_attr *attr)
{
    for (size_t cache = 0; cache < FG_COUNT(caches); cache++) {
        struct fg_text outcome = name;
        for (size_t i = 0;
             i < 2 * FG_COUNT(outcomes) && (i || fg_text_drop_prefix(&outcome, caches[cache]));
             i++) {
            if (!fg_text_is(outcome, outcomes[i / 2][i % 2]))
                continue;
            attr->type = PERF_TYPE_HW_CACHE;
            attr->config = cache | i / 2 << 8 | i % 2 << 16;
            return true;
        }
    }
    return false;
}

bool fg_perf_attr_parse(struct fg_text name, struct perf_event_attr *attr)
{
    if (find_in(hardware, FG_COUNT(hardware), name, PERF_TYPE_HARDWARE, attr) ||
        find_in(software, FG_COUNT(software), name, PERF_TYPE_SOFTWARE, attr) ||
        find_cache_event(name, attr))
        return true;
    uint64_t config;
    if (!fg_text_drop_prefix(&name, "r") || !fg_text_to_hex(name, &config))
        return false;
    attr->type = PERF_TYPE_RAW;
    attr->config = config;
    return true;
}
