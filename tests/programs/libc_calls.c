/* libc_calls: uses CPU time inside the C library, on the main thread and on another. */
#include "common.h"

#include <pthread.h>

enum { COUNT = 20000 };

static char from[1 << 16], to[1 << 16];
static int numbers[COUNT];

static OWN_FRAME void copying(void)
{
    memcpy(to, from, sizeof to);
    stay();
}

static int compare(const void *left, const void *right)
{
    return *(const int *)left - *(const int *)right;
}

static OWN_FRAME void sorting(void)
{
    for (int i = 0; i < COUNT; i++)
        numbers[i] = i * 7919 % COUNT;
    qsort(numbers, COUNT, sizeof *numbers, compare);
    stay();
}

static OWN_FRAME void printing(void)
{
    snprintf(to, sizeof to, "%d %f", (int)sink, (double)sink / 3);
    stay();
}

static INLINED void repeat(void (*work)(void), int times)
{
    for (double end = seconds_of(CLOCK_THREAD_CPUTIME_ID) + 0.15;
         seconds_of(CLOCK_THREAD_CPUTIME_ID) < end;) {
        for (int i = 0; i < times; i++)
            work();
    }
}

static OWN_FRAME void *worker(void *unused)
{
    repeat(printing, 1000);
    return unused;
}

int main(void)
{
    pthread_t thread;
    repeat(copying, 1000);
    repeat(sorting, 1);
    return pthread_create(&thread, NULL, worker, NULL) || pthread_join(thread, NULL);
}
