/* tasks.h: the recorded threads and processes, with their names and what they have mapped. */
#ifndef FG_PERF_TASKS_H
#define FG_PERF_TASKS_H

#include "collapse/perf/record.h"
#include "process/address_space.h"

struct fg_thread {
    char comm[16 + 1];
    uint8_t comm_length;
    bool is_named;
};

/* A zeroed set needs only its first field. */
struct fg_tasks {
    struct fg_dsos *dsos;
    struct fg_map threads, spaces; /* by tid and by pid */
    struct fg_space kernel;
    uint64_t last_version; /* of any space */
};

void fg_tasks_free(struct fg_tasks *tasks);

/* These add a task that is not known yet. */
struct fg_thread *fg_tasks_thread(struct fg_tasks *tasks, int32_t tid);
struct fg_space *fg_tasks_space(struct fg_tasks *tasks, int32_t pid);

/* Takes an identified record of any type, in time order. */
void fg_tasks_take(struct fg_tasks *tasks, const struct fg_perf_record *record);

/* Sees a record as soon as it is read from the kernel, while the files that it names are there. */
void fg_tasks_anticipate(struct fg_tasks *tasks, const struct fg_perf_record *record);

#endif
