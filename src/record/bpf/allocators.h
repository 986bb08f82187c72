/* allocators.h: the tracer's probes on malloc, mmap and their relatives. */
#ifndef FG_BPF_ALLOCATORS_H
#define FG_BPF_ALLOCATORS_H

#include "record/bpf/uprobes.h"
#include "record/heap/probes.h"

/* `found` learns which files have an allocator. */
bool fg_add_allocator_probes(struct fg_uprobes *uprobes, struct fg_probes *found,
                             struct fg_error *error);

#endif
