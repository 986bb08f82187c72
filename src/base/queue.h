/* queue.h: passes bytes to a second thread, which works on one batch while the next is filled. */
#ifndef FG_BASE_QUEUE_H
#define FG_BASE_QUEUE_H

#include "base/buffer.h"

#include <pthread.h>

struct fg_queue {
    void (*work)(void *context, struct fg_text batch);
    void *context;
    struct fg_buffer filling, working;

    bool has_thread, is_closing;
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t changed;
};

/* With one job, or if no thread can be created, the work runs on the calling thread. The queue must
 * not move. */
void fg_queue_init(struct fg_queue *queue, unsigned jobs,
                   void (*work)(void *context, struct fg_text batch), void *context);

/* The bytes of one call stay in one batch. */
void fg_queue_add(struct fg_queue *queue, struct fg_text bytes);

/* Waits until every added byte is processed. The caller may use the context until the next add. */
void fg_queue_wait(struct fg_queue *queue);

void fg_queue_free(struct fg_queue *queue);

#endif
