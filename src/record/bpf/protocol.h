/* protocol.h: what the tracer's BPF programs and fgraph tell each other. */
#ifndef FG_BPF_PROTOCOL_H
#define FG_BPF_PROTOCOL_H

#include "record/thinning.h"

enum {
    FG_MAX_SYSCALLS = 1024,
    FG_MAX_CGROUPS = 8,
    FG_MAX_OPEN_CALLS = 4, /* in one thread, within each other */
    FG_MAX_KERNEL_FRAMES = 32,
    FG_SAVED_REGISTERS = 8,
};

/* These are fixed before loading, so the kernel drops the code that they turn off. */
struct fg_tracer_settings {
    __u64 syscalls[FG_MAX_SYSCALLS / 64]; /* a bit for each that is timed */
    __u32 cgroup_count;
    __u8 is_wide, excludes_children, awaits_exec;
    __u8 has_sched_exit; /* the tracepoint that a thread passes as it comes back */
    __u8 times_waits, keeps_wakers, times_calls, tracks_frees;
};

struct fg_tracer_state {
    struct fg_thinning waits, calls, blocks;
    struct fg_thinning beginnings;  /* whose length is not known yet, and so all count the same */
    __u64 lost;                     /* reports that did not fit in their ring buffer */
    __u64 untracked;                /* threads, calls or blocks that did not fit in their table */
    __u64 abandoned;                /* calls that never returned */
    __u64 recursive;                /* calls within one of the same function */
    __u64 cut_short, longest_cut;   /* calls that were open at an exit or an exec, and the oldest */
    __u64 goroutines, oldest_start; /* those that are in a call as the recording ends */
    __u64 too_deep;                 /* calls within FG_MAX_OPEN_CALLS others */
};

/* The key of a thread or a process that is recorded. */
#define FG_CHOSEN_THREAD(tid) ((__u64)(__u32)(tid))
#define FG_CHOSEN_PROCESS(pid) (1ULL << 32 | (__u32)(pid))

/* What a uprobe marks. All the sites of one role share a tracepoint. */
enum fg_probe_role {
    FG_ROLE_ENTRY,
    FG_ROLE_RETURN, /* a return instruction */
    FG_ROLE_GO_ENTRY,
    FG_ROLE_GO_RETURN,
    FG_ROLE_DIVERTED_ENTRY, /* of a function with a return probe, which replaces its return address
                             */
    FG_ROLE_DIVERTED_RETURN,
    FG_ROLE_USDT_START,
    FG_ROLE_USDT_END,

    FG_ROLE_MALLOC,
    FG_ROLE_CALLOC,
    FG_ROLE_REALLOC,
    FG_ROLE_MEMALIGN,
    FG_ROLE_POSIX_MEMALIGN,
    FG_ROLE_MMAP,
    FG_ROLE_ALLOCATED, /* the return of any of those */
    FG_ROLE_FREE,
    FG_ROLE_MUNMAP,
    FG_ROLE_COUNT
};

enum fg_report_kind {
    FG_REPORT_RUN, /* a tick of the clock */
    FG_REPORT_WAIT,
    FG_REPORT_WAKEUP,    /* of `tid`. `key` changes when the waker's process does */
    FG_REPORT_BEGINNING, /* only the stack, for the later report with the same `key` */
    FG_REPORT_FUNCTION,  /* `key` is its address */
    FG_REPORT_USDT,
    FG_REPORT_SYSCALL, /* `key` is its number */
    FG_REPORT_DISK,
    FG_REPORT_ALLOC, /* of `length` bytes at `address`, by the function at `key` */
    FG_REPORT_FREE,
};

enum fg_report_flag {
    FG_REPORT_PREEMPTED = 1 << 0,
    FG_REPORT_IN_CALL = 1 << 1,
    FG_REPORT_RETURNED = 1 << 2, /* the stack no longer has the function */
    FG_REPORT_MAPPING = 1 << 3,
    FG_REPORT_FOREIGN = 1 << 4, /* the waker is not among the recorded threads */
    FG_REPORT_REMOTE = 1 << 5,  /* it is about `pid` and `tid`, and not the thread that ran */
    FG_REPORT_BORROWS = 1 << 6, /* the stack of the last beginning with its key */
    FG_REPORT_EARLY = 1 << 7,   /* the thread was already waiting at the start */
};

/* The raw data of a sample. */
struct fg_report {
    __u16 kind, flags;
    __u32 count; /* how many it stands for */
    __s32 pid, tid;
    __u64 key;
    __u64 start, length;
    union {
        struct {
            __u64 length; /* from the wake-up on; the wait's own length ends there */
            __u32 count;
        } runnable;
        __u64 nested; /* the time spent in the timed calls within a call */
        __u64 address;
    };
    struct fg_diversion {
        __u64 slot, address; /* where on the stack a return address was, and its value */
    } diversions[FG_MAX_OPEN_CALLS];
};

/* For a thread that is no longer where it waited. */
struct fg_wait_report {
    struct fg_report report;
    __u64 kernel_frames[FG_MAX_KERNEL_FRAMES]; /* up to a 0 */
};

/* What a thread is in the middle of as the recording ends. */
struct fg_unfinished {
    struct fg_wait_report wait;          /* its start is 0 if the thread is running */
    __u64 registers[FG_SAVED_REGISTERS]; /* ip, sp, bp, bx and r12 to r15 */
    __u64 call_start;                    /* or 0 */
};

#endif
