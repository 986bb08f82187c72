/* walker.bpf.h: copies the current thread's Python frames, for instant.c to find. */
#ifndef FG_CPYTHON_WALKER_BPF_H
#define FG_CPYTHON_WALKER_BPF_H

#include "base/kernel.bpf.h"
#include "runtime/cpython/frames.h"

struct {
    __uint(type, BPF_MAP_TYPE_HASH);
    __uint(max_entries, 4096);
    __type(key, __u32);
    __type(value, struct fg_cpython_process);
} processes SEC(".maps");

struct {
    __uint(type, BPF_MAP_TYPE_LRU_HASH);
    __uint(max_entries, 4096);
    __type(key, __u32);
    __type(value, __u64);
} thread_states SEC(".maps");

enum { MAX_FRAME_SIZE = 128, SEEN_BITS = 10 };

struct workspace {
    __u8 frame[MAX_FRAME_SIZE + sizeof(__u64)]; /* a copy of the one in hand */
    __u16 seen[1 << SEEN_BITS]; /* by the hash of a code object: a frame that may have it */
    struct fg_cpython_stack stack;
};

struct {
    __uint(type, BPF_MAP_TYPE_PERCPU_ARRAY);
    __uint(max_entries, 1);
    __type(key, __u32);
    __type(value, struct workspace);
} scratch SEC(".maps");

struct {
    __uint(type, BPF_MAP_TYPE_RINGBUF);
    __uint(max_entries, 4 << 20);
} stacks SEC(".maps");

struct walk {
    const struct fg_cpython_offsets *at;
    struct workspace *space;
    __u64 pthread, interpreter, thread, frame;
};

FG_CPYTHON_INLINE void read(void *context, __u64 address, void *bytes, __u32 size)
{
    bpf_probe_read_user(bytes, size, FG_BPF_POINTER(address));
}

FG_CPYTHON_INLINE void read_copy(void *copy, __u64 offset, void *bytes, __u32 size)
{
    *(__u64 *)bytes = *(const __u64 *)(copy + offset % MAX_FRAME_SIZE);
}

/* A child is sampled before fgraph has seen its fork, and is then still like its parent. */
static const struct fg_cpython_process *process_of(struct task_struct *task)
{
    __u32 pid = process_id_of(task);
    const struct fg_cpython_process *process = bpf_map_lookup_elem(&processes, &pid);
    if (process)
        return process;
    pid = process_id_of(BPF_CORE_READ(task, real_parent));
    return bpf_map_lookup_elem(&processes, &pid);
}

/* A thread can have a state in each interpreter. The one that runs code is wanted. */
static int take_if_own(struct walk *walk)
{
    if (user_word(walk->thread + walk->at->thread_id) == walk->pthread)
        walk->frame = fg_cpython_current_frame(walk->at, read, 0, walk->thread);
    return walk->frame != 0;
}

static long try_next_thread(__u32 index, struct walk *walk)
{
    if (!walk->thread && !walk->interpreter)
        return STOP;
    if (!walk->thread) {
        walk->thread = user_word(walk->interpreter + walk->at->threads_head);
        walk->interpreter = user_word(walk->interpreter + walk->at->interpreter_next);
    }
    if (take_if_own(walk))
        return STOP;
    walk->thread = user_word(walk->thread + walk->at->thread_next);
    return GO_ON;
}

static void find_current_frame(struct walk *walk, __u64 runtime, __u32 tid)
{
    const __u64 *known = bpf_map_lookup_elem(&thread_states, &tid);
    walk->thread = known ? *known : 0;
    if (take_if_own(walk))
        return;
    walk->thread = 0;
    walk->interpreter = user_word(runtime + walk->at->interpreters_head);
    bpf_loop(FG_CPYTHON_MAX_THREADS, try_next_thread, walk, 0);
    if (walk->frame)
        bpf_map_update_elem(&thread_states, &tid, &walk->thread, BPF_ANY);
}

/* Memory may end with the last word that has a field. */
FG_CPYTHON_INLINE __u64 frame_size(const struct fg_cpython_offsets *at)
{
    __u64 last = at->owner ? at->owner : at->is_entry ? at->is_entry : at->instruction;
    return ((last | 7) + 1) % MAX_FRAME_SIZE;
}

/* A fingerprint takes three reads, and deep stacks repeat their code objects. */
FG_CPYTHON_INLINE __u32 fingerprint_of(struct walk *walk, __u64 code, __u64 index)
{
    struct workspace *space = walk->space;
    __u16 *seen = &space->seen[code * 0x9e3779b97f4a7c15 >> (64 - SEEN_BITS)];
    __u64 earlier = *seen;
    *seen = index;
    barrier_var(index);
    if (earlier < FG_CPYTHON_MAX_FRAMES && earlier < index &&
        space->stack.frames[earlier].code == code)
        return space->stack.frames[earlier].fingerprint;
    return fg_cpython_fingerprint(walk->at, read, 0, code);
}

static long add_frame(__u32 step, struct walk *walk)
{
    struct fg_cpython_stack *stack = &walk->space->stack;
    __u8 *copy = walk->space->frame;
    if (!walk->frame)
        return STOP;
    read(0, walk->frame, copy, frame_size(walk->at));
    __u64 count = stack->count;
    if (fg_cpython_is_shim(walk->at, read_copy, copy, 0)) {
        __u64 last = count - 1;
        barrier_var(last);
        if (last < FG_CPYTHON_MAX_FRAMES)
            stack->frames[last].is_entry = 1;
        walk->frame = fg_cpython_word(read_copy, copy, walk->at->previous);
        return GO_ON;
    }
    if (count >= FG_CPYTHON_MAX_FRAMES)
        return STOP;
    struct fg_cpython_frame *frame = &stack->frames[count];
    walk->frame = fg_cpython_read_fields(walk->at, read_copy, copy, 0, frame);
    frame->fingerprint = fingerprint_of(walk, frame->code, count);
    stack->count = count + 1;
    return GO_ON;
}

static __noinline void copy_python_frames(void)
{
    struct task_struct *task = bpf_get_current_task_btf();
    const struct fg_cpython_process *process = process_of(task);
    struct workspace *space = bpf_map_lookup_elem(&scratch, &(__u32){0});
    if (!process || !space)
        return;
    struct fg_cpython_stack *stack = &space->stack;
    struct pt_regs *registers = user_registers(task);
    stack->start_time = bpf_ktime_get_ns();
    stack->stack_pointer = BPF_CORE_READ(registers, sp);
    stack->tid = id_of(task);
    stack->count = 0;

    /* On x86-64 a pthread_t is the thread's FS base. */
    struct walk walk = {
        .at = &process->offsets, .space = space, .pthread = BPF_CORE_READ(task, thread.fsbase)};
    find_current_frame(&walk, process->runtime, stack->tid);
    /* There may be a shim on each side of every frame. */
    bpf_loop(2 * FG_CPYTHON_MAX_FRAMES + 1, add_frame, &walk, 0);

    stack->is_whole = !walk.frame;
    stack->end_time = bpf_ktime_get_ns();
    __u64 size = sizeof *stack - sizeof stack->frames + stack->count * sizeof *stack->frames;
    if (size <= sizeof *stack)
        bpf_ringbuf_output(&stacks, stack, size, BPF_RB_NO_WAKEUP);
}

#endif
