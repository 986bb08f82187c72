/* events.h: the events of a recording, which say how its records are laid out. */
#ifndef FG_PERF_EVENTS_H
#define FG_PERF_EVENTS_H

#include "base/cursor.h"
#include "base/error.h"
#include "base/map.h"

#include <linux/perf_event.h>

/* What this machine's linux/perf_event.h may be too old to have, and what perf itself adds. */
enum {
    FG_FORMAT_LOST = 1 << 4,
    FG_RECORD_CALLCHAIN_DEFERRED = 22,
    FG_RECORD_ATTR = 64,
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

struct fg_perf_event {
    struct perf_event_attr attr;
    char *name;
    FG_VECTOR(uint64_t) ids;
};

/* A zeroed set is empty. */
struct fg_perf_events {
    FG_VECTOR(struct fg_perf_event *) list;
    struct fg_map by_id;
    bool swapped; /* the recording has the other byte order */
};

/* The event has a name made from its type until it is given another. */
struct fg_perf_event *fg_perf_events_add(struct fg_perf_events *events,
                                         const struct perf_event_attr *attr);
void fg_perf_events_add_id(struct fg_perf_events *events, struct fg_perf_event *event, uint64_t id);
void fg_perf_event_rename(struct fg_perf_event *event, struct fg_text name);
void fg_perf_events_free(struct fg_perf_events *events);

/* NULL if no event has the id. */
struct fg_perf_event *fg_perf_events_find(const struct fg_perf_events *events, uint64_t id);

static inline bool fg_perf_attr_is_clock(const struct perf_event_attr *attr)
{
    return attr->type == PERF_TYPE_SOFTWARE && attr->config <= PERF_COUNT_SW_TASK_CLOCK;
}

/* Takes an attr of any size, and so of any age. */
void fg_perf_attr_take(struct fg_cursor *cursor, struct perf_event_attr *attr);

/* Returns perf's name for a generic event, for the caller to free. */
char *fg_perf_event_name(const struct perf_event_attr *attr);

/* Sets the type and config of a hardware, software, cache or raw event. */
bool fg_perf_event_parse(struct fg_text name, struct perf_event_attr *attr);

#endif
