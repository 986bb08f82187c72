/* threads.h: the first frame of each stack, which stands for its thread as --group-by asks. */
#ifndef FG_AGGREGATE_THREADS_H
#define FG_AGGREGATE_THREADS_H

#include "collapse/options.h"
#include "collapse/sample.h"
#include "profile/profile.h"

/* A zeroed set is empty. */
struct fg_threads {
    struct fg_names comms;
    FG_VECTOR(bool) comm_matches; /* by name id */
    struct fg_buffer label;
    struct fg_sample last; /* most samples are of the same thread as the one before */
    fg_stack_id last_stack;
};

/* Returns the stack on which the sample's frames stand, or FG_NO_STACK if --comm rejects it. */
fg_stack_id fg_threads_stack(struct fg_threads *threads, struct fg_profile *profile,
                             const struct fg_read_options *options, const struct fg_sample *sample);

void fg_threads_free(struct fg_threads *threads);

/* Sets `label` to a thread's name as a frame and folded text have it. */
void fg_spell_thread(struct fg_buffer *label, struct fg_text comm);

#endif
