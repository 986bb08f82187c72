/* events.h: what JFR's event types measure, and their names for --event. */
#ifndef FG_JFR_EVENTS_H
#define FG_JFR_EVENTS_H

#include "collapse/format/jfr/settings.h"
#include "profile/profile.h"

#define FG_JFR_WALL "wall"

/* How the events of one type are drawn. */
struct fg_jfr_meaning {
    const char *event, *type; /* NULL in the meaning of all other types, which are only counted */
    enum fg_unit unit;
    enum fg_jfr_field_name weight; /* without one, an event counts once, or as its `samples` */
    enum fg_jfr_field_name leaf;   /* a class */
    bool is_wait;
    bool is_in_jvm; /* a wait that overlaps no other, so that --off-cpu can add them up */
};

/* The events of one type in a chunk. */
struct fg_jfr_group {
    const struct fg_jfr_type *type;
    const struct fg_jfr_meaning *meaning;
    struct fg_text name; /* for --event; the type's if it has no other */
    uint64_t count;
    bool is_kept;
};

/* The groups of a chunk's events that have stack traces. */
struct fg_jfr_groups {
    const struct fg_jfr_records *records;
    struct fg_jfr_group *items; /* by the type's index, and then one for `mixed` */
    size_t count;
    const struct fg_jfr_type *mixed; /* a type that holds both CPU and wall-clock samples */
    uint64_t undeclared;             /* events of no type */
    struct fg_jfr_values values;
    struct fg_buffer state;
};

/* Sorts and counts the chunk's events. */
void fg_jfr_groups_init(struct fg_jfr_groups *groups, const struct fg_jfr_records *records,
                        const struct fg_jfr_settings *settings);
void fg_jfr_groups_free(struct fg_jfr_groups *groups);

/* Returns NULL for an event without a stack trace. */
struct fg_jfr_group *fg_jfr_group_of(struct fg_jfr_groups *groups, struct fg_jfr_event event);

/* Without --event, the group of the lowest rank is drawn. It is SIZE_MAX if it never is. */
size_t fg_jfr_rank_of(const struct fg_jfr_group *group);

/* If the settings kept some of a group's events out of the file, appends the one that did, as in
 * "threshold=20 ms". */
void fg_jfr_add_filter(struct fg_buffer *text, const struct fg_jfr_group *group,
                       const struct fg_jfr_settings *settings);

#endif
