/* description.h: the events from which a table of processes could be built again. */
#ifndef FG_PROCESS_DESCRIPTION_H
#define FG_PROCESS_DESCRIPTION_H

#include "process/processes.h"
#include "process/sink.h"

/* Gives the sink each thread's name, each process's mappings, and the kernel's single functions.
 * These events have a time of 0, as perf's do. */
void fg_processes_describe(const struct fg_processes *processes, struct fg_sink *sink);

#endif
