/* existing.h: records for what was there before the recording began, which the kernel does not
 * report. */
#ifndef FG_EXISTING_H
#define FG_EXISTING_H

#include "record/outlet.h"

/* Where the kernel and its modules are. */
void fg_send_kernel(struct fg_outlet *outlet);

/* The names of a process's threads, and its code. Returns false if its maps cannot be read. */
bool fg_send_process(struct fg_outlet *outlet, int32_t pid);

/* The process that a thread belongs to, or the thread itself if it is gone. */
int32_t fg_process_of(int32_t tid);

#endif
