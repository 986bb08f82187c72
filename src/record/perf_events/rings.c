#include "record/perf_events/rings.h"

#include "base/files.h"
#include "record/perf_events/errors.h"
#include "record/perf_events/ring.h"

#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <sys/eventfd.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

/* Past this, the rings are left to overflow, and the kernel counts what is lost. */
enum { MAX_BACKLOG = 256 << 20 };

struct cpu_ring {
    int32_t cpu;
    int holder; /* an event of fgraph's own, which outlives every recorded thread */
    struct fg_ring ring;
};

struct fg_rings {
    FG_VECTOR(struct cpu_ring) list;
    size_t page_size, size;
    const struct fg_evlist *evlist;

    pthread_mutex_t lock; /* of `backlog`, and of reading the rings */
    struct fg_buffer backlog, taken;
    char scratch[FG_RECORD_SIZE_LIMIT];
    bool have_filled;

    pthread_t watcher;
    int stop; /* an eventfd, or -1 while there is no watcher */
};

static void unmap_rings(struct fg_rings *rings)
{
    for (; rings->list.count; rings->list.count--) {
        munmap(fg_vector_last(&rings->list).ring.page, rings->page_size + rings->size);
        close(fg_vector_last(&rings->list).holder);
    }
}

/* Returns the errno of a failed mmap, or the negated errno of a failed perf_event_open. */
static int map_rings(struct fg_rings *rings, const struct fg_ids *cpus)
{
    struct perf_event_attr attr = fg_perf_attr(PERF_TYPE_SOFTWARE, PERF_COUNT_SW_DUMMY);
    attr.watermark = true;
    attr.wakeup_watermark = (uint32_t)(rings->size / 4);
    for (size_t i = 0; i < cpus->count; i++) {
        int holder = fg_perf_event_open(&attr, 0, cpus->items[i], 0);
        if (holder < 0)
            return -errno;
        char *memory = mmap(NULL, rings->page_size + rings->size, PROT_READ | PROT_WRITE,
                            MAP_SHARED, holder, 0);
        if (memory == MAP_FAILED) {
            int number = errno;
            close(holder);
            return number;
        }
        struct fg_ring ring = {
            .page = (void *)memory, .data = memory + rings->page_size, .size = rings->size};
        fg_vector_push(&rings->list,
                       (struct cpu_ring){.cpu = cpus->items[i], .holder = holder, .ring = ring});
    }
    return 0;
}

/* Under ulimit -v the rings must leave room for the profile, so they get a third of what is free.
 */
static bool should_shrink(const struct fg_rings *rings, int failure)
{
    return failure ? failure > 0 : !fg_memory_has_room(2 * rings->list.count * rings->size);
}

/* With priority inheritance, the main thread cannot keep the real-time watcher waiting for long. */
static void init_lock(pthread_mutex_t *lock)
{
    pthread_mutexattr_t attr;
    pthread_mutexattr_init(&attr);
    pthread_mutexattr_setprotocol(&attr, PTHREAD_PRIO_INHERIT);
    pthread_mutex_init(lock, &attr);
    pthread_mutexattr_destroy(&attr);
}

struct fg_rings *fg_rings_open(const struct fg_ids *cpus, uint64_t size, uint64_t min_size,
                               struct fg_error *error)
{
    struct fg_rings *rings = FG_NEW(struct fg_rings, 1);
    *rings = (struct fg_rings){.page_size = (size_t)sysconf(_SC_PAGESIZE), .stop = -1};
    init_lock(&rings->lock);
    for (rings->size = rings->page_size; rings->size < size;)
        rings->size *= 2;
    int failure;
    while (should_shrink(rings, failure = map_rings(rings, cpus)) &&
           rings->size / 2 >= FG_MAX(min_size, rings->page_size)) {
        unmap_rings(rings);
        rings->size /= 2;
    }
    if (!failure)
        return rings;
    if (failure < 0)
        fg_explain_no_perf_events(-failure, error);
    else
        fg_explain_ring_error(failure, rings->size, cpus->count, error);
    fg_rings_close(rings);
    return NULL;
}

void fg_rings_close(struct fg_rings *rings)
{
    if (!rings)
        return;
    if (rings->stop >= 0 && eventfd_write(rings->stop, 1) == 0)
        pthread_join(rings->watcher, NULL);
    fg_close(rings->stop);
    unmap_rings(rings);
    pthread_mutex_destroy(&rings->lock);
    fg_buffer_free(&rings->backlog);
    fg_buffer_free(&rings->taken);
    free(rings->list.items);
    free(rings);
}

uint64_t fg_rings_size(const struct fg_rings *rings)
{
    return rings->size;
}

bool fg_rings_have_filled(struct fg_rings *rings)
{
    pthread_mutex_lock(&rings->lock);
    bool have_filled = rings->have_filled;
    pthread_mutex_unlock(&rings->lock);
    return have_filled;
}

bool fg_rings_connect(const struct fg_rings *rings, int event, int32_t cpu)
{
    for (size_t i = 0; i < rings->list.count; i++) {
        if (rings->list.items[i].cpu == cpu)
            return ioctl(event, PERF_EVENT_IOC_SET_OUTPUT, rings->list.items[i].holder) == 0;
    }
    return false;
}

/* Makes room in the backlog for one more record. Where memory is short
 * it fails instead, and the kernel counts what is then lost. */
static bool reserve_record(struct fg_buffer *backlog)
{
    size_t wanted = backlog->count + FG_RECORD_SIZE_LIMIT;
    if (wanted > backlog->capacity && !fg_memory_has_room(4 * wanted))
        return false;
    fg_vector_reserve(backlog, wanted);
    return true;
}

/* Takes only what is there at the start, so that a busy CPU cannot hold up the others. */
static void drain(struct fg_rings *rings, const struct fg_ring *ring)
{
    for (size_t left = fg_ring_used(ring); left && reserve_record(&rings->backlog);) {
        rings->have_filled |= fg_ring_used(ring) + FG_RECORD_SIZE_LIMIT >= ring->size;
        struct fg_text bytes = fg_ring_peek(ring, rings->scratch);
        struct fg_perf_record record;
        fg_perf_record_open(&record, bytes, false);
        if (record.type == PERF_RECORD_SAMPLE && fg_perf_record_decode(&record, rings->evlist))
            fg_perf_record_copy_trimmed(&record, &rings->backlog);
        else
            fg_buffer_add(&rings->backlog, bytes);
        fg_ring_consume(ring, bytes);
        left -= bytes.length;
    }
}

static void drain_all(struct fg_rings *rings)
{
    static const struct perf_event_header round = {FG_RECORD_FINISHED_ROUND, 0, sizeof round};
    for (size_t i = 0; i < rings->list.count; i++)
        drain(rings, &rings->list.items[i].ring);
    if (reserve_record(&rings->backlog))
        fg_buffer_add_bytes(&rings->backlog, &round, sizeof round);
}

static void *watch(void *context)
{
    struct fg_rings *rings = context;
    size_t count = rings->list.count;
    struct pollfd *waiting = FG_NEW(struct pollfd, count + 1);
    for (size_t i = 0; i <= count; i++)
        waiting[i] = (struct pollfd){i < count ? rings->list.items[i].holder : rings->stop, POLLIN};
    while (poll(waiting, count + 1, -1) < 0 || !waiting[count].revents) {
        pthread_mutex_lock(&rings->lock);
        if (rings->backlog.count < MAX_BACKLOG)
            drain_all(rings);
        pthread_mutex_unlock(&rings->lock);
    }
    free(waiting);
    return NULL;
}

/* A low nice value gives a share of the CPU, but does not bound the wait for it. Among a thousand
 * threads that wait is longer than a ring buffer lasts. So the watcher, which only copies, gets
 * real-time priority where that is allowed. If it cannot be started, fg_rings_take still drains. */
void fg_rings_watch(struct fg_rings *rings, const struct fg_evlist *evlist)
{
    rings->evlist = evlist;
    rings->stop = eventfd(0, EFD_CLOEXEC);
    if (rings->stop >= 0 && pthread_create(&rings->watcher, NULL, watch, rings) == 0) {
        struct sched_param lowest = {.sched_priority = sched_get_priority_min(SCHED_FIFO)};
        pthread_setschedparam(rings->watcher, SCHED_FIFO, &lowest);
    } else {
        fg_close(rings->stop);
        rings->stop = -1;
    }
}

struct fg_text fg_rings_take(struct fg_rings *rings)
{
    pthread_mutex_lock(&rings->lock);
    drain_all(rings);
    drain_all(rings); /* Ordering holds records back for a round; this releases them at once. */
    struct fg_buffer full = rings->backlog;
    rings->backlog =
        (struct fg_buffer){.items = rings->taken.items, .capacity = rings->taken.capacity};
    pthread_mutex_unlock(&rings->lock);
    rings->taken = full;
    return fg_buffer_text(&rings->taken);
}
