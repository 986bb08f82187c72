/* threads.bpf.h: which threads are traced, what is kept for each, and how reports go out. */
#ifndef FG_BPF_THREADS_BPF_H
#define FG_BPF_THREADS_BPF_H

#include "record/bpf/protocol.h"
#include "runtime/cpython/walker.bpf.h"

#include <bpf/bpf_tracing.h>

const volatile struct fg_tracer_settings settings SEC(".rodata.tracer");
struct fg_tracer_state state SEC(".data.tracer");

struct open_wait {
    __u64 start; /* 0 while the thread runs */
    __u64 woken; /* or 0 */
    __u32 count; /* once it is woken */
    __u16 flags;
};

struct open_call {
    __u64 key, start, nested;
    __u64 slot, return_address;
    __u32 kind;
    bool is_diverted;
};

struct open_calls {
    __u64 depth;
    struct open_call items[FG_MAX_OPEN_CALLS];
};

struct open_allocation {
    __u64 top; /* the stack pointer at the entry, or 0 outside the allocator */
    __u64 function, size;
    __u64 old, start; /* of a realloc */
    __u64 result;     /* where posix_memalign stores the address */
    __u32 role;
};

struct thread {
    bool is_traced, is_heritable;
    struct fg_stratum waits, calls, blocks, beginnings;
    __u64 running_since; /* 0 if that is not known */
    __s64 unsampled;     /* the running time until then, less the weight of the clock's samples */
    struct open_wait wait;
    struct fg_wait_report ended; /* a wait that still needs its stack, unless its start is 0 */
    struct open_calls open;
    struct open_allocation allocation;
};

struct {
    __uint(type, BPF_MAP_TYPE_TASK_STORAGE);
    __uint(map_flags, BPF_F_NO_PREALLOC);
    __type(key, int);
    __type(value, struct thread);
} threads SEC(".maps");

struct {
    __uint(type, BPF_MAP_TYPE_CGROUP_ARRAY);
    __uint(max_entries, FG_MAX_CGROUPS);
    __uint(key_size, 4);
    __uint(value_size, 4);
} cgroups SEC(".maps");

/* By CPU: the events whose samples carry reports, with a stack and without. */
struct {
    __uint(type, BPF_MAP_TYPE_PERF_EVENT_ARRAY);
    __uint(key_size, 4);
    __uint(value_size, 4);
} stack_output SEC(".maps"), bare_output SEC(".maps");

static __always_inline struct thread *thread_of(struct task_struct *task)
{
    struct thread *thread = bpf_task_storage_get(&threads, task, 0, 0);
    return thread && thread->is_traced ? thread : 0;
}

static __always_inline struct thread *add_thread(struct task_struct *task)
{
    struct thread *thread = bpf_task_storage_get(&threads, task, 0, BPF_LOCAL_STORAGE_GET_F_CREATE);
    if (!thread)
        __sync_fetch_and_add(&state.untracked, 1);
    return thread;
}

/* A thread can move between cgroups, so with those every thread is traced, and checked here. */
static __always_inline struct thread *current_thread(void)
{
    bool is_member = !settings.cgroup_count;
    for (__u32 i = 0; i < FG_MAX_CGROUPS && i < settings.cgroup_count; i++)
        is_member |= bpf_current_task_under_cgroup(&cgroups, i) == 1;
    return is_member ? thread_of(bpf_get_current_task_btf()) : 0;
}

static __always_inline __u64 random_bits(void)
{
    return bpf_get_prandom_u32();
}

/* It is global so that the kernel verifies it once, and not for each path that leads here. */
__noinline int thin(struct fg_thinning *thinning, struct fg_stratum *stratum, __u64 size, __u64 now)
{
    return thinning && stratum ? (int)fg_thinning_take(thinning, stratum, size, now, random_bits)
                               : 0;
}

__noinline int copy_language_frames(void)
{
    copy_python_frames();
    return 0;
}

static __always_inline void send(void *context, void *output, struct fg_report *report, __u64 size)
{
    if (bpf_perf_event_output(context, output, BPF_F_CURRENT_CPU, report, size))
        __sync_fetch_and_add(&state.lost, 1);
}

static __always_inline void send_bare(void *context, struct fg_report *report)
{
    send(context, &bare_output, report, sizeof *report);
}

/* `thread` is the current one, or NULL if that is not traced. */
static __always_inline void send_with_stack(void *context, const struct thread *thread,
                                            struct fg_report *report, __u64 size)
{
    for (int i = 0; settings.times_calls && thread && i < FG_MAX_OPEN_CALLS; i++) {
        const struct open_call *call = &thread->open.items[i];
        __u64 mask = -(__u64)((i < thread->open.depth) & call->is_diverted);
        report->diversions[i] = (struct fg_diversion){call->slot & mask, call->return_address};
    }
    send(context, &stack_output, report, size);
    copy_language_frames();
}

/* Where calls are timed, what a thread does between them is of no interest. */
static __always_inline bool is_observed(const struct thread *thread)
{
    return !settings.times_calls || thread->open.depth;
}

static __always_inline __u16 call_flag(void)
{
    return settings.times_calls ? FG_REPORT_IN_CALL : 0;
}

/* Returns how many this one stands for, or 0 if there are too many to send them all. */
static __always_inline __u32 count_beginning(struct thread *thread, __u64 now)
{
    return thin(&state.beginnings, &thread->beginnings, 1, now);
}

/* Sends the stack for something whose end will not show it. */
static __always_inline void send_beginning(void *context, const struct thread *thread, __u64 key,
                                           __u64 now)
{
    struct fg_report report = {.kind = FG_REPORT_BEGINNING, .key = key, .start = now};
    send_with_stack(context, thread, &report, sizeof report);
}

SEC("tp_btf/sched_process_fork")
int BPF_PROG(on_fork, struct task_struct *parent, struct task_struct *child)
{
    struct thread *elder = thread_of(parent), *thread;
    if (elder && elder->is_heritable &&
        (!settings.excludes_children || child->tgid == parent->tgid) &&
        (thread = add_thread(child)))
        thread->is_traced = thread->is_heritable = true;
    return 0;
}

SEC("tp_btf/sched_process_exec") int BPF_PROG(on_exec, struct task_struct *task)
{
    struct thread *thread = bpf_task_storage_get(&threads, task, 0, 0);
    if (thread) {
        thread->is_traced = true;
        thread->allocation.top = 0;
    }
    return 0;
}

#endif
