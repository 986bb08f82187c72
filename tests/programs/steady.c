/* steady THREADS ROUNDS [BLOCKS]: does a fixed amount of work, and prints the seconds that it took.
 */
#include "common.h"

#include <pthread.h>

enum { MAX_THREADS = 1024 };

static long rounds, blocks;

static void *work(void *unused)
{
    uint64_t hash = 1;
    for (long i = 0; i < rounds; i++)
        hash = (hash ^ hash >> 29) * 0xbf58476d1ce4e5b9 + 1;
    for (long i = 0; i < blocks; i++)
        free(malloc(100));
    sink = hash;
    return unused;
}

int main(int count, char **words)
{
    pthread_t threads[MAX_THREADS];
    int wanted = (int)argument(count, words, 1, 1), started = 0;
    rounds = (long)argument(count, words, 2, 0);
    blocks = (long)argument(count, words, 3, 0);
    double start = seconds_of(CLOCK_MONOTONIC);
    while (started < wanted && started < MAX_THREADS &&
           pthread_create(&threads[started], NULL, work, NULL) == 0)
        started++;
    while (started)
        pthread_join(threads[--started], NULL);
    printf("%f\n", seconds_of(CLOCK_MONOTONIC) - start);
    return 0;
}
