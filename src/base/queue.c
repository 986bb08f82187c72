#include "base/queue.h"

enum { BATCH_SIZE = 1 << 20 };

static void *work_on_batches(void *argument)
{
    struct fg_queue *queue = argument;
    pthread_mutex_lock(&queue->lock);
    while (!queue->is_closing) {
        if (!queue->working.count) {
            pthread_cond_wait(&queue->changed, &queue->lock);
            continue;
        }
        pthread_mutex_unlock(&queue->lock);
        queue->work(queue->context, fg_buffer_text(&queue->working));
        pthread_mutex_lock(&queue->lock);
        queue->working.count = 0;
        pthread_cond_signal(&queue->changed);
    }
    pthread_mutex_unlock(&queue->lock);
    return NULL;
}

void fg_queue_init(struct fg_queue *queue, unsigned jobs,
                   void (*work)(void *context, struct fg_text batch), void *context)
{
    *queue = (struct fg_queue){.work = work,
                               .context = context,
                               .lock = PTHREAD_MUTEX_INITIALIZER,
                               .changed = PTHREAD_COND_INITIALIZER};
    queue->has_thread =
        jobs > 1 && pthread_create(&queue->thread, NULL, work_on_batches, queue) == 0;
}

/* Waits for the last batch to be done, and starts the next. */
static void hand_over(struct fg_queue *queue)
{
    pthread_mutex_lock(&queue->lock);
    while (queue->working.count)
        pthread_cond_wait(&queue->changed, &queue->lock);
    struct fg_buffer empty = queue->working;
    queue->working = queue->filling;
    queue->filling = empty;
    pthread_cond_signal(&queue->changed);
    pthread_mutex_unlock(&queue->lock);
}

void fg_queue_add(struct fg_queue *queue, struct fg_text bytes)
{
    if (!queue->has_thread) {
        queue->work(queue->context, bytes);
        return;
    }
    fg_buffer_add(&queue->filling, bytes);
    if (queue->filling.count >= BATCH_SIZE)
        hand_over(queue);
}

void fg_queue_wait(struct fg_queue *queue)
{
    hand_over(queue);
    hand_over(queue);
}

void fg_queue_free(struct fg_queue *queue)
{
    pthread_mutex_lock(&queue->lock);
    queue->is_closing = true;
    pthread_cond_signal(&queue->changed);
    pthread_mutex_unlock(&queue->lock);
    if (queue->has_thread)
        pthread_join(queue->thread, NULL);
    fg_buffer_free(&queue->filling);
    fg_buffer_free(&queue->working);
}
