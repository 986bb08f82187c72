/* dump.h: code shared by the readers of printed stacks. A tracer or a debugger prints each stack
 * from leaf to root, one frame a line, with its thread and weight on other lines. */
#ifndef FG_DUMPS_DUMP_H
#define FG_DUMPS_DUMP_H

#include "base/lines.h"
#include "collapse/format/reader.h"
#include "symbol/frame_builder.h"

struct fg_dump {
    struct fg_profile *profile;
    const struct fg_read_options *options;
    struct fg_frame_builder builder;
    struct fg_frame_list named; /* scratch for the builder */

    /* The stack being read. */
    struct fg_frame_list frames; /* from the leaf out */
    struct fg_frame_list labels; /* the roots, from the outermost in */
    size_t part;                 /* where in `frames` the current part starts */
    int previous_side;           /* of the previous part: 1 kernel, -1 user, 0 unknown */

    bool was_too_deep;                   /* a stack that has ended was beyond the limit */
    uint64_t frame_count, address_count; /* of all stacks */
    uint64_t uncounted;                  /* stacks that were abandoned */
};

/* A format's functions. Its parser must start with a struct fg_dump. */
struct fg_dump_format {
    /* An error is reported as being on the line. */
    bool (*take_line)(void *parser, struct fg_lines *lines, struct fg_text line,
                      struct fg_error *error);
    /* Called after the last line, or NULL. */
    bool (*finish)(void *parser, struct fg_error *error);
};

/* Initialises the zeroed dump, reads the whole input, and frees the dump. */
bool fg_dump_read(struct fg_dump *dump, const struct fg_dump_format *format, struct fg_input *input,
                  struct fg_profile *profile, struct fg_error *error);

/* For a reader that does not go by lines. It must check the depth as it adds frames. */
void fg_dump_open(struct fg_dump *dump, struct fg_input *input, struct fg_profile *profile);
void fg_dump_close(struct fg_dump *dump);
bool fg_dump_check_depth(const struct fg_dump *dump, struct fg_error *error);

/* Returns the line without what a terminal or a concatenation added. It may point into `plain`. */
struct fg_text fg_dump_plain_line(struct fg_text line, struct fg_buffer *plain);

/* These add the caller of the frames so far. A `spelling` is taken as it is. */
void fg_dump_add_symbol(struct fg_dump *dump, struct fg_text symbol, struct fg_text module,
                        enum fg_kind kind);
void fg_dump_add_spelled(struct fg_dump *dump, struct fg_text spelling);

/* Under --srcline, gives the last frame its "file:line". */
void fg_dump_locate(struct fg_dump *dump, struct fg_text location);

/* Changes the kind of a frame of the stack being read. */
void fg_dump_set_kind(struct fg_dump *dump, size_t index, enum fg_kind kind);

/* Makes the frames of the current part the callees of those before it. */
void fg_dump_move_part_to_leaf(struct fg_dump *dump);

/* Adds a root frame: a thread's name, or another key. Names are placed before numbers. */
void fg_dump_add_label(struct fg_dump *dump, struct fg_text label);

/* Adds a thread's name as a root, with its id if that is what the user groups by. */
void fg_dump_add_thread(struct fg_dump *dump, struct fg_text name, struct fg_text id);

/* Returns the stack that has been read, and starts the next. */
fg_stack_id fg_dump_take_stack(struct fg_dump *dump);
void fg_dump_drop_stack(struct fg_dump *dump);

/* Drops the current stack, which has no count, and reports that at the end. */
void fg_dump_abandon_stack(struct fg_dump *dump);

/* Skips a line of other text. Unless it is a warning, which can land anywhere, it also abandons the
 * stack, so that its frames do not join the next. */
void fg_dump_skip_line(struct fg_dump *dump, struct fg_lines *lines, struct fg_text line);

/* Ends the current stack and adds a weight to it. */
fg_stack_id fg_dump_count(struct fg_dump *dump, uint64_t weight);

/* Whether the word is digits, perhaps after a minus sign. */
bool fg_dump_is_number(struct fg_text word);

/* Parses such a number. Fails if it is negative or too large. */
bool fg_dump_to_weight(struct fg_text word, uint64_t *weight, struct fg_error *error);

/* Ends the current stack and adds the weight parsed from `word`. */
bool fg_dump_count_as(struct fg_dump *dump, struct fg_text word, struct fg_error *error);

/* Says that each sample is a thread, running or not, so that it does not pass for CPU time. */
void fg_dump_count_threads(struct fg_profile *profile);

/* Sets the unit of the weights to the tracer's unit of time, such as "us". */
void fg_dump_set_time_unit(struct fg_profile *profile, struct fg_text unit);

#endif
