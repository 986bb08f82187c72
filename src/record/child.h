/* child.h: the command that fgraph runs, and the signals that end a recording. */
#ifndef FG_CHILD_H
#define FG_CHILD_H

#include "base/error.h"
#include "record/options.h"

#include <sys/resource.h>

struct fg_child {
    const char *name;
    int32_t pid; /* 0 if there is no command, or it has exited */
    int gate;    /* a socket: closing it ends the held child, and `key` lets it go */
    char key;
    int signals;
    int keyboard;      /* a descriptor whose input cuts a wait short, or 0 */
    bool is_detached;  /* it leads a process group, which is signalled as a whole */
    bool is_past_exec; /* it is held at its first instruction, and not before its exec */
    bool takes_snapshots, wants_snapshot; /* whether SIGUSR2 asks for one, and whether it has */
    bool was_released, was_interrupted, was_told_to_stop, was_stopped;
    int status; /* as a shell gives it */
    uint64_t start_time, end_time;
    struct rusage usage;
    uint64_t held_cpu_time; /* the part of that from before its release, if a shell held it */
};

/* From here on, Ctrl-C and other signals to stop are only noted. If there is a command, this forks
 * and holds the child before its exec. No other thread may be running. */
bool fg_child_hold(struct fg_child *child, const struct fg_record_options *options,
                   struct fg_error *error);

/* Whether the recording begins with the command's exec. */
static inline bool fg_child_awaits_exec(const struct fg_child *child,
                                        const struct fg_record_options *options)
{
    return fg_record_launches(options) && !child->is_past_exec;
}

/* Sets LD_PRELOAD for a command that is still held. */
void fg_child_preload(const struct fg_child *child, const char *libraries);

/* Returns once the command has started, or has failed to. */
bool fg_child_release(struct fg_child *child, struct fg_error *error);

/* Sleeps for so long, or until there is a signal. Returns false once the recording should end. */
bool fg_child_wait(struct fg_child *child, uint64_t nanoseconds);

/* Of a command that has exited, and the descendants that it waited for. In nanoseconds. */
uint64_t fg_child_cpu_time(const struct fg_child *child);

/* Asks a command that still runs to stop, and gives it two seconds to exit and write its perf map.
 */
void fg_child_stop(struct fg_child *child, bool with_descendants);

/* Only asks it to stop. This allocates nothing. */
void fg_child_terminate(const struct fg_child *child);

/* Waits for the command to exit, and kills it on a further signal. Returns its status, or 0 if
 * fgraph ended it without being asked to, as after --duration. */
int fg_child_finish(struct fg_child *child);

#endif
