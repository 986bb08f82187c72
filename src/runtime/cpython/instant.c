#include "runtime/cpython/instant.h"

#include "base/embed.h"
#include "base/number.h"

#include <bpf/bpf.h>
#include <bpf/libbpf.h>
#include <errno.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

FG_EMBED(fg_cpython_program, "src/runtime/cpython/instant.bpf.o");
extern const char fg_cpython_program[], fg_cpython_program_end[];

/* The kernel stamps a sample just before the program runs, or just after. A virtual CPU may be held
 * up in between. */
enum { MAX_SKEW = 2 * 1000 * 1000 };

struct fg_cpython_instant {
    struct bpf_object *object;
    struct ring_buffer *ring;
    int program, processes; /* the object's descriptors */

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

/* libbpf would spend its time on the kernel's types before it found that out. */
static bool may_load_programs(void)
{
    int map = bpf_map_create(BPF_MAP_TYPE_LRU_HASH, NULL, 4, 4, 1, NULL);
    return map >= 0 && close(map) == 0;
}

static bool load(struct fg_cpython_instant *instant, const char *name)
{
    struct bpf_object *object = instant->object;
    struct bpf_program *program;
    bpf_object__for_each_program(program, object)
        bpf_program__set_autoload(program, !strcmp(bpf_program__name(program), name));
    struct stat namespace;
    if (stat("/proc/self/ns/pid", &namespace) != 0 ||
        bpf_map__set_initial_value(bpf_object__find_map_by_name(object, ".rodata"),
                                   &(uint32_t){(uint32_t) namespace.st_ino}, sizeof(uint32_t)) ||
        bpf_object__load(object))
        return false;
    instant->program = bpf_program__fd(bpf_object__find_program_by_name(object, name));
    instant->processes = bpf_object__find_map_fd_by_name(object, "processes");
    instant->ring = ring_buffer__new(bpf_object__find_map_fd_by_name(object, "stacks"), take_stack,
                                     instant, NULL);
    return instant->ring;
}

/* The program for probes fits only a uprobe. So it is never attached to one of the kernel's
 * tracepoints, which other tools share. */
struct fg_cpython_instant *fg_cpython_instant_new(const struct perf_event_attr *attr)
{
    libbpf_set_print(NULL);
    if (!may_load_programs())
        return NULL;
    struct fg_cpython_instant *instant = FG_NEW(struct fg_cpython_instant, 1);
    instant->object = bpf_object__open_mem(
        fg_cpython_program, (size_t)(fg_cpython_program_end - fg_cpython_program), NULL);
    if (instant->object &&
        load(instant, attr->type == PERF_TYPE_TRACEPOINT ? "on_probe" : "on_sample"))
        return instant;
    fg_cpython_instant_free(instant);
    errno = ENOTSUP;
    return NULL;
}

void fg_cpython_instant_free(struct fg_cpython_instant *instant)
{
    if (!instant)
        return;
    ring_buffer__free(instant->ring);
    bpf_object__close(instant->object);
    fg_buffer_free(&instant->stacks);
    free(instant);
}

void fg_cpython_instant_watch(struct fg_cpython_instant *instant, int event)
{
    if (instant)
        ioctl(event, PERF_EVENT_IOC_SET_BPF, instant->program);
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
