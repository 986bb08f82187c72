#include "diff/period.h"

enum {
    /* The kernel's clock fires at most every 10,000 ns. */
    MIN_CLOCK_PERIOD = 10000,
    /* A shorter period is believed only with MIN_FAST_SAMPLES, since round counts are likelier. */
    MIN_TYPICAL_CLOCK_PERIOD = 100000,
    MIN_FAST_SAMPLES = 1000,
    /* This many distinct weights do not share a divisor by chance. */
    MIN_DISTINCT_WEIGHTS = 20,
    /* A day of 1,000 Hz. */
    MAX_SAMPLES = 100 * 1000 * 1000,
    /* Most stacks have few samples, but any one sample has many cycles or nanoseconds. */
    LARGE_COUNT = 50 * 1000,
};

#define MAX_PERIOD UINT64_C(100000000000)

/* Counts the distinct weights, up to MIN_DISTINCT_WEIGHTS. */
static size_t count_distinct(const struct fg_column *weights)
{
    uint64_t seen[MIN_DISTINCT_WEIGHTS];
    size_t count = 0;
    for (size_t i = 0; i < weights->count && count < MIN_DISTINCT_WEIGHTS; i++) {
        if (!weights->items[i])
            continue;
        size_t known = 0;
        while (known < count && seen[known] != weights->items[i])
            known++;
        if (known == count)
            seen[count++] = weights->items[i];
    }
    return count;
}

static bool could_be_counts(const struct fg_column *weights, uint64_t period)
{
    size_t counted = 0, large = 0;
    for (size_t i = 0; i < weights->count; i++) {
        counted += weights->items[i] != 0;
        large += weights->items[i] >= LARGE_COUNT * period;
    }
    return counted > 2 * large && weights->total / period < MAX_SAMPLES;
}

uint64_t fg_period_recover(const struct fg_column *weights)
{
    uint64_t step = FG_MAX(fg_column_step(weights, 0), 1);
    if (step > MAX_PERIOD)
        return 0;
    bool is_clock = step >= MIN_TYPICAL_CLOCK_PERIOD ||
                    (step >= MIN_CLOCK_PERIOD && weights->total / step >= MIN_FAST_SAMPLES);
    /* A lone weight is its own divisor, which shows nothing. */
    bool is_shared = step > 1 && count_distinct(weights) >= (is_clock ? 2 : MIN_DISTINCT_WEIGHTS);
    bool is_alignment = step >= 8 && step <= 4096 && !(step & (step - 1)); /* of sizes in bytes */
    if (is_shared && is_alignment)
        return 0;
    uint64_t period = is_shared ? step : 1;
    return could_be_counts(weights, period) ? period : 0;
}

uint64_t fg_period_recover_of_run(const struct fg_run *run)
{
    struct fg_column weights = {0};
    for (fg_stack_id i = 0; i < run->entries.count; i++)
        fg_column_add(&weights, i, run->entries.items[i].weight);
    uint64_t period = fg_period_recover(&weights);
    fg_column_clear(&weights);
    return period;
}

struct stack_period {
    uint64_t period, weight;
};

static int by_period(const void *left, const void *right)
{
    return FG_COMPARE(((const struct stack_period *)left)->period,
                      ((const struct stack_period *)right)->period);
}

uint64_t fg_period_typical(const struct fg_run *run)
{
    FG_VECTOR(struct stack_period) stacks = {0};
    uint64_t total = 0;
    for (size_t i = 0; i < run->entries.count; i++) {
        struct fg_run_entry entry = run->entries.items[i];
        total += entry.weight;
        fg_vector_push(
            &stacks, (struct stack_period){entry.weight / FG_MAX(entry.samples, 1), entry.weight});
    }
    if (!stacks.count)
        return 1;
    qsort(stacks.items, stacks.count, sizeof *stacks.items, by_period);
    size_t median = 0;
    for (uint64_t below = stacks.items[0].weight; below < total / 2 && median + 1 < stacks.count;)
        below += stacks.items[++median].weight;
    uint64_t period = stacks.items[median].period;
    free(stacks.items);
    return FG_MAX(period, 1);
}
