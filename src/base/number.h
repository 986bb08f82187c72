/* number.h: numbers as people read them, the same in every locale. */
#ifndef FG_NUMBER_H
#define FG_NUMBER_H

#include "base/text.h"

#include <time.h>

/* Returned by value, for use within one expression: printf("%s", fg_number_grouped(n).text). */
struct fg_number {
    char text[48];
};

/* 1,234,567 */
struct fg_number fg_number_grouped(uint64_t value);
/* value / 10^decimals, exactly and without trailing zeros: 1234.5 */
struct fg_number fg_number_fixed(uint64_t value, unsigned decimals);
/* 850 ns, 12.3 ms, 2.50 s */
struct fg_number fg_number_duration(double nanoseconds);
/* 512 B, 12.3 MiB */
struct fg_number fg_number_bytes(double bytes);
/* 0.4%, 37%. It says 0% or 100% only when that is exact. */
struct fg_number fg_number_share(uint64_t part, uint64_t whole);

/* The nanoseconds in "us", "ms" or another unit of time, or 0 if the word is none. */
double fg_time_unit(struct fg_text word);

#define FG_SECOND UINT64_C(1000000000)

static inline uint64_t fg_nanoseconds(struct timespec time)
{
    return (uint64_t)time.tv_sec * FG_SECOND + (uint64_t)time.tv_nsec;
}

static inline uint64_t fg_clock(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return fg_nanoseconds(now);
}

/* The time on the clock that stamps recorded events. */
static inline uint64_t fg_now(void)
{
    return fg_clock(CLOCK_MONOTONIC);
}

/* The English plural suffix for `count`. */
static inline const char *fg_plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}

/* `exponent` is at most 19. */
uint64_t fg_power_of_ten(unsigned exponent);

/* The greatest common divisor; gcd(0, n) is n. */
uint64_t fg_common_divisor(uint64_t a, uint64_t b);

#endif
