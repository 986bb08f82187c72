/* instant.bpf.c: copies a thread's Python frames at the instant of its sample.
 *
 * It runs just before the kernel writes each sample, and always lets that go ahead. */
#include "runtime/cpython/frames.h"

#include <linux/bpf.h>

#include <bpf/bpf_core_read.h>
#include <bpf/bpf_helpers.h>

/* The kernel's fields that it reads. libbpf finds their offsets by name. */
#pragma clang attribute push(__attribute__((preserve_access_index)), apply_to = record)
struct ns_common {
    unsigned int inum;
};
struct pid_namespace {
    struct ns_common ns;
};
struct upid {
    int nr;
    struct pid_namespace *ns;
};
struct pid {
    unsigned int level;
    struct upid numbers[1];
};
struct thread_struct {
    unsigned long fsbase;
};
struct task_struct {
    struct task_struct *group_leader, *real_parent;
    struct pid *thread_pid;
    struct thread_struct thread;
};
struct pt_regs {
    unsigned long sp;
};
#pragma clang attribute pop

enum { KEEP_SAMPLE = 1, MAX_NAMESPACE_DEPTH = 8, GO_ON = 0, STOP = 1 };

/* The kernel offers its helpers for reading memory only to programs that say this. */
char program_license[] SEC("license") = "Dual MIT/GPL";

const volatile __u32 pid_namespace; /* the inode of fgraph's, in which ids are given */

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

struct {
    __uint(type, BPF_MAP_TYPE_PERCPU_ARRAY);
    __uint(max_entries, 1);
    __type(key, __u32);
    __type(value, struct fg_cpython_stack);
} scratch SEC(".maps");

struct {
    __uint(type, BPF_MAP_TYPE_RINGBUF);
    __uint(max_entries, 4 << 20);
} stacks SEC(".maps");

struct walk {
    const struct fg_cpython_offsets *at;
    struct fg_cpython_stack *stack;
    __u64 pthread, interpreter, thread, frame;
};

FG_CPYTHON_INLINE void read(void *context, __u64 address, void *bytes, __u32 size)
{
    bpf_probe_read_user(bytes, size, (const void *)address); // NOLINT(performance-no-int-to-ptr)
}

FG_CPYTHON_INLINE __u64 word(__u64 address)
{
    return fg_cpython_word(read, 0, address);
}

static __u32 id_of(struct task_struct *task)
{
    struct pid *pid = BPF_CORE_READ(task, thread_pid);
    unsigned depth = BPF_CORE_READ(pid, level);
    for (unsigned level = 0; level <= depth && level < MAX_NAMESPACE_DEPTH; level++) {
        struct upid *id = (void *)pid->numbers + level * bpf_core_type_size(struct upid);
        if (BPF_CORE_READ(id, ns, ns.inum) == pid_namespace)
            return BPF_CORE_READ(id, nr);
    }
    return 0;
}

/* A child is sampled before fgraph has seen its fork, and is then still like its parent. */
static const struct fg_cpython_process *process_of(struct task_struct *task)
{
    __u32 pid = id_of(BPF_CORE_READ(task, group_leader));
    const struct fg_cpython_process *process = bpf_map_lookup_elem(&processes, &pid);
    if (process)
        return process;
    pid = id_of(BPF_CORE_READ(task, real_parent, group_leader));
    return bpf_map_lookup_elem(&processes, &pid);
}

/* A thread can have a state in each interpreter. The one that runs code is wanted. */
static int take_if_own(struct walk *walk)
{
    if (word(walk->thread + walk->at->thread_id) == walk->pthread)
        walk->frame = fg_cpython_current_frame(walk->at, read, 0, walk->thread);
    return walk->frame != 0;
}

static long try_next_thread(__u32 index, struct walk *walk)
{
    if (!walk->thread && !walk->interpreter)
        return STOP;
    if (!walk->thread) {
        walk->thread = word(walk->interpreter + walk->at->threads_head);
        walk->interpreter = word(walk->interpreter + walk->at->interpreter_next);
    }
    if (take_if_own(walk))
        return STOP;
    walk->thread = word(walk->thread + walk->at->thread_next);
    return GO_ON;
}

static void find_current_frame(struct walk *walk, __u64 runtime, __u32 tid)
{
    const __u64 *known = bpf_map_lookup_elem(&thread_states, &tid);
    walk->thread = known ? *known : 0;
    if (take_if_own(walk))
        return;
    walk->thread = 0;
    walk->interpreter = word(runtime + walk->at->interpreters_head);
    bpf_loop(FG_CPYTHON_MAX_THREADS, try_next_thread, walk, 0);
    if (walk->frame)
        bpf_map_update_elem(&thread_states, &tid, &walk->thread, BPF_ANY);
}

static long add_frame(__u32 index, struct walk *walk)
{
    if (!walk->frame || index >= FG_CPYTHON_MAX_FRAMES)
        return STOP;
    struct fg_cpython_frame *frame = &walk->stack->frames[index];
    walk->frame = fg_cpython_read_frame(walk->at, read, 0, walk->frame, frame);
    walk->stack->count = index + 1;
    return GO_ON;
}

static int copy_frames(void)
{
    struct task_struct *task = bpf_get_current_task_btf();
    const struct fg_cpython_process *process = process_of(task);
    struct fg_cpython_stack *stack = bpf_map_lookup_elem(&scratch, &(__u32){0});
    if (!process || !stack)
        return KEEP_SAMPLE;
    struct pt_regs *registers = (void *)bpf_task_pt_regs(task); // NOLINT(performance-no-int-to-ptr)
    stack->start_time = bpf_ktime_get_ns();
    stack->stack_pointer = BPF_CORE_READ(registers, sp);
    stack->tid = id_of(task);
    stack->count = 0;

    /* On x86-64 a pthread_t is the thread's FS base. */
    struct walk walk = {
        .at = &process->offsets, .stack = stack, .pthread = BPF_CORE_READ(task, thread.fsbase)};
    find_current_frame(&walk, process->runtime, stack->tid);
    if (fg_cpython_is_shim(walk.at, read, 0, walk.frame))
        walk.frame = word(walk.frame + walk.at->previous);
    bpf_loop(FG_CPYTHON_MAX_FRAMES, add_frame, &walk, 0);

    stack->is_whole = !walk.frame;
    stack->end_time = bpf_ktime_get_ns();
    __u64 size = sizeof *stack - sizeof stack->frames + stack->count * sizeof *stack->frames;
    if (size <= sizeof *stack)
        bpf_ringbuf_output(&stacks, stack, size, BPF_RB_NO_WAKEUP);
    return KEEP_SAMPLE;
}

SEC("perf_event") int on_sample(void *context)
{
    return copy_frames();
}

SEC("uprobe") int on_probe(void *context)
{
    return copy_frames();
}
