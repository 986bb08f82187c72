/* kernel.bpf.h: the kernel's types as BPF programs see them, and the ids of tasks. x86-64 only. */
#ifndef FG_BASE_KERNEL_BPF_H
#define FG_BASE_KERNEL_BPF_H

#include <linux/bpf.h>

#include <bpf/bpf_core_read.h>
#include <bpf/bpf_helpers.h>
#include <stdbool.h>

/* Only the fields that are read. libbpf finds their offsets by name. */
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
    unsigned int __state, flags; // NOLINT(bugprone-reserved-identifier)
    int tgid;
    struct task_struct *group_leader, *real_parent;
    struct pid *thread_pid;
    __u64 start_time, self_exec_id;
    struct thread_struct thread;
};
struct pt_regs {
    unsigned long ax, bx, cx, dx, si, di, bp, sp, r12, r13, r14, r15, ip, orig_ax, cs;
};
#pragma clang attribute pop

/* The kernel offers its helpers for reading memory only to programs that say this. */
char program_license[] SEC("license") = "Dual MIT/GPL";

/* The inode of fgraph's, in which ids are given. */
const volatile __u32 pid_namespace SEC(".rodata.pid_ns");

#define FG_BPF_POINTER(number) ((void *)(number)) // NOLINT(performance-no-int-to-ptr)

/* What a callback of bpf_loop returns. */
enum { GO_ON = 0, STOP = 1 };

/* Returns 0 for a task outside the namespace. */
static __u32 id_of(struct task_struct *task)
{
    enum { MAX_NAMESPACE_DEPTH = 8 };
    struct pid *pid = BPF_CORE_READ(task, thread_pid);
    unsigned depth = BPF_CORE_READ(pid, level);
    for (unsigned level = 0; level <= depth && level < MAX_NAMESPACE_DEPTH; level++) {
        struct upid *id = (void *)pid->numbers + level * bpf_core_type_size(struct upid);
        if (BPF_CORE_READ(id, ns, ns.inum) == pid_namespace)
            return BPF_CORE_READ(id, nr);
    }
    return 0;
}

static __always_inline __u32 process_id_of(struct task_struct *task)
{
    return id_of(BPF_CORE_READ(task, group_leader));
}

static __always_inline struct pt_regs *user_registers(struct task_struct *task)
{
    return FG_BPF_POINTER(bpf_task_pt_regs(task));
}

/* Returns 0 if it cannot be read. */
static __always_inline __u64 user_word(__u64 address)
{
    __u64 word = 0;
    bpf_probe_read_user(&word, sizeof word, FG_BPF_POINTER(address));
    return word;
}

#endif
