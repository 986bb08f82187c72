/* calls.bpf.h: timing functions, system calls and pairs of USDT probes.
 *
 * Each thread has a short stack of the calls that are open. A function's call is known by the slot
 * that holds its return address, so a return can never end another call than its own. */
#ifndef FG_BPF_CALLS_BPF_H
#define FG_BPF_CALLS_BPF_H

#include "record/bpf/threads.bpf.h"

struct goroutine {
    __u64 tgid, address;
};

struct {
    __uint(type, BPF_MAP_TYPE_HASH);
    __uint(map_flags, BPF_F_NO_PREALLOC);
    __uint(max_entries, 1 << 17);
    __type(key, struct goroutine);
    __type(value, struct open_calls);
} goroutines SEC(".maps");

enum { SYS_EXIT = 60, SYS_EXIT_GROUP = 231 };

static const struct open_calls no_calls;

static __always_inline struct open_call *innermost(struct open_calls *open)
{
    return open->depth ? &open->items[(open->depth - 1) % FG_MAX_OPEN_CALLS] : 0;
}

/* Drops the functions that an exception or a longjmp has left: those whose slot is below `top`, or
 * holds something else by now. Slots count from `base`. */
static __always_inline void drop_abandoned(struct open_calls *open, __u64 base, __u64 top)
{
    for (int i = 0; i < FG_MAX_OPEN_CALLS; i++) {
        const struct open_call *call = innermost(open);
        if (!call || call->kind != FG_REPORT_FUNCTION ||
            (base + call->slot >= top &&
             (call->is_diverted || user_word(base + call->slot) == call->return_address)))
            return;
        open->depth--;
        __sync_fetch_and_add(&state.abandoned, 1);
    }
}

/* Drops the call of that kind, which must have been left, and those within it. */
static __always_inline void drop_kind(struct open_calls *open, __u32 kind)
{
    for (int i = 0; i < FG_MAX_OPEN_CALLS && i < open->depth; i++) {
        if (open->items[i].kind == kind) {
            __sync_fetch_and_add(&state.abandoned, open->depth - i);
            open->depth = i;
        }
    }
}

/* Of a recursion, only the outermost call is timed. */
static __always_inline void open_call(struct open_calls *open, struct open_call call)
{
    for (int i = 0; i < FG_MAX_OPEN_CALLS && i < open->depth; i++) {
        if (open->items[i].key == call.key) {
            __sync_fetch_and_add(&state.recursive, 1);
            return;
        }
    }
    __u64 depth = open->depth;
    if (depth >= FG_MAX_OPEN_CALLS) {
        __sync_fetch_and_add(&state.too_deep, 1);
        return;
    }
    call.start = bpf_ktime_get_ns();
    open->items[depth % FG_MAX_OPEN_CALLS] = call;
    open->depth = depth + 1;
}

static __always_inline void close_call(void *context, struct thread *thread,
                                       struct open_calls *open, const struct open_call *call,
                                       __u64 now)
{
    struct fg_report report = {.kind = call->kind,
                               .flags = call->is_diverted ? FG_REPORT_RETURNED : 0,
                               .key = call->key,
                               .start = call->start,
                               .length = now - call->start,
                               .nested = call->nested};
    open->depth--;
    struct open_call *outer = innermost(open);
    if (outer) {
        outer->nested += report.length;
        report.flags |= FG_REPORT_IN_CALL;
    }
    if ((report.count = thin(&state.calls, &thread->calls, report.length, now)))
        send_with_stack(context, thread, &report, sizeof report);
}

static __always_inline void enter_function(struct open_calls *open, struct pt_regs *registers,
                                           __u64 base, bool is_diverted)
{
    drop_abandoned(open, base, registers->sp + 1);
    open_call(open, (struct open_call){.kind = FG_REPORT_FUNCTION,
                                       .key = registers->ip,
                                       .slot = registers->sp - base,
                                       .return_address = user_word(registers->sp),
                                       .is_diverted = is_diverted});
}

static __always_inline void leave_function(struct pt_regs *registers, struct thread *thread,
                                           struct open_calls *open, __u64 base, bool is_diverted)
{
    __u64 now = bpf_ktime_get_ns(), slot = registers->sp - (is_diverted ? 8 : 0);
    drop_abandoned(open, base, slot);
    const struct open_call *call = innermost(open);
    if (call && call->kind == FG_REPORT_FUNCTION && base + call->slot == slot &&
        call->is_diverted == is_diverted)
        close_call(registers, thread, open, call, now);
}

/* A goroutine moves between threads, and its stack moves in memory. Register r14 has its address,
 * and its second word is the stack's upper end. */
static __always_inline void take_go_probe(struct pt_regs *registers, struct thread *thread,
                                          bool is_entry)
{
    struct goroutine key = {bpf_get_current_pid_tgid() >> 32, registers->r14};
    __u64 base = user_word(key.address + 8);
    if (is_entry)
        bpf_map_update_elem(&goroutines, &key, &no_calls, BPF_NOEXIST);
    struct open_calls *open = bpf_map_lookup_elem(&goroutines, &key);
    if (!open) {
        __sync_fetch_and_add(&state.untracked, is_entry);
        return;
    }
    if (is_entry)
        enter_function(open, registers, base, false);
    else
        leave_function(registers, thread, open, base, false);
    if (!open->depth)
        bpf_map_delete_elem(&goroutines, &key);
}

static __always_inline void end_pair(void *context, struct thread *thread, __u32 kind)
{
    const struct open_call *call = innermost(&thread->open);
    if (call && call->kind == kind)
        close_call(context, thread, &thread->open, call, bpf_ktime_get_ns());
}

SEC("uprobe") int on_call_probe(struct pt_regs *registers)
{
    struct thread *thread = current_thread();
    __u64 role = bpf_get_attach_cookie(registers);
    if (!thread)
        return 0;
    struct open_calls *open = &thread->open;
    if (role == FG_ROLE_ENTRY || role == FG_ROLE_DIVERTED_ENTRY) {
        enter_function(open, registers, 0, role == FG_ROLE_DIVERTED_ENTRY);
    } else if (role == FG_ROLE_RETURN || role == FG_ROLE_DIVERTED_RETURN) {
        leave_function(registers, thread, open, 0, role == FG_ROLE_DIVERTED_RETURN);
    } else if (role == FG_ROLE_GO_ENTRY || role == FG_ROLE_GO_RETURN) {
        take_go_probe(registers, thread, role == FG_ROLE_GO_ENTRY);
    } else if (role == FG_ROLE_USDT_START) {
        drop_kind(open, FG_REPORT_USDT);
        open_call(open, (struct open_call){.kind = FG_REPORT_USDT, .key = registers->ip});
    } else {
        drop_abandoned(open, 0, registers->sp);
        end_pair(registers, thread, FG_REPORT_USDT);
    }
    return 0;
}

static __always_inline void cut_short(const struct open_calls *open)
{
    __u64 age = bpf_ktime_get_ns() - open->items[0].start;
    __sync_fetch_and_add(&state.cut_short, 1);
    if (age > state.longest_cut)
        state.longest_cut = age;
}

/* Only the system call itself returns into the new program. */
SEC("tp_btf/sched_process_exec") int BPF_PROG(on_exec_in_call, struct task_struct *task)
{
    struct thread *thread = thread_of(task);
    const struct open_call *call = thread ? innermost(&thread->open) : 0;
    if (!call)
        return 0;
    bool returns = call->kind == FG_REPORT_SYSCALL;
    if (thread->open.depth > returns)
        cut_short(&thread->open);
    thread->open.items[0] = *call;
    thread->open.depth = returns;
    return 0;
}

SEC("tp_btf/sched_process_exit") int BPF_PROG(on_exit_in_call, struct task_struct *task)
{
    struct thread *thread = thread_of(task);
    if (!thread || !thread->open.depth)
        return 0;
    const struct open_call *call = &thread->open.items[0];
    if (call->kind != FG_REPORT_SYSCALL || (call->key != SYS_EXIT && call->key != SYS_EXIT_GROUP))
        cut_short(&thread->open);
    thread->open.depth = 0;
    return 0;
}

SEC("tp_btf/sys_enter") int BPF_PROG(on_sys_enter, struct pt_regs *registers, __u64 number)
{
    struct thread *thread;
    if (number < FG_MAX_SYSCALLS && settings.syscalls[number / 64] >> number % 64 & 1 &&
        (thread = current_thread())) {
        drop_kind(&thread->open, FG_REPORT_SYSCALL);
        drop_abandoned(&thread->open, 0, BPF_CORE_READ(registers, sp));
        open_call(&thread->open, (struct open_call){.kind = FG_REPORT_SYSCALL, .key = number});
    }
    return 0;
}

#endif
