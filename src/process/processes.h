/* processes.h: the recorded threads and processes: their names and their address spaces. */
#ifndef FG_PROCESS_PROCESSES_H
#define FG_PROCESS_PROCESSES_H

#include "base/ids.h"
#include "base/number.h"
#include "process/address_space.h"
#include "process/backing.h"
#include "process/event.h"
#include "unwind/walker.h"

#include <sys/queue.h>

/* Samples trail a thread's exit while the kernel tears it down. So it is freed only once it has
 * had no event for this long. */
#define FG_REAP_DELAY (5 * FG_SECOND)

struct fg_thread {
    int32_t tid;
    char comm[16 + 1];
    uint8_t comm_length;
    bool is_named, has_exited;
    uint64_t last_time;         /* of its events, once it has exited */
    struct fg_process *process; /* NULL for the ids 0 and -1, which many processes share */
    LIST_ENTRY(fg_thread) siblings;
    TAILQ_ENTRY(fg_thread) exited;
};

struct fg_process {
    int32_t pid;
    struct fg_address_space space;
    struct fg_dso *jit;           /* its anonymous code, or NULL while it has none */
    const struct fg_dso *program; /* the first file that exec mapped, or NULL if unknown */
    bool awaits_program;
    const char *jit_advice; /* for the runtime that it has loaded, or NULL */
    LIST_HEAD(, fg_thread) threads;
    size_t running_threads;
    struct fg_stepper stepper; /* of the runtimes that are attached to it */
    bool has_unreadable_maps;  /* it was running already, and fgraph may not see what it mapped */
};

struct fg_processes {
    struct fg_dsos *dsos;
    struct fg_backing *backing;       /* NULL unless the processes are running */
    struct fg_map threads, processes; /* by tid and by pid */
    TAILQ_HEAD(, fg_thread) exited;   /* by `last_time` */
    struct fg_address_space kernel;
};

/* The table must not move. */
void fg_processes_init(struct fg_processes *processes, struct fg_dsos *dsos);
void fg_processes_free(struct fg_processes *processes);

/* Returns NULL for a process that is not known. */
struct fg_process *fg_processes_find(const struct fg_processes *processes, int32_t pid);

/* Applies any change that the event makes, and gives it its `process` and `comm`. A thread or
 * process that is not known yet is added. A mapping is corrected to name the file behind it. */
void fg_processes_update(struct fg_processes *processes, struct fg_event *event);

/* Frees one thread that exited long enough before `now`, and its process with the last one. Returns
 * false if there is none, and otherwise the event that says so. */
bool fg_processes_reap(struct fg_processes *processes, uint64_t now, struct fg_event *event);

/* For processes that run on this machine: adds the threads that are gone, with no exit seen yet. */
void fg_processes_list_gone(const struct fg_processes *processes, struct fg_ids *tids);

/* Makes the event of a thread's exit. Returns false if it has had one. */
bool fg_processes_make_exit(const struct fg_processes *processes, int32_t tid, uint64_t time,
                            struct fg_event *event);

/* These two return the frame at an address. */
static inline struct fg_raw_frame fg_process_locate(struct fg_process *process, uint64_t address)
{
    struct fg_raw_frame frame = {.kind = FG_RAW_USER, .address = address, .offset = address};
    const struct fg_mapping *mapping = fg_address_space_find(&process->space, address);
    if (mapping) {
        frame.dso = mapping->dso ? mapping->dso : process->jit;
        frame.offset -= mapping->bias;
    }
    return frame;
}

static inline struct fg_raw_frame fg_kernel_locate(struct fg_processes *processes, uint64_t address)
{
    struct fg_raw_frame frame = {.kind = FG_RAW_KERNEL, .address = address, .offset = address};
    const struct fg_mapping *mapping = fg_address_space_find(&processes->kernel, address);
    if (mapping) {
        frame.dso = mapping->dso;
        frame.offset -= mapping->bias;
    }
    return frame;
}

/* As fg_unwind, for one of the process's threads. */
unsigned fg_process_unwind(struct fg_process *process, struct fg_unwinder *unwinder,
                           const struct fg_thread_state *state, struct fg_raw_frames *frames);

#endif
