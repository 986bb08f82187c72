/* tracer.bpf.c: the programs that time and choose, with those that visit each thread at the start
 * and at the end. fgraph loads only the ones that a recording needs. */
#include "record/bpf/blocks.bpf.h"
#include "record/bpf/calls.bpf.h"
#include "record/bpf/disk.bpf.h"
#include "record/bpf/waits.bpf.h"

#pragma clang attribute push(__attribute__((preserve_access_index)), apply_to = record)
struct bpf_iter_meta {
    struct seq_file *seq;
};
struct bpf_iter__task {
    struct bpf_iter_meta *meta;
    struct task_struct *task;
};
#pragma clang attribute pop

struct {
    __uint(type, BPF_MAP_TYPE_HASH);
    __uint(map_flags, BPF_F_NO_PREALLOC);
    __uint(max_entries, 1 << 16);
    __type(key, __u64);
    __type(value, __u8);
} chosen SEC(".maps");

struct {
    __uint(type, BPF_MAP_TYPE_PERCPU_ARRAY);
    __uint(max_entries, 1);
    __type(key, __u32);
    __type(value, struct fg_unfinished);
} unfinished SEC(".maps");

SEC("tp_btf/sys_exit") int on_sys_exit(void *context)
{
    struct thread *thread = thread_of(bpf_get_current_task_btf());
    if (thread && settings.times_waits && !settings.has_sched_exit)
        send_ended_wait(context, thread);
    if (thread && settings.times_calls)
        end_pair(context, thread, FG_REPORT_SYSCALL);
    return 0;
}

/* A thread that is asleep begins a wait now. One that is only about to sleep begins it anew. */
SEC("iter/task") int choose_threads(struct bpf_iter__task *context)
{
    struct task_struct *task = context->task;
    if (!task)
        return 0;
    bool in_process =
        bpf_map_lookup_elem(&chosen, &(__u64){FG_CHOSEN_PROCESS(process_id_of(task))});
    bool is_chosen =
        in_process || bpf_map_lookup_elem(&chosen, &(__u64){FG_CHOSEN_THREAD(id_of(task))});
    struct thread *thread = is_chosen || settings.is_wide ? add_thread(task) : 0;
    if (!thread || thread->is_traced)
        return 0;
    thread->is_heritable = in_process || settings.is_wide;
    if (settings.awaits_exec)
        return 0;
    if (is_chosen && settings.times_waits && !settings.times_calls &&
        task->__state != TASK_RUNNING && !(task->flags & PF_EXITING)) {
        thread->wait.start = bpf_ktime_get_ns();
        thread->wait.flags =
            FG_REPORT_EARLY |
            (settings.has_sched_exit || is_in_syscall(task) ? 0 : FG_REPORT_REMOTE);
    }
    thread->is_traced = true;
    return 0;
}

static __always_inline void copy_registers(__u64 *copy, struct pt_regs *registers)
{
    bool is_user_thread = BPF_CORE_READ(registers, cs);
    copy[0] = is_user_thread ? BPF_CORE_READ(registers, ip) : 0;
    copy[1] = BPF_CORE_READ(registers, sp);
    copy[2] = BPF_CORE_READ(registers, bp);
    copy[3] = BPF_CORE_READ(registers, bx);
    copy[4] = BPF_CORE_READ(registers, r12);
    copy[5] = BPF_CORE_READ(registers, r13);
    copy[6] = BPF_CORE_READ(registers, r14);
    copy[7] = BPF_CORE_READ(registers, r15);
}

static long count_goroutine(void *map, struct goroutine *key, struct open_calls *open, void *unused)
{
    state.goroutines += open->depth != 0;
    if (open->depth && open->items[0].start < state.oldest_start)
        state.oldest_start = open->items[0].start;
    return 0;
}

/* The last visit has no task. */
SEC("iter/task") int list_unfinished(struct bpf_iter__task *context)
{
    struct task_struct *task = context->task;
    if (!task && settings.times_calls) {
        state.goroutines = 0;
        state.oldest_start = ~0ULL;
        bpf_for_each_map_elem(&goroutines, count_goroutine, 0, 0);
    }
    struct thread *thread = task ? thread_of(task) : 0;
    struct fg_unfinished *entry = bpf_map_lookup_elem(&unfinished, &(__u32){0});
    if (!thread || !entry || task->flags & PF_EXITING)
        return 0;
    describe_wait(&entry->wait.report, &thread->wait, bpf_ktime_get_ns());
    identify(&entry->wait.report, task);
    entry->call_start = thread->open.depth ? thread->open.items[0].start : 0;
    copy_registers(entry->registers, user_registers(task));
    bpf_get_task_stack(task, entry->wait.kernel_frames, sizeof entry->wait.kernel_frames, 0);
    bpf_seq_write(context->meta->seq, entry, sizeof *entry);
    return 0;
}
