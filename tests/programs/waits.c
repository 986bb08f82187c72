/* waits: blocks in three ways, and prints how long each function took by its own clock. */
#include "common.h"

#include <pthread.h>

static int channel[2];
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static OWN_FRAME void nap(void)
{
    for (int i = 0; i < 20; i++)
        usleep(10000);
    stay();
}

static OWN_FRAME void read_pipe(void)
{
    char byte;
    sink += (uint64_t)read(channel[0], &byte, 1);
}

static OWN_FRAME void take_lock(void)
{
    pthread_mutex_lock(&lock);
    stay();
}

static OWN_FRAME void work(void)
{
    burn(0.2);
}

static void *helper(void *unused)
{
    pthread_mutex_lock(&lock);
    usleep(300000);
    sink += (uint64_t)write(channel[1], "", 1);
    usleep(150000);
    pthread_mutex_unlock(&lock);
    return unused;
}

static void timed(const char *name, void (*function)(void))
{
    double start = seconds_of(CLOCK_MONOTONIC);
    function();
    printf("%s %.0f\n", name, (seconds_of(CLOCK_MONOTONIC) - start) * 1e9);
}

int main(void)
{
    pthread_t thread;
    timed("nap", nap);
    if (pipe(channel) != 0 || pthread_create(&thread, NULL, helper, NULL) != 0)
        return 1;
    timed("read_pipe", read_pipe);
    timed("take_lock", take_lock);
    timed("work", work);
    return pthread_join(thread, NULL);
}
