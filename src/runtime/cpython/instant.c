#include "runtime/cpython/instant.h"

#include "base/bpf_object.h"
#include "base/embed.h"
#include "base/files.h"
#include "base/number.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/ioctl.h>

FG_EMBED(fg_cpython_program, "src/runtime/cpython/instant.bpf.o");
extern const char fg_cpython_program[], fg_cpython_program_end[];

/* The kernel stamps a sample just before the program runs, or just after. A virtual CPU may be held
 * up in between. */
enum { MAX_SKEW = 2 * 1000 * 1000 };

struct fg_cpython_instant {
    struct bpf_object *object; /* NULL where another program does the copying */
    struct bpf_program *program;
    struct ring_buffer *ring;
    int processes; /* a map */

    struct fg_buffer stacks; /* those taken from the ring, one after the other */
    size_t first;            /* the offset of the first that a sample may still want */
    uint64_t drained_at;
};

static size_t size_of(const struct fg_cpython_stack *stack)
{
    return offsetof(struct fg_cpython_stack, frames) + stack->count * sizeof *stack->frames;
}

static int take_stack(void *context, void *stack, size_t size)
{
    struct fg_cpython_instant *instant = context;
    fg_buffer_add_bytes(&instant->stacks, stack, size);
    return 0;
}

struct fg_cpython_instant *fg_cpython_instant_share(struct bpf_object *object)
{
    struct fg_cpython_instant *instant = FG_NEW(struct fg_cpython_instant, 1);
    instant->processes =
        fcntl(bpf_object__find_map_fd_by_name(object, "processes"), F_DUPFD_CLOEXEC, 0);
    instant->ring = ring_buffer__new(bpf_object__find_map_fd_by_name(object, "stacks"), take_stack,
                                     instant, NULL);
    if (instant->ring)
        return instant;
    fg_cpython_instant_free(instant);
    errno = ENOTSUP;
    return NULL;
}

/* The program for probes fits only a uprobe. So it is never attached to one of the kernel's
 * tracepoints, which other tools share. */
struct fg_cpython_instant *fg_cpython_instant_new(const struct perf_event_attr *attr)
{
    struct bpf_object *object = fg_bpf_object_open(fg_cpython_program, fg_cpython_program_end);
    if (!object)
        return NULL;
    struct bpf_program *program =
        fg_bpf_object_choose(object, attr->type == PERF_TYPE_TRACEPOINT ? "on_probe" : "on_sample");
    struct fg_cpython_instant *instant =
        bpf_object__load(object) ? NULL : fg_cpython_instant_share(object);
    if (!instant) {
        bpf_object__close(object);
        errno = ENOTSUP;
        return NULL;
    }
    instant->object = object;
    instant->program = program;
    return instant;
}

void fg_cpython_instant_free(struct fg_cpython_instant *instant)
{
    if (!instant)
        return;
    ring_buffer__free(instant->ring);
    fg_close(instant->processes);
    bpf_object__close(instant->object);
    fg_buffer_free(&instant->stacks);
    free(instant);
}

void fg_cpython_instant_watch(struct fg_cpython_instant *instant, int event)
{
    if (instant && instant->program)
        ioctl(event, PERF_EVENT_IOC_SET_BPF, bpf_program__fd(instant->program));
}

void fg_cpython_instant_add(struct fg_cpython_instant *instant, int32_t pid,
                            const struct fg_cpython_process *process)
{
    if (instant)
        bpf_map_update_elem(instant->processes, &pid, process, BPF_ANY);
}

void fg_cpython_instant_remove(struct fg_cpython_instant *instant, int32_t pid)
{
    if (instant)
        bpf_map_delete_elem(instant->processes, &pid);
}

static void drain(struct fg_cpython_instant *instant)
{
    struct fg_buffer *stacks = &instant->stacks;
    if (instant->first) {
        stacks->count -= instant->first;
        memmove(stacks->items, stacks->items + instant->first, stacks->count);
        instant->first = 0;
    }
    instant->drained_at = fg_now();
    ring_buffer__consume(instant->ring);
}

static uint64_t distance(const struct fg_cpython_stack *stack, uint64_t time)
{
    return time < stack->start_time ? stack->start_time - time
                                    : time - FG_MIN(time, stack->end_time);
}

const struct fg_cpython_stack *fg_cpython_instant_find(struct fg_cpython_instant *instant,
                                                       const struct fg_thread_state *sample)
{
    if (!instant)
        return NULL;
    if (instant->drained_at < sample->time + MAX_SKEW)
        drain(instant);
    const struct fg_cpython_stack *best = NULL, *stack;
    for (size_t at = instant->first; at < instant->stacks.count; at += size_of(stack)) {
        stack = (const void *)(instant->stacks.items + at);
        bool is_near = distance(stack, sample->time) < MAX_SKEW;
        bool is_later = stack->start_time > sample->time;
        if (!is_near && !is_later && at == instant->first)
            instant->first += size_of(stack);
        bool is_own = is_near && stack->tid == (uint32_t)sample->tid &&
                      stack->stack_pointer == sample->stack.start;
        if (is_own && (!best || distance(stack, sample->time) < distance(best, sample->time)))
            best = stack;
        if (is_later && (is_own || !is_near))
            break;
    }
    return best;
}
