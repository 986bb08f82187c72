/* settings.h: the parsed command line. */
#ifndef FG_SETTINGS_H
#define FG_SETTINGS_H

#include "collapse/options.h"
#include "diff/gate.h"
#include "profile/filter.h"
#include "record/options.h"
#include "render/options.h"

struct fg_strings {
    const char **items;
    size_t count, capacity;
};

struct fg_compare_options {
    unsigned runs; /* of each command; 0 for as many as it takes */
    unsigned warm_ups;
    struct fg_strings prepare;
    bool together;
    bool was_interrupted; /* set once the runs are over */
};

struct fg_given_option {
    const struct fg_option *option;
    const char *value; /* the last one given, or NULL */
};

struct fg_settings {
    FG_VECTOR(struct fg_given_option) given;      /* each once, in command-line order */
    FG_VECTOR(struct fg_given_option) each_given; /* the same, with every repetition */

    struct fg_strings operands; /* files, or the command to record */
    size_t first_after;         /* in a diff with --vs: the operand that follows it, plus one */
    const char *files_from;
    bool keep_going;

    struct fg_record_options record;
    struct fg_strings events, timed;
    uint64_t interval; /* of fgraph live */

    struct fg_read_options read;
    struct fg_filter filter;
    struct fg_strings skip_after, source_paths;

    const char *output, *format;
    struct fg_render_options render;
    const char *name_attributes, *encoding;
    bool keeps_palette;
    bool ignored; /* the target of flags that ask for what fgraph always does */

    struct fg_change_options change;
    bool scale_given, strip_addresses;
    double fail_above; /* in percent; negative if not given */
    enum fg_gate_rule gate;
    struct fg_compare_options compare;

    bool quiet, help;
};

#endif
