/* probes.h: uprobes on malloc and its relatives, for --alloc.
 *
 * They are defined in tracefs for as long as the recording lasts. The uprobe PMU needs no such
 * definition, but a process that inherits one of its events can no longer fork. */
#ifndef FG_HEAP_PROBES_H
#define FG_HEAP_PROBES_H

#include "perf/evlist.h"
#include "record/options.h"
#include "record/perf_events/tracefs.h"
#include "symbol/elf_file.h"

/* Each kind is one tracepoint with these fields, shared by all the functions that it probes. */
enum fg_probe_kind {
    FG_PROBE_ENTER,  /* top, count, size, old, and result: where the address will be stored */
    FG_PROBE_RETURN, /* top, value: the address */
    FG_PROBE_STORED, /* top, value: 0 if the address was stored */
    FG_PROBE_FREE,   /* top, old */
    FG_PROBE_KINDS
};

/* A zeroed set is empty. */
struct fg_probes {
    char group[48]; /* of the tracepoints */
    FG_VECTOR(struct fg_build_id) files;
    bool is_defined[FG_PROBE_KINDS];
    const struct fg_evsel *evsels[FG_PROBE_KINDS];
    bool tracks_frees;
};

/* Probes each allocator that the options' command or processes may use, and adds the events. */
bool fg_probes_add(struct fg_probes *probes, const struct fg_record_options *options,
                   struct fg_tracefs *tracefs, struct fg_evlist *evlist, struct fg_error *error);

/* Whether the file has a malloc that was not probed. */
bool fg_probes_missed(const struct fg_probes *probes, const struct fg_elf_file *file);

/* The probes' events must be closed first. */
void fg_probes_remove(struct fg_probes *probes, const struct fg_tracefs *tracefs);

#endif
