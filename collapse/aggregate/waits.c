#include "collapse/aggregate/waits.h"

/* The kernel reports a loss only once its ring has room again. */
enum { REPORT_DELAY = 500 * 1000 * 1000 };

struct fg_waiter {
    int32_t tid;
    struct fg_wait wait;
    bool prepared, waiting, exiting;
};

static struct fg_waiter *waiter_of(struct fg_waits *waits, int32_t tid)
{
    union fg_value *index = fg_map_at(&waits->by_tid, (uint32_t)tid);
    if (!index->number) {
        fg_vector_push(&waits->threads, (struct fg_waiter){.tid = tid});
        index->number = waits->threads.count;
    }
    return &waits->threads.items[index->number - 1];
}

static void drop_wait(struct fg_waits *waits, struct fg_waiter *waiter)
{
    waits->unpaired += waiter->waiting && !waiter->exiting;
    waiter->waiting = waiter->prepared = false;
}

void fg_waits_prepare(struct fg_waits *waits, int32_t tid, fg_stack_id stack)
{
    struct fg_waiter *waiter = waiter_of(waits, tid);
    drop_wait(waits, waiter);
    waiter->wait.stack = stack;
    waiter->prepared = true;
}

void fg_waits_begin(struct fg_waits *waits, int32_t tid, uint64_t time, fg_stack_id thread,
                    bool is_preempted)
{
    /* Thread 0 is the idle loop, and -1 a thread that has already been reaped. */
    if (tid <= 0)
        return;
    struct fg_waiter *waiter = waiter_of(waits, tid);
    if (waiter->waiting)
        drop_wait(waits, waiter);
    waiter->wait = (struct fg_wait){.start = time,
                                    .stack = waiter->prepared ? waiter->wait.stack : thread,
                                    .tid = tid,
                                    .has_frames = waiter->prepared,
                                    .is_preempted = is_preempted};
    waiter->waiting = true;
}

static void end_wait(struct fg_waits *waits, struct fg_waiter *waiter, uint64_t time)
{
    waiter->wait.end = time;
    if (waiter->waiting && !waiter->exiting && time >= waiter->wait.start &&
        waiter->wait.stack != FG_NO_STACK)
        fg_vector_push(&waits->ended, waiter->wait);
    waiter->waiting = waiter->prepared = false;
}

void fg_waits_end(struct fg_waits *waits, int32_t tid, uint64_t time)
{
    end_wait(waits, waiter_of(waits, tid), time);
}

void fg_waits_end_all(struct fg_waits *waits, uint64_t time)
{
    for (size_t i = 0; i < waits->threads.count; i++)
        end_wait(waits, &waits->threads.items[i], time);
}

void fg_waits_exit(struct fg_waits *waits, int32_t tid)
{
    waiter_of(waits, tid)->exiting = true;
}

void fg_waits_forget(struct fg_waits *waits, int32_t tid)
{
    size_t index = fg_map_remove(&waits->by_tid, (uint32_t)tid).number;
    if (!index)
        return;
    struct fg_waiter last = waits->threads.items[--waits->threads.count];
    if (last.tid != tid) {
        waits->threads.items[index - 1] = last;
        fg_map_at(&waits->by_tid, (uint32_t)last.tid)->number = index;
    }
}

void fg_waits_cancel(struct fg_waits *waits)
{
    for (size_t i = 0; i < waits->threads.count; i++)
        waits->threads.items[i].waiting = false;
}

void fg_waits_lose(struct fg_waits *waits, uint64_t since)
{
    for (size_t i = 0; i < waits->threads.count; i++)
        drop_wait(waits, &waits->threads.items[i]);
    for (; waits->ended.count > waits->taken && fg_vector_last(&waits->ended).end > since;
         waits->ended.count--)
        waits->unpaired++;
}

bool fg_waits_take(struct fg_waits *waits, uint64_t now, struct fg_wait *wait)
{
    if (waits->taken == waits->ended.count || now < REPORT_DELAY ||
        waits->ended.items[waits->taken].end > now - REPORT_DELAY)
        return false;
    *wait = waits->ended.items[waits->taken++];
    if (waits->taken > waits->ended.count / 2) {
        waits->ended.count -= waits->taken;
        memmove(waits->ended.items, waits->ended.items + waits->taken,
                waits->ended.count * sizeof *wait);
        waits->taken = 0;
    }
    return true;
}

void fg_waits_copy(struct fg_waits *copy, const struct fg_waits *waits)
{
    *copy = (struct fg_waits){.unpaired = waits->unpaired};
    for (size_t i = 0; i < waits->threads.count; i++)
        *waiter_of(copy, waits->threads.items[i].tid) = waits->threads.items[i];
    for (size_t i = waits->taken; i < waits->ended.count; i++)
        fg_vector_push(&copy->ended, waits->ended.items[i]);
}

void fg_waits_free(struct fg_waits *waits)
{
    fg_map_free(&waits->by_tid);
    free(waits->threads.items);
    free(waits->ended.items);
}
