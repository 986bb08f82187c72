/* evlist.h: the perf events of a recording, whose attrs say how its records are laid out.
 *
 * As in perf, an evsel is one selected event, such as cycles, and an evlist holds them all. */
#ifndef FG_PERF_EVLIST_H
#define FG_PERF_EVLIST_H

#include "base/cursor.h"
#include "base/ids.h"
#include "base/map.h"
#include "process/payload.h"

#include <linux/perf_event.h>

/* Constants that linux/perf_event.h may be too old to have, and the records that perf adds. */
enum {
    FG_FORMAT_LOST = 1 << 4,
    FG_RECORD_CALLCHAIN_DEFERRED = 22,
    FG_RECORD_ATTR = 64,
    FG_RECORD_EVENT_TYPE = 65, /* perf no longer uses it; see journal.h */
    FG_RECORD_TRACING_DATA = 66,
    FG_RECORD_BUILD_ID = 67,
    FG_RECORD_FINISHED_ROUND = 68,
    FG_RECORD_AUXTRACE = 71,
    FG_RECORD_EVENT_UPDATE = 78,
    FG_RECORD_FEATURE = 80,
    FG_RECORD_COMPRESSED = 81,
    FG_RECORD_COMPRESSED2 = 83,
};

#define FG_CONTEXT_USER_DEFERRED ((uint64_t)-640)

/* Blocks, timed calls and wake-ups are saved as a software event that hardly ever occurs, because
 * perf prints no stacks for a dummy one. */
enum { FG_OWN_EVENT_CONFIG = PERF_COUNT_SW_EMULATION_FAULTS };

struct fg_evsel {
    struct perf_event_attr attr;
    char *name;
    FG_VECTOR(uint64_t) ids;        /* one for each time that it was opened */
    const struct fg_fields *fields; /* of a tracepoint whose format is known; borrowed */
    uint32_t lbr_depth;             /* how many branches the CPU keeps, or 0 if unknown */

    /* For opening it: */
    struct fg_ids cpus;   /* those that have the event; none if all do */
    bool is_group_member; /* in the group of the evsel before it */
};

/* A zeroed list is empty. */
struct fg_evlist {
    struct fg_evsel **items;
    size_t count, capacity;
    struct fg_map by_id;
    bool swapped; /* the recording has the other byte order */
};

/* The evsel is named after its attr until it is renamed. */
struct fg_evsel *fg_evlist_add(struct fg_evlist *evlist, const struct perf_event_attr *attr);
void fg_evlist_add_id(struct fg_evlist *evlist, struct fg_evsel *evsel, uint64_t id);
void fg_evsel_rename(struct fg_evsel *evsel, struct fg_text name);
void fg_evlist_free(struct fg_evlist *evlist);

/* These two return NULL if there is no such evsel. */
struct fg_evsel *fg_evlist_find(const struct fg_evlist *evlist, uint64_t id);
struct fg_evsel *fg_evlist_find_named(const struct fg_evlist *evlist, struct fg_text name);

static inline bool fg_evsel_is_on_cpu(const struct fg_evsel *evsel, int32_t cpu)
{
    return !evsel->cpus.count || fg_ids_contain(&evsel->cpus, cpu);
}

static inline bool fg_perf_attr_is_clock(const struct perf_event_attr *attr)
{
    return attr->type == PERF_TYPE_SOFTWARE && attr->config <= PERF_COUNT_SW_TASK_CLOCK;
}

/* Reads an attr of any size, as written by any kernel version. */
void fg_perf_attr_take(struct fg_cursor *cursor, struct perf_event_attr *attr);

/* Returns perf's name for a generic event, for the caller to free. */
char *fg_perf_attr_name(const struct perf_event_attr *attr);

/* Sets the type and config of a hardware, software, cache or raw event. */
bool fg_perf_attr_parse(struct fg_text name, struct perf_event_attr *attr);

#endif
