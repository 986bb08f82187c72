#include "record/perf_events/rings.h"

#include "record/perf_events/errors.h"

#include <errno.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

static size_t page_size(void)
{
    return (size_t)sysconf(_SC_PAGESIZE);
}

static void unmap_rings(struct fg_rings *rings)
{
    for (; rings->count; rings->count--) {
        munmap(fg_vector_last(rings).ring.page, page_size() + rings->size);
        close(fg_vector_last(rings).holder);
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
        char *memory =
            mmap(NULL, page_size() + rings->size, PROT_READ | PROT_WRITE, MAP_SHARED, holder, 0);
        if (memory == MAP_FAILED) {
            int number = errno;
            close(holder);
            return number;
        }
        struct fg_ring ring = {
            .page = (void *)memory, .data = memory + page_size(), .size = rings->size};
        fg_vector_push(rings,
                       (struct fg_cpu_ring){.cpu = cpus->items[i], .holder = holder, .ring = ring});
    }
    return 0;
}

/* Under ulimit -v the rings must leave room for the profile, so they get a third of what is free.
 */
static bool should_shrink(const struct fg_rings *rings, int failure)
{
    return failure ? failure > 0 : !fg_memory_has_room(2 * rings->count * rings->size);
}

bool fg_rings_open(struct fg_rings *rings, const struct fg_ids *cpus, uint64_t size,
                   uint64_t min_size, struct fg_error *error)
{
    *rings = (struct fg_rings){.size = page_size()};
    while (rings->size < size)
        rings->size *= 2;
    int failure;
    while (should_shrink(rings, failure = map_rings(rings, cpus)) &&
           rings->size / 2 >= FG_MAX(min_size, page_size())) {
        unmap_rings(rings);
        rings->size /= 2;
    }
    if (failure < 0)
        fg_explain_no_perf_events(-failure, error);
    else if (failure)
        fg_explain_ring_error(failure, rings->size, cpus->count, error);
    if (failure)
        fg_rings_close(rings);
    return !failure;
}

void fg_rings_close(struct fg_rings *rings)
{
    unmap_rings(rings);
    free(rings->items);
    *rings = (struct fg_rings){0};
}

bool fg_rings_connect(const struct fg_rings *rings, int event, int32_t cpu,
                      struct fg_evlist *evlist, struct fg_evsel *evsel)
{
    size_t i = 0;
    while (i < rings->count && rings->items[i].cpu != cpu)
        i++;
    uint64_t id;
    if (i == rings->count || ioctl(event, PERF_EVENT_IOC_SET_OUTPUT, rings->items[i].holder) != 0 ||
        ioctl(event, PERF_EVENT_IOC_ID, &id) != 0)
        return false;
    fg_evlist_add_id(evlist, evsel, id);
    return true;
}
