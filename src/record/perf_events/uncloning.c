#include "record/perf_events/uncloning.h"

#include "perf/record.h"
#include "record/perf_events/syscall.h"

#include <unistd.h>

static void drop(struct fg_uncloning *uncloning, uint32_t tid)
{
    if (fg_map_find(&uncloning->events, tid))
        close((int)fg_map_remove(&uncloning->events, tid).number);
}

void fg_uncloning_add(struct fg_uncloning *uncloning, int32_t tid)
{
    struct perf_event_attr attr = fg_perf_attr(PERF_TYPE_SOFTWARE, PERF_COUNT_SW_DUMMY);
    int descriptor = fg_perf_event_open(&attr, tid, -1, 0);
    drop(uncloning, (uint32_t)tid);
    if (descriptor >= 0)
        fg_map_at(&uncloning->events, (uint32_t)tid)->number = (uint64_t)descriptor;
}

/* The records are not in time order, so all the forks are read before the parents are looked up. */
void fg_uncloning_follow(struct fg_uncloning *uncloning, const struct fg_batch *batch)
{
    struct fg_map young = {0};
    struct fg_ids parents = {0};
    for (size_t i = 0; i < batch->count; i++) {
        struct fg_text records = batch->items[i];
        for (struct fg_perf_record record; fg_perf_record_take(&records, false, &record);) {
            if (record.type != PERF_RECORD_FORK && record.type != PERF_RECORD_EXIT)
                continue;
            uint32_t pid = fg_cursor_u32(&record.body), parent = fg_cursor_u32(&record.body);
            uint32_t tid = fg_cursor_u32(&record.body);
            if (record.type == PERF_RECORD_EXIT) {
                drop(uncloning, tid);
                continue;
            }
            fg_vector_push(&parents, (int32_t)parent);
            if (pid == tid) {
                fg_uncloning_add(uncloning, (int32_t)pid);
                fg_map_at(&young, pid);
            }
        }
    }
    for (size_t i = 0; i < parents.count; i++)
        uncloning->was_late |= fg_map_find(&young, (uint32_t)parents.items[i]) != NULL;
    free(parents.items);
    fg_map_free(&young);
}

void fg_uncloning_report(const struct fg_uncloning *uncloning, struct fg_profile *description)
{
    if (uncloning->was_late)
        fg_profile_note(description, FG_WARNING,
                        "calls may be missing: before Linux 6.12, a child process can lose its "
                        "probes if it starts a thread or a process at once, as one did; give that "
                        "program as the command itself, or with -p");
}

void fg_uncloning_close(struct fg_uncloning *uncloning)
{
    for (size_t i = 0; i < uncloning->events.entries.count; i++)
        close((int)uncloning->events.entries.items[i].value.number);
    fg_map_free(&uncloning->events);
}
