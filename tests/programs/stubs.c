/* stubs: spends its time in calls through the PLT, and in the vDSO. Build it with -fno-builtin. */
#include "common.h"

int main(void)
{
    while (seconds_of(CLOCK_THREAD_CPUTIME_ID) < 0.5) {
        for (long i = 0; i < 100000; i++)
            sink += (uint64_t)labs(i % 16 ? i : (long)seconds_of(CLOCK_MONOTONIC));
    }
    return 0;
}
