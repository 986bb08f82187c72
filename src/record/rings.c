#include "record/rings.h"

#include "base/files.h"
#include "collapse/perf/record.h"
#include "record/refusal.h"

#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <sys/eventfd.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

/* Past this, the rings are left to overflow, and the kernel counts what is lost. */
enum { BACKLOG_LIMIT = 256 << 20 };

struct ring {
    int32_t cpu;
    int holder; /* an event of fgraph's own, which outlives every recorded thread */
    struct perf_event_mmap_page *page;
};

struct fg_rings {
    FG_VECTOR(struct ring) list;
    size_t page_size, size;
    const struct fg_perf_events *events;

    pthread_mutex_t lock; /* of `backlog`, and of reading the rings */
    struct fg_buffer backlog, taken;
    bool have_filled;
    pthread_t watcher;
    int stop; /* an eventfd, or -1 while there is no watcher */
};

static void unmap_rings(struct fg_rings *rings)
{
    for (; rings->list.count; rings->list.count--) {
        munmap(fg_vector_last(&rings->list).page, rings->page_size + rings->size);
        close(fg_vector_last(&rings->list).holder);
    }
}

/* Returns the errno of a failed mapping, or the negated one of a failed opening. */
static int map_rings(struct fg_rings *rings, const struct fg_ids *cpus)
{
    struct perf_event_attr attr = fg_plain_attr(PERF_TYPE_SOFTWARE, PERF_COUNT_SW_DUMMY);
    attr.watermark = true;
    attr.wakeup_watermark = (uint32_t)(rings->size / 4);
    for (size_t i = 0; i < cpus->count; i++) {
        struct ring ring = {cpus->items[i], fg_event_open(&attr, 0, cpus->items[i], 0)};
        if (ring.holder < 0)
            return -errno;
        ring.page = mmap(NULL, rings->page_size + rings->size, PROT_READ | PROT_WRITE, MAP_SHARED,
                         ring.holder, 0);
        if (ring.page == MAP_FAILED) {
            int number = errno;
            close(ring.holder);
            return number;
        }
        fg_vector_push(&rings->list, ring);
    }
    return 0;
}

/* A holder of the lock runs at the priority of the watcher that waits for it. */
static void init_lock(pthread_mutex_t *lock)
{
    pthread_mutexattr_t attr;
    pthread_mutexattr_init(&attr);
    pthread_mutexattr_setprotocol(&attr, PTHREAD_PRIO_INHERIT);
    pthread_mutex_init(lock, &attr);
    pthread_mutexattr_destroy(&attr);
}

struct fg_rings *fg_rings_open(const struct fg_ids *cpus, uint64_t size, uint64_t least,
                               struct fg_error *error)
{
    struct fg_rings *rings = FG_NEW(struct fg_rings, 1);
    *rings = (struct fg_rings){.page_size = (size_t)sysconf(_SC_PAGESIZE), .stop = -1};
    init_lock(&rings->lock);
    for (rings->size = rings->page_size; rings->size < size;)
        rings->size *= 2;
    int failure;
    while ((failure = map_rings(rings, cpus)) > 0 &&
           rings->size / 2 >= FG_MAX(least, rings->page_size)) {
        unmap_rings(rings);
        rings->size /= 2;
    }
    if (!failure)
        return rings;
    if (failure < 0)
        fg_refuse_any_event(-failure, error);
    else
        fg_refuse_ring(failure, rings->size, cpus->count, error);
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

/* Records are aligned to 8 bytes, so no word of one wraps around the ring's end. */
static const char *place_in(const struct fg_rings *rings, const struct ring *ring,
                            uint64_t position)
{
    return (const char *)ring->page + rings->page_size + (position & (rings->size - 1));
}

static uint64_t word_at(const struct fg_rings *rings, const struct ring *ring, uint64_t position)
{
    uint64_t word;
    memcpy(&word, place_in(rings, ring, position), sizeof word);
    return word;
}

static void copy_out(struct fg_rings *rings, const struct ring *ring, uint64_t position,
                     size_t size)
{
    size_t before_end = FG_MIN(size, rings->size - (position & (rings->size - 1)));
    fg_buffer_add_bytes(&rings->backlog, place_in(rings, ring, position), before_end);
    fg_buffer_add_bytes(&rings->backlog, place_in(rings, ring, 0), size - before_end);
}

/* Returns where in a sample the size of its stack copy is, or 0 if it has none. The fields are
 * those that a plan asks for. */
static size_t find_stack_copy(const struct fg_rings *rings, const struct ring *ring, uint64_t start)
{
    const uint64_t single_words = PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_IP | PERF_SAMPLE_TID |
                                  PERF_SAMPLE_TIME | PERF_SAMPLE_CPU | PERF_SAMPLE_PERIOD;
    const struct fg_perf_event *event =
        fg_perf_events_find(rings->events, word_at(rings, ring, start + FG_RECORD_HEADER_SIZE));
    if (!event || !(event->attr.sample_type & PERF_SAMPLE_STACK_USER))
        return 0;
    uint64_t fields = event->attr.sample_type;
    uint64_t at =
        start + FG_RECORD_HEADER_SIZE + 8 * (uint64_t)__builtin_popcountll(fields & single_words);
    at += 8 + 8 * word_at(rings, ring, at);
    if (fields & PERF_SAMPLE_RAW) {
        uint32_t raw_size;
        memcpy(&raw_size, place_in(rings, ring, at), sizeof raw_size);
        at += sizeof raw_size + raw_size;
    }
    at += 8 + (word_at(rings, ring, at)
                   ? 8 * (uint64_t)__builtin_popcountll(event->attr.sample_regs_user)
                   : 0);
    return word_at(rings, ring, at) ? at - start : 0;
}

/* The kernel leaves room for the whole copy, but most stacks fill little of it. */
static void copy_trimmed(struct fg_rings *rings, const struct ring *ring, uint64_t start,
                         struct perf_event_header header, size_t place)
{
    uint64_t used = word_at(rings, ring, start + header.size - 8), room = (used + 7) & ~7ULL;
    header.size = (uint16_t)(place + 8 + room + 8);
    fg_buffer_add_bytes(&rings->backlog, &header, sizeof header);
    copy_out(rings, ring, start + sizeof header, place - sizeof header);
    fg_buffer_add_bytes(&rings->backlog, &room, sizeof room);
    copy_out(rings, ring, start + place + 8, room);
    fg_buffer_add_bytes(&rings->backlog, &used, sizeof used);
}

static void empty_ring(struct fg_rings *rings, const struct ring *ring)
{
    uint64_t head = __atomic_load_n(&ring->page->data_head, __ATOMIC_ACQUIRE);
    for (uint64_t tail = ring->page->data_tail; tail < head;) {
        struct perf_event_header header;
        memcpy(&header, place_in(rings, ring, tail), sizeof header);
        rings->have_filled |= __atomic_load_n(&ring->page->data_head, __ATOMIC_RELAXED) - tail +
                                  FG_RECORD_SIZE_LIMIT >=
                              rings->size;
        size_t place = header.type == PERF_RECORD_SAMPLE ? find_stack_copy(rings, ring, tail) : 0;
        if (place)
            copy_trimmed(rings, ring, tail, header, place);
        else
            copy_out(rings, ring, tail, header.size);
        tail += header.size;
        __atomic_store_n(&ring->page->data_tail, tail, __ATOMIC_RELEASE);
    }
}

static void empty_rings(struct fg_rings *rings)
{
    static const struct perf_event_header round = {FG_RECORD_FINISHED_ROUND, 0, sizeof round};
    for (size_t i = 0; i < rings->list.count; i++)
        empty_ring(rings, &rings->list.items[i]);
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
        if (rings->backlog.count < BACKLOG_LIMIT)
            empty_rings(rings);
        pthread_mutex_unlock(&rings->lock);
    }
    free(waiting);
    return NULL;
}

/* Niceness gives a share of the CPU but no bound on the wait for it, which among a thousand threads
 * is longer than a ring lasts. So the watcher, which only copies, runs in real time where it may.
 * Without the thread, the caller's own takes still empty the rings. */
void fg_rings_watch(struct fg_rings *rings, const struct fg_perf_events *events)
{
    rings->events = events;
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
    empty_rings(rings);
    empty_rings(rings); /* Records are held back for a round, and this one need not wait. */
    struct fg_buffer full = rings->backlog;
    rings->backlog = (struct fg_buffer){rings->taken.items, 0, rings->taken.capacity};
    pthread_mutex_unlock(&rings->lock);
    rings->taken = full;
    return fg_buffer_text(&rings->taken);
}
