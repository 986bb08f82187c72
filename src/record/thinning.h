/* thinning.h: the one rule for programs with very many waits, calls or blocks.
 *
 * Up to about 10,000 a second, every event is kept. Beyond that, one whose size is below a
 * threshold is kept with a probability of 1 in a power of two, in proportion to its size, and
 * stands for that many. The threshold adapts so that a few thousand are kept each second.
 *
 * The sizes are laid end to end and cut into strata of the threshold's length. One random point in
 * each stratum picks an event, which gives far steadier totals than a coin toss for each.
 *
 * BPF programs and the preloaded sampler share this, so it uses only the kernel's types. */
#ifndef FG_RECORD_THINNING_H
#define FG_RECORD_THINNING_H

#include <linux/types.h>

#define FG_THINNING_INLINE static inline __attribute__((always_inline, unused))

enum {
    FG_EXACT_RATE = 10000, /* events a second, and also how many may come at once */
    FG_MIN_KEPT_RATE = 750,
    FG_MAX_KEPT_RATE = 3000,
    FG_THINNING_WINDOW = 50 * 1000 * 1000,
    FG_KEPT_IN_WINDOW = 128,
};

/* Shared by all threads, without a lock: a race only delays a change of the threshold. A zeroed one
 * needs only its first field. */
struct fg_thinning {
    __u64 max_threshold; /* a power of two: events from this size on are always kept. 0 keeps all */
    __u64 threshold;     /* a power of two, or 0 while every event is kept */
    __u64 window_start, kept, represented; /* the counts are since that time */
    __u64 debt;                            /* recent events beyond FG_EXACT_RATE */
};

/* One for each thread or CPU. A zeroed one is ready. */
struct fg_stratum {
    __u64 threshold; /* the length of the stratum that has the next point */
    __u64 to_point;  /* the distance to that point */
    __u64 slack;     /* and from there to the stratum's end */
};

/* Rounds up to a power of two, without a branch. */
FG_THINNING_INLINE __u64 fg_thinning_mass(__u64 size)
{
    size -= size != 0;
    size |= size >> 1;
    size |= size >> 2;
    size |= size >> 4;
    size |= size >> 8;
    size |= size >> 16;
    return (size | size >> 32) + 1;
}

/* The fast path: returns whether the event is skipped. If not, it has changed nothing. */
FG_THINNING_INLINE int fg_stratum_skips(struct fg_stratum *stratum, __u64 size)
{
    __u64 mass = fg_thinning_mass(size);
    if (size >= stratum->threshold || mass >= stratum->threshold || mass > stratum->to_point)
        return 0;
    stratum->to_point -= mass;
    return 1;
}

FG_THINNING_INLINE void fg_thinning_adapt(struct fg_thinning *thinning, __u64 size, __u64 now)
{
    const __u64 second = 1000 * 1000 * 1000;
    __u64 elapsed = now > thinning->window_start ? now - thinning->window_start : 1;
    __u64 threshold = thinning->threshold, kept = thinning->kept;
    if (elapsed < FG_THINNING_WINDOW && kept < FG_KEPT_IN_WINDOW)
        return;
    __u64 allowed = elapsed / (second / FG_EXACT_RATE), kept_rate = kept * second / elapsed;
    __u64 debt = thinning->debt + thinning->represented;
    debt = debt > allowed ? debt - allowed : 0;
    thinning->debt = debt < FG_EXACT_RATE ? debt : FG_EXACT_RATE;
    if (!threshold)
        threshold = debt > FG_EXACT_RATE ? 16 * fg_thinning_mass(size) : 0;
    else if (thinning->represented < allowed - allowed / 4)
        threshold = 0;
    else if (kept_rate > FG_MAX_KEPT_RATE)
        threshold *= kept_rate > 4 * FG_MAX_KEPT_RATE ? 4 : 2;
    else if (kept_rate < FG_MIN_KEPT_RATE && threshold > 2)
        threshold /= 2;
    thinning->threshold = threshold < thinning->max_threshold ? threshold : thinning->max_threshold;
    thinning->window_start = now;
    thinning->kept = thinning->represented = 0;
}

/* Returns how many events this one stands for, or 0 to skip it.
 *
 * A new threshold waits for the next stratum. A caller that tries the fast path first gets here
 * mostly at a point, and to end the stratum there would bias the totals. */
FG_THINNING_INLINE __u64 fg_stratum_take(struct fg_stratum *stratum, __u64 threshold, __u64 size,
                                         __u64 (*random)(void))
{
    __u64 mass = fg_thinning_mass(size), count = 0;
    if (stratum->threshold != threshold && (mass >= stratum->threshold || !threshold)) {
        stratum->threshold = threshold;
        stratum->to_point = random() & (threshold - 1);
        stratum->slack = threshold - stratum->to_point;
    }
    if (size >= stratum->threshold || mass >= stratum->threshold)
        return 1;
    /* An event can reach into the next stratum, and so cover its point too. */
    for (int points = 0; points < 2 && stratum->to_point < mass; points++) {
        count += stratum->threshold / mass;
        stratum->threshold = threshold > mass ? threshold : mass;
        __u64 point = random() & (stratum->threshold - 1);
        stratum->to_point += stratum->slack + point;
        stratum->slack = stratum->threshold - point;
    }
    stratum->to_point -= mass;
    return count;
}

/* Counts an event that was taken. Skipped ones write nothing, since other threads read this. */
FG_THINNING_INLINE __u64 fg_thinning_count(struct fg_thinning *thinning, __u64 count)
{
    if (count) {
        thinning->kept++;
        thinning->represented += count;
    }
    return count;
}

/* Returns how many events this one stands for, or 0 to skip it. `now` is in nanoseconds. The fast
 * path may go first, but this must be called now and then, or it cannot see that events have become
 * rare. */
FG_THINNING_INLINE __u64 fg_thinning_take(struct fg_thinning *thinning, struct fg_stratum *stratum,
                                          __u64 size, __u64 now, __u64 (*random)(void))
{
    fg_thinning_adapt(thinning, size, now);
    return fg_thinning_count(thinning, fg_stratum_take(stratum, thinning->threshold, size, random));
}

#endif
