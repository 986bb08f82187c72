#include "diff/period.h"

#include "base/map.h"

enum {
    /* The kernel's clock fires at most every 10,000 ns. */
    MIN_CLOCK_PERIOD = 10000,
    /* Below this period it fires so often that a few round counts are likelier than a short run. */
    DEFAULT_CLOCK_PERIOD = 100000,
    MIN_FAST_SAMPLES = 1000,
    /* So many different weights share no divisor by chance, or by being round numbers. */
    CONVINCING_VARIETY = 20,
    /* A day of 1,000 Hz. */
    MAX_SAMPLES = 100 * 1000 * 1000,
    /* Most stacks have few samples, but any one sample has many cycles or nanoseconds. */
    LARGE_COUNT = 50 * 1000,
};

#define MAX_PERIOD UINT64_C(100000000000)

/* Counts the different weights, as far as is convincing. */
static size_t variety_of(const struct fg_column *weights)
{
    struct fg_map seen = {0};
    for (size_t i = 0; i < weights->count && seen.entries.count < CONVINCING_VARIETY; i++) {
        if (weights->items[i])
            fg_map_at(&seen, weights->items[i]);
    }
    size_t variety = seen.entries.count;
    fg_map_free(&seen);
    return variety;
}

static bool could_be_counts(const struct fg_column *weights, uint64_t period)
{
    size_t small = 0, large = 0;
    for (size_t i = 0; i < weights->count; i++) {
        if (weights->items[i])
            ++*(weights->items[i] / period < LARGE_COUNT ? &small : &large);
    }
    return small > large && weights->total / period < MAX_SAMPLES;
}

uint64_t fg_period_recover(const struct fg_column *weights)
{
    uint64_t step = FG_MAX(fg_column_step(weights, 0), 1);
    if (step > MAX_PERIOD)
        return 0;
    bool is_clock = step >= DEFAULT_CLOCK_PERIOD ||
                    (step >= MIN_CLOCK_PERIOD && weights->total / step >= MIN_FAST_SAMPLES);
    /* A lone weight is its own divisor, which shows nothing. */
    bool is_shared = step > 1 && variety_of(weights) >= (is_clock ? 2 : CONVINCING_VARIETY);
    bool is_alignment = step >= 8 && step <= 4096 && !(step & (step - 1)); /* of sizes in bytes */
    if (is_shared && is_alignment)
        return 0;
    uint64_t period = is_shared ? step : 1;
    return could_be_counts(weights, period) ? period : 0;
}
