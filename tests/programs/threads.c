/* threads COUNT SECONDS [PAUSE]: COUNT threads use SECONDS of CPU time in all, after a pause. */
#include "common.h"

#include <pthread.h>

static double share, pause_seconds;

static OWN_FRAME void *worker(void *unused)
{
    usleep((useconds_t)(pause_seconds * 1e6));
    burn(share);
    return unused;
}

int main(int count, char **words)
{
    size_t threads = (size_t)argument(count, words, 1, 2);
    share = argument(count, words, 2, 1) / (double)threads;
    pause_seconds = argument(count, words, 3, 0);
    for (size_t i = 0; i < threads; i++) {
        pthread_t thread;
        if (pthread_create(&thread, NULL, worker, NULL) != 0)
            return 1;
    }
    pthread_exit(NULL);
}
