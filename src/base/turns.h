/* turns.h: writing to one stream, in order, the pieces of a text that several threads make. */
#ifndef FG_BASE_TURNS_H
#define FG_BASE_TURNS_H

#include "base/text.h"

#include <pthread.h>
#include <stdio.h>

struct fg_turns {
    FILE *stream;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    size_t claimed, written; /* pieces */
    int failure;             /* the errno of a write, or 0 */
};

void fg_turns_init(struct fg_turns *turns, FILE *stream);

/* Returns the number of the next piece, counting from 0. The caller must end it. */
size_t fg_turns_claim(struct fg_turns *turns);

/* Waits until the pieces before have ended, and adds to this one. Returns false once any write has
 * failed. */
bool fg_turns_write(struct fg_turns *turns, size_t piece, struct fg_text text, bool ends_piece);

#endif
