/* pins.h: opening the files that running processes map, before they can be deleted or replaced.
 *
 * As a sink it pins the file of each mapping. It closes a file again once no process maps it, if no
 * sample was taken in it. */
#ifndef FG_PROCESS_PINS_H
#define FG_PROCESS_PINS_H

#include "process/backing.h"
#include "process/roots.h"
#include "process/sink.h"
#include "unwind/unwinder.h"

struct fg_pins {
    struct fg_sink sink;
    struct fg_dsos *dsos;
    struct fg_roots roots;
    struct fg_backing backing;
    struct fg_map pins; /* by DSO index */
    uint64_t bytes_in_memory;
    uint64_t last_sweep;
    bool keeps_all; /* even files without samples will be looked at */
};

/* The pins must not move. */
void fg_pins_init(struct fg_pins *pins, struct fg_dsos *dsos);

/* The DSOs must not be searched for debug files after this. */
void fg_pins_free(struct fg_pins *pins);

/* Pins the file of an FG_EVENT_MMAP ahead of the event's turn. */
void fg_pins_add(struct fg_pins *pins, const struct fg_event *event);

/* Also closes the files that have samples, if they are disused. The symbolizer must have forgotten
 * them. */
void fg_pins_sweep(struct fg_pins *pins, uint64_t before, struct fg_unwinder *unwinder);

#endif
