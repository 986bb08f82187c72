#include "base/conveyor.h"

enum { BATCH_SIZE = 1 << 20 };

static void *work_on_batches(void *argument)
{
    struct fg_conveyor *conveyor = argument;
    pthread_mutex_lock(&conveyor->lock);
    while (!conveyor->is_closing) {
        if (!conveyor->working.count) {
            pthread_cond_wait(&conveyor->changed, &conveyor->lock);
            continue;
        }
        pthread_mutex_unlock(&conveyor->lock);
        conveyor->work(conveyor->context, fg_buffer_text(&conveyor->working));
        pthread_mutex_lock(&conveyor->lock);
        conveyor->working.count = 0;
        pthread_cond_signal(&conveyor->changed);
    }
    pthread_mutex_unlock(&conveyor->lock);
    return NULL;
}

void fg_conveyor_init(struct fg_conveyor *conveyor, unsigned jobs,
                      void (*work)(void *context, struct fg_text batch), void *context)
{
    *conveyor = (struct fg_conveyor){work, context, .lock = PTHREAD_MUTEX_INITIALIZER,
                                     .changed = PTHREAD_COND_INITIALIZER};
    conveyor->has_thread =
        jobs > 1 && pthread_create(&conveyor->thread, NULL, work_on_batches, conveyor) == 0;
}

/* Waits for the last batch to be done, and starts the next. */
static void hand_over(struct fg_conveyor *conveyor)
{
    pthread_mutex_lock(&conveyor->lock);
    while (conveyor->working.count)
        pthread_cond_wait(&conveyor->changed, &conveyor->lock);
    struct fg_buffer empty = conveyor->working;
    conveyor->working = conveyor->filling;
    conveyor->filling = empty;
    pthread_cond_signal(&conveyor->changed);
    pthread_mutex_unlock(&conveyor->lock);
}

void fg_conveyor_add(struct fg_conveyor *conveyor, struct fg_text bytes)
{
    if (!conveyor->has_thread) {
        conveyor->work(conveyor->context, bytes);
        return;
    }
    fg_buffer_add(&conveyor->filling, bytes);
    if (conveyor->filling.count >= BATCH_SIZE)
        hand_over(conveyor);
}

void fg_conveyor_wait(struct fg_conveyor *conveyor)
{
    hand_over(conveyor);
    hand_over(conveyor);
}

void fg_conveyor_free(struct fg_conveyor *conveyor)
{
    pthread_mutex_lock(&conveyor->lock);
    conveyor->is_closing = true;
    pthread_cond_signal(&conveyor->changed);
    pthread_mutex_unlock(&conveyor->lock);
    if (conveyor->has_thread)
        pthread_join(conveyor->thread, NULL);
    fg_buffer_free(&conveyor->filling);
    fg_buffer_free(&conveyor->working);
}
