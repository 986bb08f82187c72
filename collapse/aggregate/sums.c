#include "collapse/aggregate/sums.h"

#include "symbol/unnamed.h"

/* perf record --off-cpu gives its sums made-up times from here on. */
#define FIRST_FAKE_TIME 0xffffffff00000000

uint64_t fg_sums_see_time(struct fg_sums *sums, uint64_t time)
{
    if (time / 1000 >= FIRST_FAKE_TIME / 1000) /* Text has microseconds. */
        return FG_NO_TIME;
    if (!sums->has_started) {
        sums->has_started = true;
        sums->start = time;
    }
    sums->end = FG_MAX(sums->end, FG_MAX(time, sums->start));
    return time > sums->start ? time - sums->start : 0;
}

void fg_sums_add(struct fg_sums *sums, fg_stack_id stack, int32_t tid, uint64_t time,
                 uint64_t weight, uint64_t count)
{
    struct fg_profile *profile = sums->profile;
    stack = fg_stack_or_unknown(profile, stack);
    if (sums->options->count_samples)
        weight = count;
    fg_column_add(&profile->columns[FG_WEIGHTS], stack, weight);
    fg_column_add(&profile->columns[FG_SAMPLES], stack, count);
    if (count > 1)
        fg_column_add(&profile->columns[FG_UNOBSERVED], stack, count - 1);
    if (time == FG_NO_TIME) {
        sums->untimed += count;
    } else if (sums->options->keep_timeline || profile->calls.count) {
        fg_vector_push(&profile->timeline,
                       (struct fg_timed_sample){time, weight, stack, (uint32_t)count,
                                                (uint32_t)FG_MAX(tid, 0)});
    }
}
