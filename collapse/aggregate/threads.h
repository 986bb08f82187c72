/* threads.h: the first frame of each stack, which stands for its thread as --group-by asks. */
#ifndef FG_AGGREGATE_THREADS_H
#define FG_AGGREGATE_THREADS_H

#include "collapse/options.h"
#include "process/event.h"
#include "profile/profile.h"

struct fg_comm {
    bool is_wanted;
    fg_stack_id stack; /* where the name alone decides it, and it has been made; or else 0 */
};

/* A zeroed set is empty. */
struct fg_threads {
    struct fg_names comms;
    FG_VECTOR(struct fg_comm) by_comm; /* by id in `comms` */
    struct fg_buffer label;
    /* Most samples are of the same thread as the one before. */
    struct fg_last_thread {
        unsigned fields;
        int32_t pid, tid, cpu;
        struct fg_text comm;
        fg_stack_id stack;
    } last;
};

/* Returns the stack that the sample's frames go on top of, or FG_NO_STACK if --comm rejects it. */
fg_stack_id fg_threads_stack(struct fg_threads *threads, struct fg_profile *profile,
                             const struct fg_read_options *options, const struct fg_event *sample);

void fg_threads_free(struct fg_threads *threads);

/* Sets `label` to a thread's name as a frame and folded text have it. */
void fg_spell_thread(struct fg_buffer *label, struct fg_text comm);

#endif
