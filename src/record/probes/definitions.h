/* definitions.h: uprobes and kprobes, defined in tracefs for as long as a recording lasts.
 *
 * The uprobe PMU needs no such definition, but a process that inherits one of its events can no
 * longer fork. */
#ifndef FG_PROBES_DEFINITIONS_H
#define FG_PROBES_DEFINITIONS_H

#include "base/names.h"
#include "record/perf_events/tracefs.h"
#include "record/probes/sites.h"

/* A zeroed set is empty. */
struct fg_probe_definitions {
    char group[48];          /* of the tracepoints */
    struct fg_names uprobes; /* the tracepoints' names */
    struct fg_names kprobes;
};

/* Adds a site to the tracepoint `name`, which is made if it is new. `fields` is in the syntax of
 * uprobe_events, and must be the same for all its sites. The site's file must stay open until the
 * definitions are removed. */
bool fg_define_uprobe(struct fg_probe_definitions *definitions, struct fg_tracefs *tracefs,
                      const char *name, struct fg_probe_site site, bool is_return,
                      const char *fields, struct fg_error *error);

/* Adds a function of the kernel to the tracepoint `name`. */
bool fg_define_kprobe(struct fg_probe_definitions *definitions, struct fg_tracefs *tracefs,
                      const char *name, struct fg_text function, struct fg_error *error);

/* `id` is the config of the tracepoint's event. For a uprobe this sets the `has_uprobes` of
 * tracefs, on which the sampler acts. */
bool fg_find_defined_probe(const struct fg_probe_definitions *definitions,
                           struct fg_tracefs *tracefs, const char *name, uint64_t *id,
                           struct fg_error *error);

/* The probes' events must be closed first. */
void fg_remove_probes(struct fg_probe_definitions *definitions, const struct fg_tracefs *tracefs);

#endif
