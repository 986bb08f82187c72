/* sampler.h: picking blocks, and reporting them to fgraph. */
#ifndef FG_LIBRARY_SAMPLER_H
#define FG_LIBRARY_SAMPLER_H

#include "record/preload/library/system.h"
#include "record/preload/protocol.h"
#include "record/thinning.h"

/* A site is the callers whose return addresses have one hash. Each has strata of its own, which
 * start short and grow, so that a small leak is measured as closely as the churn around it. */
enum { SITE_BITS = 6, SITE_COUNT = 1 << SITE_BITS };

struct thread {
    bool is_busy;     /* in the allocator or the sampler, whose own calls do not count */
    int until_check;  /* blocks until the slow path is due */
    void *last_block; /* that was counted, or IN_OPERATOR_NEW */
    uint64_t random;
    struct fg_stratum strata[SITE_COUNT];
};

extern _Thread_local struct thread thread;
#define IN_OPERATOR_NEW ((void *)1)

extern volatile const struct fg_preload_settings settings;

/* Until this has succeeded, nothing is picked. */
void sampler_start(void);
bool sampler_is_on(void);

uint64_t sampler_take(unsigned site_index, size_t size);

/* Returns how many blocks this one stands for, or 0 to skip it. Only the place in the page is
 * hashed, so that the same callers share a site in every run. */
INLINED uint64_t sampler_pick(size_t size, const void *caller)
{
    unsigned site_index = (uint32_t)((uintptr_t)caller % PAGE * 0x9e3779b1) >> (32 - SITE_BITS);
    if (--thread.until_check > 0 && fg_stratum_skips(&thread.strata[site_index], size))
        return 0;
    return sampler_take(site_index, size);
}

struct report {
    volatile uint64_t *word;
    uint64_t start_time;
};

struct report report_begin(unsigned flags);
void report_end(struct report report);

/* It is inlined so that the sample's innermost frame is the function that the program called. */
INLINED void report(unsigned flags, const void *address, size_t size, uint64_t count)
{
    struct report begun = report_begin(flags);
#ifdef __x86_64__
    __asm__ volatile("movq %1, %0"
                     : "=m"(*begun.word)
                     : "a"(FG_PRELOAD_TAG | flags), "D"(address), "S"(size), "d"(count)
                     : "memory");
#else
    (void)address, (void)size, (void)count;
#endif
    report_end(begun);
}

#endif
