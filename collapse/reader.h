/* reader.h: what an input format provides. A new format is one file, and one row in collapse.c. */
#ifndef FG_READER_H
#define FG_READER_H

#include "collapse/options.h"
#include "profile/profile.h"

struct fg_input {
    struct fg_source *source;
    const char *directory; /* set if the source is the `data` file in perf's output directory */
    struct fg_text head;   /* what the probe saw; good until the source is used */
    const struct fg_read_options *options;
};

struct fg_reader {
    const char *name;
    /* Tells whether this is the format. `head` is the input's start, and if it is text, ends with
     * a whole line. */
    bool (*probe)(struct fg_text head);
    /* Fills an empty profile. */
    bool (*read)(struct fg_input *input, struct fg_profile *profile, struct fg_error *error);
    /* The format lists single samples, and the reader chooses among them with a collector. For
     * other formats the choosing is done afterwards, as far as it can be. */
    bool has_samples;
};

extern const struct fg_reader fg_perf_data_reader;
extern const struct fg_reader fg_svg_reader;
extern const struct fg_reader fg_perf_script_reader;
extern const struct fg_reader fg_values_reader;
extern const struct fg_reader fg_folded_diff_reader;
extern const struct fg_reader fg_folded_reader;

#endif
