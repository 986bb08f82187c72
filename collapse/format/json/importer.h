/* importer.h: puts the threads and the timed samples of a parsed file into a profile, as the
 * options ask. */
#ifndef FG_JSON_IMPORTER_H
#define FG_JSON_IMPORTER_H

#include "collapse/aggregate/threads.h"
#include "collapse/format/reader.h"
#include "symbol/frame_builder.h"

#define FG_SAVE_AGAIN "; save the profile again"
#define FG_NO_SAMPLES "it has no samples; record a busier or a longer run"
#define FG_TOO_MANY_NAMES                                                                          \
    "the names of its frames add up to more than the limit of 1 GiB, or 128 MiB with --srcline"

struct fg_importer {
    struct fg_input *input;
    struct fg_profile *profile;
    struct fg_frame_builder builder;
    enum fg_grain grain;
    struct fg_threads threads;
    struct fg_window window;
    uint64_t name_bytes; /* of the frames that were made */
};

struct fg_imported_thread {
    struct fg_text name;
    struct fg_text pid, tid; /* as the file has them, which may not be numbers */
    bool is_alone;           /* so without a name it needs no frame */
};

/* Where the samples of one thread go. */
struct fg_track {
    fg_stack_id root; /* FG_NO_STACK if --comm rejects the thread */
    uint32_t tid;
};

struct fg_importer fg_importer_of(struct fg_input *input, struct fg_profile *profile);
void fg_importer_free(struct fg_importer *importer);

/* Says that the samples have times, from 0 to `duration`, and takes on --time. */
bool fg_importer_set_duration(struct fg_importer *importer, uint64_t duration,
                              struct fg_error *error);

/* Takes on --comm and --group-by. */
struct fg_track fg_importer_track(struct fg_importer *importer, struct fg_imported_thread thread);

/* Frames share their names in a file, so a small one could ask for any amount of work on them. This
 * counts it, and returns false beyond the limit. fg_importer_finish then fails. */
bool fg_importer_afford_name(struct fg_importer *importer, size_t length);

/* The stack of a thread that has only such a frame as FG_TRUNCATED. */
fg_stack_id fg_importer_marker(struct fg_importer *importer, struct fg_track track,
                               const char *name);

/* The frame of a name that is no symbol, and so is not demangled or shortened. */
fg_frame_id fg_importer_label(struct fg_importer *importer, struct fg_text name);

/* The frame of a script's function. An anonymous one is named by where it starts. */
fg_frame_id fg_importer_script_function(struct fg_importer *importer, struct fg_text name,
                                        struct fg_text url, uint64_t first_line);

/* The frame of one line of a function, if the output shows lines and `line` is not 0. */
fg_frame_id fg_importer_at_line(struct fg_importer *importer, fg_frame_id function,
                                struct fg_text url, uint64_t line);

/* A sample counts in full if its time is in the window. */
void fg_importer_add_sample(struct fg_importer *importer, struct fg_timed_sample sample);

/* A span is no sample. It lasts as long as it weighs, and is cut to the window. */
void fg_importer_add_span(struct fg_importer *importer, struct fg_timed_sample span);

/* Fails if a limit was passed, or the threads cannot be grouped as asked. */
bool fg_importer_finish(struct fg_importer *importer, struct fg_error *error);

#endif
