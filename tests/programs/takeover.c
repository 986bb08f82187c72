/* takeover: a thread other than the first calls exec, and the new program sleeps for 0.3 s. */
#include "common.h"

#include <pthread.h>

static void *take_over(void *unused)
{
    execlp("sleep", "sleep", "0.3", NULL);
    return unused;
}

int main(void)
{
    pthread_t thread;
    return pthread_create(&thread, NULL, take_over, NULL) || pthread_join(thread, NULL);
}
