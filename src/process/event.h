/* event.h: one thing that happened in a recorded thread.
 *
 * Every source produces events and every sink takes them, in time order. An event borrows all that
 * it points to, for the duration of the call that passes it. */
#ifndef FG_PROCESS_EVENT_H
#define FG_PROCESS_EVENT_H

#include "process/payload.h"
#include "profile/profile.h"
#include "symbol/dso.h"
#include "symbol/raw_frame.h"

enum fg_event_kind {
    FG_EVENT_SAMPLE,
    FG_EVENT_ALLOC, /* a sample that counts only if its block is never freed */
    FG_EVENT_FREE,

    FG_EVENT_SWITCH_OUT,
    FG_EVENT_SWITCH_IN,

    FG_EVENT_FORK, /* the event's thread is the new one */
    FG_EVENT_COMM, /* the thread has a new name */
    FG_EVENT_EXEC, /* the same, and its process runs a new program */
    FG_EVENT_EXIT,
    FG_EVENT_REAP, /* no more events of the exited thread will come, so its state can go */

    FG_EVENT_MMAP,
    FG_EVENT_KSYMBOL, /* the kernel has a new function, such as a BPF program */

    FG_EVENT_LOST,         /* `count` records did not fit in the CPU's ring buffer */
    FG_EVENT_LOST_SAMPLES, /* a total, which may repeat those */
    FG_EVENT_THROTTLE,
    FG_EVENT_UNTHROTTLE,
};

enum fg_event_field {
    FG_HAS_COMM = 1 << 0,
    FG_HAS_PID = 1 << 1,
    FG_HAS_TID = 1 << 2,
    FG_HAS_CPU = 1 << 3,
    FG_HAS_TIME = 1 << 4,
    FG_HAS_WEIGHT = 1 << 5,
    FG_HAS_NAME = 1 << 6,
    FG_HAS_CHAIN = 1 << 7,  /* callers were recorded */
    FG_HAS_SWITCH = 1 << 8, /* prev_tid, next_tid and prev_state, from sched:sched_switch */
    FG_HAS_PEER = 1 << 9,
    FG_HAS_SPAN = 1 << 10, /* the sample is a whole wait or call */
};

/* Why a thread left its CPU. */
enum fg_prev_state {
    FG_STATE_BLOCKED,
    FG_STATE_PREEMPTED,
    FG_STATE_DEAD,
    FG_STATE_WOKEN, /* in a whole wait: its last part, from the wake-up until the thread ran */
};

/* Saved recordings store these bits. */
enum fg_sample_trait {
    FG_IS_MAPPING = 1 << 0,   /* of mmap or munmap. A free of this kind has its length as weight */
    FG_IS_NESTED = 1 << 1,    /* it happened within a timed call */
    FG_IS_INTERRUPT = 1 << 2, /* a wake-up by an interrupt, and not by the event's thread */
    FG_IS_DISK = 1 << 3,      /* a call that is a request to a block device */
};

struct fg_span {
    uint64_t age;    /* how long before the event it began */
    uint64_t length; /* of one occurrence */
};

struct fg_raw_stack {
    const struct fg_raw_frame *frames; /* from the leaf to the root */
    size_t count;
    unsigned defects;
};

static inline struct fg_raw_stack fg_raw_stack_of(const struct fg_raw_frames *frames,
                                                  unsigned defects)
{
    if (frames->count && fg_vector_last(frames).kind == FG_RAW_TRUNCATED)
        defects |= FG_DEFECT_TRUNCATED;
    return (struct fg_raw_stack){
        .frames = frames->items, .count = frames->count, .defects = defects};
}

struct fg_mmap {
    uint64_t start, length, offset;
    struct fg_text path;
    struct fg_file_identity identity;
    uint32_t protection, flags; /* as mmap takes them; 0 if unknown */
    bool in_kernel;
};

struct fg_event {
    enum fg_event_kind kind;
    unsigned fields; /* which of the optional members were recorded */

    struct fg_text comm;
    int32_t pid, tid, cpu;
    uint64_t time;
    struct fg_process *process; /* set by the pipeline; text has none */

    uint64_t count; /* how many occurrences it stands for */

    /* Switches: */
    int32_t prev_tid, next_tid;
    enum fg_prev_state prev_state;

    /* The parent in a fork or an exit, or the other thread in a switch or a wake-up. */
    int32_t peer_pid, peer_tid;
    bool is_synthesized; /* this fork only announces a thread that was already there */
    bool ends_process;   /* this exit is that of its last thread; set by the pipeline */
    bool is_provisional; /* this wait is still going on, and will come again once it is over */

    union {
        /* Samples, allocations and frees: */
        struct {
            struct fg_text name; /* of what was sampled, as perf spells it: "cycles:u" */
            enum fg_unit unit;   /* FG_UNIT_UNKNOWN leaves it to the name */
            uint64_t weight;     /* of all its occurrences */
            unsigned traits;
            struct fg_span span;
            struct fg_raw_stack stack; /* empty if no sink wants it */
            struct fg_payload payload;
            uint64_t address; /* of the block that was allocated or freed */
        };
        struct fg_mmap mmap; /* also of FG_EVENT_KSYMBOL, whose path is the function's name */
    };
};

static inline bool fg_event_is_sample(const struct fg_event *event)
{
    return event->kind == FG_EVENT_SAMPLE || event->kind == FG_EVENT_ALLOC;
}

/* Whether it changes the table of threads and their mappings. */
static inline bool fg_event_changes_process(const struct fg_event *event)
{
    return event->kind >= FG_EVENT_FORK && event->kind <= FG_EVENT_KSYMBOL &&
           event->kind != FG_EVENT_REAP;
}

/* Whether it is the fork of a new process, which starts with a copy of its parent's mappings. */
static inline bool fg_event_starts_process(const struct fg_event *event)
{
    return event->kind == FG_EVENT_FORK && event->pid != event->peer_pid &&
           event->pid == event->tid && !event->is_synthesized;
}

#endif
