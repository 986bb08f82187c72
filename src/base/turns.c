#include "base/turns.h"

#include <errno.h>

void fg_turns_init(struct fg_turns *turns, FILE *stream)
{
    *turns = (struct fg_turns){
        .stream = stream, .lock = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER};
}

size_t fg_turns_claim(struct fg_turns *turns)
{
    pthread_mutex_lock(&turns->lock);
    size_t piece = turns->claimed++;
    pthread_mutex_unlock(&turns->lock);
    return piece;
}

bool fg_turns_write(struct fg_turns *turns, size_t piece, struct fg_text text, bool ends_piece)
{
    pthread_mutex_lock(&turns->lock);
    while (turns->written != piece)
        pthread_cond_wait(&turns->changed, &turns->lock);
    pthread_mutex_unlock(&turns->lock);

    if (!turns->failure && fwrite(text.data, 1, text.length, turns->stream) < text.length)
        turns->failure = errno;
    bool is_well = !turns->failure;

    pthread_mutex_lock(&turns->lock);
    turns->written += ends_piece;
    pthread_cond_broadcast(&turns->changed);
    pthread_mutex_unlock(&turns->lock);
    return is_well;
}
