/* conveyor.h: handing bytes to a second thread, which works on one batch while the next is filled.
 */
#ifndef FG_CONVEYOR_H
#define FG_CONVEYOR_H

#include "base/buffer.h"

#include <pthread.h>

struct fg_conveyor {
    void (*work)(void *context, struct fg_text batch);
    void *context;
    struct fg_buffer filling, working;

    bool has_thread, is_closing;
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t changed;
};

/* With one job, or if no thread is to be had, the caller's own does the work. It must not move. */
void fg_conveyor_init(struct fg_conveyor *conveyor, unsigned jobs,
                      void (*work)(void *context, struct fg_text batch), void *context);

/* The bytes of one call stay in one batch. */
void fg_conveyor_add(struct fg_conveyor *conveyor, struct fg_text bytes);

/* Returns when all that was added has been worked on. Until more is, the context is the caller's.
 */
void fg_conveyor_wait(struct fg_conveyor *conveyor);

void fg_conveyor_free(struct fg_conveyor *conveyor);

#endif
