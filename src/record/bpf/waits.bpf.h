/* waits.bpf.h: timing each stay off the CPU, and finding who ended it.
 *
 * A thread's user stack does not change while it waits. So the stack is copied when the wait is
 * over, its length is known, and most waits can be skipped. */
#ifndef FG_BPF_WAITS_BPF_H
#define FG_BPF_WAITS_BPF_H

#include "record/bpf/threads.bpf.h"

struct bpf_perf_event_data {
    __u64 sample_period;
} __attribute__((preserve_access_index));

enum { TASK_RUNNING = 0, PF_EXITING = 4 };

static __always_inline void send_ended_wait(void *context, struct thread *thread)
{
    struct fg_wait_report *ended = &thread->ended;
    if (!ended->report.start)
        return;
    send_with_stack(context, thread, &ended->report,
                    settings.has_sched_exit ? sizeof ended->report : sizeof *ended);
    ended->report.start = 0;
}

static __always_inline bool is_in_syscall(struct task_struct *task)
{
    struct pt_regs *registers = user_registers(task);
    return BPF_CORE_READ(registers, cs) && (long)BPF_CORE_READ(registers, orig_ax) >= 0;
}

/* Without sched_exit_tp, the next chance at the stack is the end of the system call. A wait that
 * is outside one, or may be past that point, must send its stack first. In a flood of preemptions
 * only some do, and lend it to the following ones: their length does not depend on it. */
static __always_inline void begin_wait(void *context, struct thread *thread,
                                       struct task_struct *task, bool is_preempted, __u64 now)
{
    struct open_wait *wait = &thread->wait;
    *wait = (struct open_wait){.start = now,
                               .flags = call_flag() | (is_preempted ? FG_REPORT_PREEMPTED : 0)};
    if (settings.has_sched_exit || (!is_preempted && is_in_syscall(task)))
        return;
    wait->flags |= FG_REPORT_REMOTE;
    if (!is_preempted || count_beginning(thread, now))
        send_beginning(context, thread, id_of(task), now);
    else
        wait->flags |= FG_REPORT_BORROWS;
}

static __always_inline __u32 count_wait(struct thread *thread, __u64 length, __u64 now)
{
    return thin(&state.waits, &thread->waits, length, now);
}

static __always_inline void describe_wait(struct fg_report *report, const struct open_wait *wait,
                                          __u64 now)
{
    __u64 woken = wait->woken && wait->woken < now ? wait->woken : now;
    report->kind = FG_REPORT_WAIT;
    report->flags = wait->flags;
    report->start = wait->start;
    report->length = woken - wait->start;
    report->runnable.length = now - woken;
}

static __always_inline void identify(struct fg_report *report, struct task_struct *task)
{
    report->pid = (__s32)process_id_of(task);
    report->key = id_of(task);
    report->tid = (__s32)report->key;
}

static __always_inline void end_wait(void *context, struct thread *thread, struct task_struct *task,
                                     __u64 now)
{
    struct fg_wait_report *ended = &thread->ended;
    struct fg_report *report = &ended->report;
    struct open_wait *wait = &thread->wait;
    describe_wait(report, wait, now);
    wait->start = 0;
    report->count = wait->woken ? wait->count : count_wait(thread, report->length, now);
    report->runnable.count =
        report->runnable.length ? count_wait(thread, report->runnable.length, now) : 0;
    if (!report->count && !report->runnable.count) {
        report->start = 0;
    } else if (!settings.has_sched_exit && wait->flags & FG_REPORT_REMOTE) {
        identify(report, task);
        send_bare(context, report);
        report->start = 0;
    } else if (!settings.has_sched_exit) {
        bpf_get_task_stack(task, ended->kernel_frames, sizeof ended->kernel_frames, 0);
    }
}

static __always_inline void charge_running(struct thread *thread, __u64 now)
{
    thread->unsampled += thread->running_since ? (__s64)(now - thread->running_since) : 0;
    thread->running_since = now;
}

SEC("tp_btf/sched_switch")
int BPF_PROG(on_switch, bool is_preempted, struct task_struct *previous, struct task_struct *next)
{
    struct thread *leaving = current_thread(), *coming = thread_of(next);
    if (!leaving && !coming)
        return 0;
    __u64 now = bpf_ktime_get_ns();
    if (leaving)
        charge_running(leaving, now);
    if (coming)
        coming->running_since = now;
    if (leaving && !settings.has_sched_exit)
        send_ended_wait(ctx, leaving);
    if (leaving && is_observed(leaving) && !(previous->flags & PF_EXITING))
        begin_wait(ctx, leaving, previous, is_preempted | (previous->__state == TASK_RUNNING), now);
    if (coming && coming->wait.start)
        end_wait(ctx, coming, next, now);
    return 0;
}

/* Some kernels now and then report no sched_switch to a thread, so its wait may still be open. */
SEC("tp_btf/sched_exit_tp") int on_sched_exit(void *context)
{
    struct task_struct *task = bpf_get_current_task_btf();
    struct thread *thread = thread_of(task);
    if (!thread)
        return 0;
    if (thread->wait.start) {
        thread->running_since = bpf_ktime_get_ns();
        end_wait(context, thread, task, thread->running_since);
    }
    send_ended_wait(context, thread);
    return 0;
}

/* This runs in the waker. Whether the wait is kept must be decided now, while its stack is here. */
SEC("tp_btf/sched_waking") int BPF_PROG(on_waking, struct task_struct *task)
{
    struct thread *thread = thread_of(task);
    if (!thread || !thread->wait.start || thread->wait.flags & FG_REPORT_PREEMPTED)
        return 0;
    struct open_wait *wait = &thread->wait;
    __u64 now = wait->woken = bpf_ktime_get_ns();
    if (!(wait->count = count_wait(thread, now - wait->start, now)))
        return 0;
    struct task_struct *waker = bpf_get_current_task_btf();
    struct thread *traced = current_thread();
    struct fg_report report = {.kind = FG_REPORT_WAKEUP,
                               .flags = traced ? 0 : FG_REPORT_FOREIGN,
                               .count = 1,
                               .tid = (__s32)id_of(task),
                               .key = BPF_CORE_READ(waker, group_leader, start_time) +
                                      waker->self_exec_id};
    send_with_stack(ctx, traced, &report, sizeof report);
    return 0;
}

/* By chance a thread gets more or fewer ticks than its share. Each makes up for a little of that,
 * so the total is right, and a weight hardly depends on what ran just before. */
static __always_inline __u64 weigh_tick(struct thread *thread, __u64 period)
{
    enum { SPREAD = 16 };
    bool is_known = thread->running_since && !settings.times_calls && !settings.cgroup_count;
    charge_running(thread, bpf_ktime_get_ns());
    __s64 error = is_known ? thread->unsampled - (__s64)period : 0;
    __u64 correction = (__u64)(error < 0 ? -error : error) / SPREAD;
    correction = correction < period / 2 ? correction : period / 2;
    __u64 weight = error < 0 ? period - correction : period + correction;
    thread->unsampled = error + (__s64)(period - weight);
    return weight;
}

/* The clock is the CPU's and not the thread's. So a thread runs exactly when it does not wait. */
SEC("perf_event") int on_tick(struct bpf_perf_event_data *context)
{
    struct thread *thread = current_thread();
    if (!thread || !is_observed(thread))
        return 0;
    struct fg_report report = {.kind = FG_REPORT_RUN,
                               .flags = call_flag(),
                               .count = 1,
                               .length = weigh_tick(thread, context->sample_period)};
    send_with_stack(context, thread, &report, sizeof report);
    return 0;
}

#endif
