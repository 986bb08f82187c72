#include "record/bpf/long_waits.h"

static const struct fg_long_wait *find(const struct fg_long_waits *waits, int32_t tid,
                                       uint64_t start)
{
    const union fg_value *slot = fg_map_find(&waits->by_tid, (uint32_t)tid);
    const struct fg_long_wait *wait = slot ? slot->pointer : NULL;
    return wait && wait->start == start ? wait : NULL;
}

static void free_wait(struct fg_long_wait *wait)
{
    if (wait)
        free(wait->frames.items);
    free(wait);
}

bool fg_long_waits_has(const struct fg_long_waits *waits, int32_t tid, uint64_t start)
{
    return find(waits, tid, start);
}

void fg_long_waits_put(struct fg_long_waits *waits, int32_t tid, struct fg_long_wait wait)
{
    union fg_value *slot = fg_map_at(&waits->by_tid, (uint32_t)tid);
    free_wait(slot->pointer);
    struct fg_long_wait *kept = slot->pointer = FG_NEW(struct fg_long_wait, 1);
    *kept = wait;
}

const struct fg_raw_frames *fg_long_waits_find(const struct fg_long_waits *waits, int32_t tid,
                                               const struct fg_report *report)
{
    const struct fg_long_wait *wait =
        report->kind == FG_REPORT_WAIT ? find(waits, tid, report->start) : NULL;
    uint64_t end = report->start + report->length + report->runnable.length;
    return wait && wait->frames.count && wait->read_at <= end ? &wait->frames : NULL;
}

void fg_long_waits_forget_thread(struct fg_long_waits *waits, int32_t tid)
{
    free_wait(fg_map_remove(&waits->by_tid, (uint32_t)tid).pointer);
}

void fg_long_waits_free(struct fg_long_waits *waits)
{
    for (size_t i = 0; i < waits->by_tid.entries.count; i++)
        free_wait(waits->by_tid.entries.items[i].value.pointer);
    fg_map_free(&waits->by_tid);
}
