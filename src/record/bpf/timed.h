/* timed.h: from what --latency names to probes and settings. */
#ifndef FG_BPF_TIMED_H
#define FG_BPF_TIMED_H

#include "record/bpf/uprobes.h"

/* Tells the tracer which kinds of call it will time, so that it can be loaded. */
bool fg_timed_configure(struct fg_tracer *tracer, const struct fg_record_options *options,
                        struct fg_error *error);

/* Finds the functions and the USDT probes, and adds their sites. */
bool fg_timed_add_probes(struct fg_uprobes *uprobes, bool is_wall, struct fg_profile *description,
                         struct fg_error *error);

/* Returns NULL for a number that fgraph's headers did not have. */
const char *fg_syscall_name(uint64_t number);

#endif
