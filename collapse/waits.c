#include "collapse/waits.h"

struct fg_waiter {
    struct fg_wait wait;
    bool prepared, waiting, exiting;
};

static struct fg_waiter *waiter_of(struct fg_waits *waits, int32_t tid)
{
    union fg_value *index = fg_map_at(&waits->by_tid, (uint32_t)tid);
    if (!index->number) {
        fg_vector_push(&waits->threads, (struct fg_waiter){0});
        index->number = waits->threads.count;
    }
    return &waits->threads.items[index->number - 1];
}

void fg_waits_prepare(struct fg_waits *waits, int32_t tid, fg_stack_id stack)
{
    struct fg_waiter *waiter = waiter_of(waits, tid);
    waiter->wait.stack = stack;
    waiter->prepared = true;
    waiter->waiting = false;
}

void fg_waits_begin(struct fg_waits *waits, int32_t tid, uint64_t time, fg_stack_id thread)
{
    /* Thread 0 is the idle loop, and -1 a thread whose exit is past. */
    if (tid <= 0)
        return;
    struct fg_waiter *waiter = waiter_of(waits, tid);
    waiter->wait = (struct fg_wait){.start = time,
                                    .stack = waiter->prepared ? waiter->wait.stack : thread,
                                    .has_frames = waiter->prepared};
    waiter->waiting = true;
    waiter->prepared = false;
}

static bool end_wait(struct fg_waiter *waiter, uint64_t time, struct fg_wait *wait)
{
    bool was_waiting = waiter->waiting && !waiter->exiting && time >= waiter->wait.start;
    *wait = waiter->wait;
    wait->end = time;
    waiter->waiting = waiter->prepared = false;
    return was_waiting;
}

bool fg_waits_end(struct fg_waits *waits, int32_t tid, uint64_t time, struct fg_wait *wait)
{
    return end_wait(waiter_of(waits, tid), time, wait);
}

void fg_waits_exit(struct fg_waits *waits, int32_t tid)
{
    waiter_of(waits, tid)->exiting = true;
}

void fg_waits_fork(struct fg_waits *waits, int32_t tid)
{
    *waiter_of(waits, tid) = (struct fg_waiter){0};
}

void fg_waits_forget(struct fg_waits *waits)
{
    for (size_t i = 0; i < waits->threads.count; i++)
        waits->threads.items[i].waiting = waits->threads.items[i].prepared = false;
}

bool fg_waits_end_next(struct fg_waits *waits, size_t *position, uint64_t time,
                       struct fg_wait *wait)
{
    while (*position < waits->threads.count) {
        if (end_wait(&waits->threads.items[(*position)++], time, wait))
            return true;
    }
    return false;
}

void fg_waits_free(struct fg_waits *waits)
{
    fg_map_free(&waits->by_tid);
    free(waits->threads.items);
}
