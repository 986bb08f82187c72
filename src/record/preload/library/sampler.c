#include "record/preload/library/sampler.h"

#include "base/memory.h"

#include <stdatomic.h>
#include <sys/auxv.h>
#include <time.h>

enum {
    MILLISECOND = 1000 * 1000,
    BLOCKS_PER_CHECK = 32,
    /* A site's bytes are off by up to a stratum for each of its threads. */
    STRATA_PER_THREAD = 32,
    STRATA_IN_TOTAL = 256,
    MIN_STRATA = 4,
    /* Strata that are shorter than the rule's may add one pick a millisecond, and so many at once.
     * Sites with 1% of the bytes stop earlier, or they would leave none for a small leak. */
    MAX_EXTRA_PICKS = 5000,
    MAX_LARGE_SITE_EXTRA_PICKS = 3000,
    REPORT_COST = 4,       /* a trap is dear, so the rule is told of this many for each */
    SAMPLE_OVERHEAD = 512, /* the bytes of a sample, beside its stack copy */
};

struct site {
    uint64_t bytes;
    uint64_t max_threshold; /* 0 until it is first thinned */
    uint64_t threads;       /* that have begun a stratum */
};

_Thread_local struct thread thread;
volatile const struct fg_preload_settings settings = {.marker = FG_SETTINGS_MARKER};

static volatile uint64_t *words; /* the watched page, or NULL */
static uintptr_t main_stack_end;

/* Threads share these without a lock. A race changes only how many blocks are picked. */
static struct fg_thinning thinning;
static struct site sites[SITE_COUNT];
static uint64_t extra_picks_paid_at, total_bytes;
static _Atomic uint64_t time_in_reports, last_report_end;
static _Atomic uint64_t burst_start, burst_bytes;

/* Until the constructors run, a sanitizer's wrapper of clock_gettime may not be ready. */
static bool is_libc_ready;

__attribute__((constructor)) static void note_libc_ready(void)
{
    is_libc_ready = true;
}

static uint64_t now(void)
{
    struct timespec time = {0};
    if (is_libc_ready)
        clock_gettime(CLOCK_MONOTONIC, &time);
    else
        system_call(SYS_clock_gettime, CLOCK_MONOTONIC, (uintptr_t)&time, 0, 0);
    return (uint64_t)time.tv_sec * 1000 * MILLISECOND + (uint64_t)time.tv_nsec;
}

/* SplitMix64. */
static __u64 next_random(void)
{
    uint64_t bits = thread.random += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

void sampler_start(void)
{
    void *page = map_memory(FG_WATCHED_PAGE, PAGE);
    if ((uintptr_t)page != FG_WATCHED_PAGE) {
        if (page)
            unmap_memory(page, PAGE);
        return;
    }
    thinning.max_threshold = settings.max_threshold;
    main_stack_end = getauxval(AT_RANDOM); /* those bytes lie just above the first frame */
    words = page;
    report(FG_PRELOAD_LOADED, NULL, 0, 0);
}

bool sampler_is_on(void)
{
    return words;
}

/* Pays for one, if it can, and returns how many are left. */
static uint64_t spend_extra_pick(uint64_t time, uint64_t limit)
{
    uint64_t paid_at = FG_MAX(extra_picks_paid_at, time);
    uint64_t spent = (paid_at - time) / MILLISECOND;
    if (spent >= limit)
        return 0;
    extra_picks_paid_at = paid_at + MILLISECOND;
    return limit - spent - 1;
}

static uint64_t threshold_of(struct site *site, size_t size)
{
    uint64_t threshold = thinning.threshold;
    if (!site->max_threshold && size < threshold)
        site->max_threshold = fg_thinning_mass(size);
    return site->max_threshold ? FG_MIN(site->max_threshold, threshold) : threshold;
}

/* Doubles a site's strata once enough of them would fit into its bytes, and into the total. Each
 * doubling takes about that many picks, so it may have only a part of those that are left. */
static void after_extra_pick(struct site *site, uint64_t time)
{
    uint64_t limit = site->bytes < total_bytes / 100 ? MAX_EXTRA_PICKS : MAX_LARGE_SITE_EXTRA_PICKS;
    uint64_t affordable = MIN_STRATA + spend_extra_pick(time, limit) / 4;
    uint64_t doubled = 2 * site->max_threshold;
    if (site->bytes / doubled >= FG_MIN(site->threads * STRATA_PER_THREAD, affordable) &&
        total_bytes / doubled >= FG_MIN(STRATA_IN_TOTAL, affordable))
        site->max_threshold = doubled;
}

/* The rule's clock stands still during reports. Otherwise they could slow a busy program to below
 * the rate at which thinning starts. */
uint64_t sampler_take(unsigned site_index, size_t size)
{
    if (!words)
        return 0;
    thread.is_busy = true;
    uint64_t time = now() - time_in_reports;
    thread.random += time;
    thread.until_check = BLOCKS_PER_CHECK;
    fg_thinning_adapt(&thinning, size, time);
    struct site *site = &sites[site_index];
    struct fg_stratum *stratum = &thread.strata[site_index];
    uint64_t threshold = threshold_of(site, size);
    if (threshold && !stratum->threshold)
        site->threads++;
    uint64_t count = fg_stratum_take(stratum, threshold, size, next_random);
    thread.is_busy = false;
    if (count) {
        thinning.kept += REPORT_COST - 1;
        total_bytes += size * count;
        site->bytes += size * count;
        if (size < thinning.threshold && site->max_threshold && threshold < thinning.threshold)
            after_extra_pick(site, time);
    }
    return fg_thinning_count(&thinning, count);
}

/* A thread's control block, and the thread-local data before it, lie at the top of its stack. */
static bool is_stack_shallow(void)
{
    uintptr_t here = (uintptr_t)__builtin_frame_address(0);
    return main_stack_end - here < FG_SHALLOW_STACK_SIZE ||
           (uintptr_t)&thread - here < FG_SHALLOW_STACK_SIZE;
}

/* With small ring buffers, fgraph needs the CPU before they are full. */
static void pace(uint64_t bytes, uint64_t time)
{
    if (atomic_fetch_add(&burst_bytes, bytes) + bytes < settings.burst)
        return;
    uint64_t elapsed = time - burst_start;
    if (elapsed < MILLISECOND) {
        struct timespec pause = {.tv_nsec = (long)(MILLISECOND - elapsed)};
        system_call(SYS_nanosleep, (uintptr_t)&pause, 0, 0, 0);
    }
    burst_start = now();
    burst_bytes = 0;
}

struct report report_begin(unsigned flags)
{
    enum fg_watched_word word = FG_WORD_STACK;
    uint64_t copied = settings.stack_size, time = now();
    if (flags & FG_PRELOAD_FREE) {
        word = FG_WORD_NO_STACK;
        copied = 0;
    } else if (settings.has_shallow_word && is_stack_shallow()) {
        word = FG_WORD_SHALLOW_STACK;
        copied = FG_SHALLOW_STACK_SIZE;
    }
    pace(copied + SAMPLE_OVERHEAD, time);
    return (struct report){.word = words + word, .start_time = time};
}

/* Where the reports of several threads overlap, the time counts once. */
void report_end(struct report report)
{
    uint64_t end = now(), last_end = atomic_exchange(&last_report_end, end);
    uint64_t start = FG_MAX(last_end, report.start_time);
    if (end > start)
        time_in_reports += end - start;
}
