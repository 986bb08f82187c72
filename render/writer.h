/* writer.h: what an output format provides. A new format is one file, and one row in writer.c. */
#ifndef FG_WRITER_H
#define FG_WRITER_H

#include "render/notes.h"
#include "render/options.h"

#include <stdio.h>

/* A writer never changes the profile, so one profile can be written any number of times. */
struct fg_subject {
    const struct fg_profile *profile;
    const struct fg_change *change; /* for a comparison, if the writer `shows_change` */
    const struct fg_render_options *options;
    struct fg_notes *notes; /* the writer appends its hints and warnings, and never reads them */
};

/* How a format holds source lines: not at all, as its frames' positions, or as a table of lines. */
enum fg_line_form { FG_NO_LINES, FG_LINES_IN_STACKS, FG_LINES_IN_TABLE };

struct fg_writer {
    const char *name, *extension;
    /* If not NULL, tells before any work is done whether this machine can write the format. */
    bool (*check)(struct fg_error *error);
    /* Write errors stay in the stream, for the caller to check. */
    bool (*write)(const struct fg_subject *subject, FILE *stream, struct fg_error *error);
    bool is_readable;  /* it is text that may go to a terminal */
    bool is_picture;   /* the options for drawing apply to it */
    bool shows_change; /* it shows what changed in a comparison, and not just both sides */
    bool has_times;
    enum fg_line_form lines;
    bool is_for_people; /* no program depends on its names, so they may be made easier to read */
    bool applies_view;  /* it takes native frames and folds them itself, except in a comparison */
};

extern const struct fg_writer fg_svg_writer;
extern const struct fg_writer fg_png_writer;
extern const struct fg_writer fg_folded_writer;
extern const struct fg_writer fg_pprof_writer;
extern const struct fg_writer fg_speedscope_writer;
extern const struct fg_writer fg_text_writer;
extern const struct fg_writer fg_markdown_writer;
extern const struct fg_writer fg_json_writer;

/* Returns NULL past the last writer. */
const struct fg_writer *fg_writer_at(size_t index);

#endif
