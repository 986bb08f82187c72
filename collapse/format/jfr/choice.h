/* choice.h: which of a JFR file's events are drawn. */
#ifndef FG_JFR_CHOICE_H
#define FG_JFR_CHOICE_H

#include "collapse/format/jfr/events.h"
#include "collapse/options.h"

struct fg_jfr_tally {
    uint64_t count;
    size_t rank;
    bool is_kept;
};

/* A zeroed choice needs only its options. */
struct fg_jfr_choice {
    const struct fg_read_options *options;
    struct fg_names names;                  /* of the groups so far */
    FG_VECTOR(struct fg_jfr_tally) tallies; /* by id in `names` */
    const struct fg_jfr_meaning *meaning;   /* of the first group that is kept, or NULL */
    fg_name_id name;                        /* likewise */
    uint64_t undeclared;                    /* events of no type */
    struct fg_buffer filter;                /* as fg_jfr_add_filter gives it */
};

/* Marks the groups to keep. Returns true if they replace those that were kept of earlier chunks,
 * as where the first execution sample comes late. */
bool fg_jfr_choose(struct fg_jfr_choice *choice, struct fg_jfr_groups *groups,
                   const struct fg_jfr_settings *settings);

/* Gives the profile its unit and event, and notes what was left out. Fails if nothing was kept. */
bool fg_jfr_choice_describe(const struct fg_jfr_choice *choice, struct fg_profile *profile,
                            struct fg_error *error);

void fg_jfr_choice_free(struct fg_jfr_choice *choice);

#endif
