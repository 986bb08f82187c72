/* allocators.h: the files from which a command or a process may get its malloc. */
#ifndef FG_HEAP_ALLOCATORS_H
#define FG_HEAP_ALLOCATORS_H

#include "record/probes/files.h"

/* Lists the files that are in use, and the installed allocators. Most of them define no allocator.
 */
void fg_list_allocators(const struct fg_record_options *options, struct fg_probe_files *files);

#endif
