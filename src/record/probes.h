/* probes.h: uprobes on malloc and its kin, for --alloc.
 *
 * They are defined in tracefs for as long as the recording lasts. The uprobe PMU needs no such
 * definition, but a process that inherits one of its events can no longer fork. */
#ifndef FG_PROBES_H
#define FG_PROBES_H

#include "collapse/perf/events.h"
#include "record/options.h"
#include "record/tracefs.h"
#include "symbol/elf_file.h"

/* Each is one tracepoint, with these fields, for all the functions of its kind. */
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
    const struct fg_perf_event *events[FG_PROBE_KINDS];
    bool tracks_addresses;
};

/* Probes each allocator that the options' command or processes may use, and adds the events. */
bool fg_probes_add(struct fg_probes *probes, const struct fg_record_options *options,
                   struct fg_tracefs *tracefs, struct fg_perf_events *events,
                   struct fg_error *error);

/* Whether the file has a malloc that was not probed. */
bool fg_probes_miss(const struct fg_probes *probes, const struct fg_elf_file *file);

/* Their events must be closed first. */
void fg_probes_remove(struct fg_probes *probes, const struct fg_tracefs *tracefs);

/* The address that posix_memalign stores is mostly to be found on the stack. */
static inline bool fg_probe_needs_stack(const struct fg_probes *probes,
                                        const struct fg_perf_event *event)
{
    return event == probes->events[FG_PROBE_ENTER] ||
           (probes->tracks_addresses && event == probes->events[FG_PROBE_STORED]);
}

#endif
