/* bpftrace_maps.h: the maps that bpftrace printed, of which one becomes the profile. All are kept
 * until the end, since a map's first entries need not show what it holds. */
#ifndef FG_DUMPS_BPFTRACE_MAPS_H
#define FG_DUMPS_BPFTRACE_MAPS_H

#include "collapse/format/dumps/dump.h"
#include "collapse/format/dumps/histogram.h"

struct fg_bpftrace_map {
    struct fg_text name; /* with its '@' */
    bool has_stacks;
    struct fg_column weights;
    struct fg_histogram histogram;
    struct fg_error *value_error; /* reported only if this map is chosen */
};

/* A zeroed set is empty. */
struct fg_bpftrace_maps {
    struct fg_names names;
    FG_VECTOR(struct fg_bpftrace_map) maps; /* by name id */
    struct fg_clock clock;
    uint64_t lost; /* events, such as calls of print() */
};

/* Returns the map, which is valid until the next call, or NULL if there are too many. */
struct fg_bpftrace_map *fg_bpftrace_map_named(struct fg_bpftrace_maps *maps, struct fg_text name,
                                              struct fg_error *error);

/* Ends the frames so far, and adds a line's keys, which commas separate, as roots. */
void fg_bpftrace_add_keys(struct fg_dump *dump, struct fg_text keys);

/* These end an entry, whose keys are the dump's current stack. */
void fg_bpftrace_add_value(struct fg_bpftrace_map *map, struct fg_dump *dump, struct fg_text value);
void fg_bpftrace_begin_histogram(struct fg_bpftrace_map *map, struct fg_dump *dump,
                                 const struct fg_clock *clock);

bool fg_bpftrace_is_banner(struct fg_text line);

/* Takes a line between entries, if it is a banner or has a time. */
bool fg_bpftrace_take_remark(struct fg_bpftrace_maps *maps, struct fg_text line);

/* Adds to the lost events, if `count` is a number. */
bool fg_bpftrace_count_lost(struct fg_bpftrace_maps *maps, struct fg_text count);

/* Moves the map that the options select into the profile, which already holds its stacks. */
bool fg_bpftrace_choose(struct fg_bpftrace_maps *maps, const struct fg_read_options *options,
                        struct fg_profile *profile, struct fg_error *error);

void fg_bpftrace_maps_free(struct fg_bpftrace_maps *maps);

#endif
