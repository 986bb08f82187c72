/* common.h: helpers for the programs that the tests profile. */
#ifndef COMMON_H
#define COMMON_H

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define OWN_FRAME __attribute__((noinline))
#define INLINED inline __attribute__((always_inline))

static volatile uint64_t sink;

/* Put this after a call to prevent a tail call, which would remove the caller's frame. */
static INLINED void stay(void)
{
    sink++;
}

static INLINED double seconds_of(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

/* Uses this many seconds of CPU time, however busy the machine is. */
static INLINED void burn(double seconds)
{
    for (double end = seconds_of(CLOCK_THREAD_CPUTIME_ID) + seconds;
         seconds_of(CLOCK_THREAD_CPUTIME_ID) < end;) {
        for (int i = 0; i < 100000; i++)
            sink = sink * 3 + 1;
    }
}

static INLINED double argument(int count, char **words, int place, double otherwise)
{
    return place < count ? strtod(words[place], NULL) : otherwise;
}

#endif
