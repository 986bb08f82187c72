/* stubs: spends its time in calls through the PLT, and in the vDSO. Build it with -fno-builtin. */
#include "common.h"

/* Samples seldom fall in a stub, unless it must be fetched from memory. */
static INLINED void evict_stub(void)
{
#ifdef __x86_64__
    __asm__ volatile("clflush labs@PLT(%rip); mfence");
#endif
}

int main(void)
{
    while (seconds_of(CLOCK_THREAD_CPUTIME_ID) < 0.5) {
        for (long i = 0; i < 100000; i++) {
            if (i % 16 == 8)
                evict_stub();
            sink += (uint64_t)labs(i % 16 ? i : (long)seconds_of(CLOCK_MONOTONIC));
        }
    }
    return 0;
}
