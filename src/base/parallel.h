/* parallel.h: running independent tasks on several threads. */
#ifndef FG_PARALLEL_H
#define FG_PARALLEL_H

#include <stddef.h>

/* The number of CPUs that this process may run on. */
unsigned fg_parallel_cpus(void);

/* Calls `task` once for each index below `count`, on at most `jobs` threads, the caller's among
 * them. Returns when all are done. Tasks begin in order, so one may wait for an earlier one. */
void fg_parallel_run(unsigned jobs, size_t count, void (*task)(void *context, size_t index),
                     void *context);

/* Calls both functions, side by side if `jobs` allows. */
void fg_parallel_both(unsigned jobs, void (*first)(void *context), void (*second)(void *context),
                      void *context);

#endif
