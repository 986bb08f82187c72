#include "record/perf_events/drain.h"

#include "base/files.h"
#include "base/parallel.h"
#include "perf/record.h"

#include <poll.h>
#include <pthread.h>
#include <sys/eventfd.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { MAX_GROUPS = 32, MAX_WATCHERS_PER_GROUP = 6, RINGS_PER_JOB = 32, PASSES = 2 };

struct group {
    struct fg_drain *drain;
    const struct fg_cpu_ring *rings;
    size_t ring_count;
    pthread_t watchers[MAX_WATCHERS_PER_GROUP];
    size_t watcher_count;

    pthread_mutex_t lock; /* of the next three, and of reading the rings */
    struct fg_buffer backlog;
    bool has_seen_full_ring;
    char scratch[FG_RECORD_SIZE_LIMIT];

    struct fg_buffer taken[2]; /* by the last call, and by the one before */
    size_t pass_ends[PASSES];
};

struct fg_drain {
    const struct fg_evlist *evlist;
    struct group *groups;
    size_t group_count, ring_count;
    size_t pass;
    int stop; /* an eventfd, or -1 */
    struct fg_batch batch;
};

/* Makes room in the backlog for one more record. Where memory is short it fails instead, and the
 * kernel counts what is then lost. */
static bool reserve_record(struct fg_buffer *backlog)
{
    size_t wanted = backlog->count + FG_RECORD_SIZE_LIMIT;
    if (wanted > backlog->capacity && !fg_memory_has_room(4 * wanted))
        return false;
    fg_vector_reserve(backlog, wanted);
    return true;
}

/* Takes only what is there at the start, so that a busy CPU cannot hold up the others. */
static void drain_ring(struct group *group, const struct fg_ring *ring)
{
    for (size_t left = fg_ring_used(ring); left && reserve_record(&group->backlog);) {
        group->has_seen_full_ring |= fg_ring_used(ring) + FG_RECORD_SIZE_LIMIT >= ring->size;
        struct fg_text bytes = fg_ring_peek(ring, group->scratch);
        struct fg_perf_record record;
        fg_perf_record_open(&record, bytes, false);
        if (record.type == PERF_RECORD_SAMPLE &&
            fg_perf_record_decode(&record, group->drain->evlist))
            fg_perf_record_copy_trimmed(&record, &group->backlog);
        else
            fg_buffer_add(&group->backlog, bytes);
        fg_ring_consume(ring, bytes);
        left -= bytes.length;
    }
}

static void drain_group(struct group *group)
{
    for (size_t i = 0; i < group->ring_count; i++)
        drain_ring(group, &group->rings[i].ring);
}

/* A low nice value gives a share of the CPU, but does not bound the wait for it. Among a thousand
 * threads that wait is longer than a ring buffer lasts. So a watcher, which only copies, takes
 * real-time priority. Where that is denied it asks for short time slices, which Linux 6.12 and
 * later run sooner. */
static void ask_to_run_promptly(void)
{
    struct sched_param lowest = {.sched_priority = sched_get_priority_min(SCHED_FIFO)};
    if (pthread_setschedparam(pthread_self(), SCHED_FIFO, &lowest) == 0)
        return;
    struct {
        uint32_t size, policy;
        uint64_t flags;
        int32_t nice;
        uint32_t priority;
        uint64_t runtime, deadline, period;
    } attr;
    const uint64_t shortest_slice = 100000;
    if (syscall(SYS_sched_getattr, 0, &attr, sizeof attr, 0) == 0) {
        attr.runtime = shortest_slice;
        syscall(SYS_sched_setattr, 0, &attr, 0);
    }
}

static void *watch(void *context)
{
    struct group *group = context;
    size_t count = group->ring_count;
    struct pollfd *waiting = FG_NEW(struct pollfd, count + 1);
    for (size_t i = 0; i <= count; i++)
        waiting[i] =
            (struct pollfd){i < count ? group->rings[i].holder : group->drain->stop, POLLIN};
    ask_to_run_promptly();
    while (poll(waiting, count + 1, -1) < 0 || !waiting[count].revents) {
        pthread_mutex_lock(&group->lock);
        if (group->backlog.count < FG_MAX_BACKLOG / group->drain->group_count * 2)
            drain_group(group);
        pthread_mutex_unlock(&group->lock);
    }
    free(waiting);
    return NULL;
}

/* With priority inheritance, the main thread cannot keep a real-time watcher waiting for long. */
static void init_lock(pthread_mutex_t *lock)
{
    pthread_mutexattr_t attr;
    pthread_mutexattr_init(&attr);
    pthread_mutexattr_setprotocol(&attr, PTHREAD_PRIO_INHERIT);
    pthread_mutex_init(lock, &attr);
    pthread_mutexattr_destroy(&attr);
}

/* Without priority, each watcher gets no more CPU time than any one of the program's threads, so
 * several take turns. If none can be started, fg_drain_take still drains the rings. */
static void start_watchers(struct group *group)
{
    enum { STACK_SIZE = 128 << 10 };
    size_t wanted =
        geteuid() ? FG_MIN(MAX_GROUPS / group->drain->group_count, MAX_WATCHERS_PER_GROUP) : 1;
    pthread_attr_t attr;
    pthread_attr_init(&attr);
    pthread_attr_setstacksize(&attr, STACK_SIZE);
    while (group->drain->stop >= 0 && group->watcher_count < wanted &&
           pthread_create(&group->watchers[group->watcher_count], &attr, watch, group) == 0)
        group->watcher_count++;
    pthread_attr_destroy(&attr);
}

struct fg_drain *fg_drain_start(const struct fg_rings *rings, const struct fg_evlist *evlist)
{
    struct fg_drain *drain = FG_NEW(struct fg_drain, 1);
    size_t count = FG_MIN(rings->count, MAX_GROUPS);
    *drain = (struct fg_drain){.evlist = evlist,
                               .groups = FG_NEW(struct group, count),
                               .group_count = count,
                               .ring_count = rings->count,
                               .stop = eventfd(0, EFD_CLOEXEC)};
    for (size_t i = 0; i < count; i++) {
        struct group *group = &drain->groups[i];
        size_t first = i * rings->count / count;
        group->drain = drain;
        group->rings = rings->items + first;
        group->ring_count = (i + 1) * rings->count / count - first;
        init_lock(&group->lock);
        start_watchers(group);
    }
    return drain;
}

void fg_drain_free(struct fg_drain *drain)
{
    if (!drain)
        return;
    eventfd_write(drain->stop, 1);
    for (struct group *group = drain->groups; group < drain->groups + drain->group_count; group++) {
        for (size_t i = 0; i < group->watcher_count; i++)
            pthread_join(group->watchers[i], NULL);
        pthread_mutex_destroy(&group->lock);
        fg_buffer_free(&group->backlog);
        fg_buffer_free(&group->taken[0]);
        fg_buffer_free(&group->taken[1]);
    }
    fg_close(drain->stop);
    free(drain->batch.items);
    free(drain->groups);
    free(drain);
}

static void take_pass(void *context, size_t index)
{
    const struct fg_drain *drain = context;
    struct group *group = &drain->groups[index];
    size_t pass = drain->pass;
    pthread_mutex_lock(&group->lock);
    drain_group(group);
    group->pass_ends[pass] = group->backlog.count;
    if (pass + 1 == PASSES) {
        struct fg_buffer spare = group->taken[1];
        group->taken[1] = group->taken[0];
        group->taken[0] = group->backlog;
        group->backlog = (struct fg_buffer){.items = spare.items, .capacity = spare.capacity};
    }
    pthread_mutex_unlock(&group->lock);
}

/* Ordering holds records back for a round, so a second pass releases them at once. */
const struct fg_batch *fg_drain_take(struct fg_drain *drain)
{
    static const struct perf_event_header round = {FG_RECORD_FINISHED_ROUND, 0, sizeof round};
    unsigned jobs = (unsigned)FG_MAX(drain->ring_count / RINGS_PER_JOB, 1);
    for (drain->pass = 0; drain->pass < PASSES; drain->pass++)
        fg_parallel_run(jobs, drain->group_count, take_pass, drain);
    drain->batch.count = 0;
    for (size_t pass = 0; pass < PASSES; pass++) {
        for (size_t i = 0; i < drain->group_count; i++) {
            const struct group *group = &drain->groups[i];
            size_t start = pass ? group->pass_ends[pass - 1] : 0, end = group->pass_ends[pass];
            if (end > start)
                fg_vector_push(&drain->batch,
                               (struct fg_text){group->taken[0].items + start, end - start});
        }
        fg_vector_push(&drain->batch, (struct fg_text){(const char *)&round, sizeof round});
    }
    return &drain->batch;
}

bool fg_drain_has_seen_full_ring(struct fg_drain *drain)
{
    bool has_seen = false;
    for (struct group *group = drain->groups; group < drain->groups + drain->group_count; group++) {
        pthread_mutex_lock(&group->lock);
        has_seen |= group->has_seen_full_ring;
        pthread_mutex_unlock(&group->lock);
    }
    return has_seen;
}
