/* stripped FIRST SECOND: spins for so many seconds in each of two functions. */
#include "common.h"

static __attribute__((noinline)) void first(void)
{
    for (int i = 0; i < 1000000; i++)
        sink += (unsigned)i;
}

static __attribute__((noinline)) void second(void)
{
    for (int i = 0; i < 1000000; i++)
        sink ^= (unsigned)i;
}

int main(int count, char **words)
{
    for (int i = 1; i < count; i++) {
        double end = seconds_of(CLOCK_THREAD_CPUTIME_ID) + strtod(words[i], NULL);
        while (seconds_of(CLOCK_THREAD_CPUTIME_ID) < end)
            (i == 1 ? first : second)();
    }
    return 0;
}
