#include "base/number.h"

#include "base/memory.h"

#include <inttypes.h>
#include <stdio.h>

uint64_t fg_power_of_ten(unsigned exponent)
{
    uint64_t power = 1;
    while (exponent--)
        power *= 10;
    return power;
}

struct fg_number fg_number_grouped(uint64_t value)
{
    char digits[24];
    int count = snprintf(digits, sizeof digits, "%" PRIu64, value);
    struct fg_number number = {0};
    char *out = number.text;
    for (int i = 0; i < count; i++) {
        if (i && (count - i) % 3 == 0)
            *out++ = ',';
        *out++ = digits[i];
    }
    return number;
}

struct fg_number fg_number_fixed(uint64_t value, unsigned decimals)
{
    for (; decimals && value % 10 == 0; decimals--)
        value /= 10;
    struct fg_number number;
    uint64_t one = fg_power_of_ten(decimals);
    if (decimals)
        snprintf(number.text, sizeof number.text, "%" PRIu64 ".%0*" PRIu64, value / one,
                 (int)FG_MIN(decimals, 19), value % one);
    else
        snprintf(number.text, sizeof number.text, "%" PRIu64, value);
    return number;
}

static struct fg_number in_best_unit(double value, double step, const char *const *units)
{
    const char *const *unit = units;
    for (; value >= step && unit[1]; unit++)
        value /= step;
    int decimals = unit == units || value >= 99.95 ? 0 : value >= 9.995 ? 1 : 2;
    struct fg_number number;
    snprintf(number.text, sizeof number.text, "%.*f %s", decimals, value, *unit);
    return number;
}

struct fg_number fg_number_duration(double nanoseconds)
{
    return in_best_unit(nanoseconds, 1000, (const char *[]){"ns", "µs", "ms", "s", NULL});
}

struct fg_number fg_number_bytes(double bytes)
{
    return in_best_unit(bytes, 1024, (const char *[]){"B", "KiB", "MiB", "GiB", "TiB", NULL});
}

struct fg_number fg_number_share(uint64_t part, uint64_t whole)
{
    double percent = whole ? 100.0 * (double)part / (double)whole : 0;
    if (part && percent < 0.05)
        return (struct fg_number){"<0.1%"};
    if (part < whole && percent >= 99.5)
        return (struct fg_number){">99%"};
    struct fg_number number;
    snprintf(number.text, sizeof number.text, "%.*f%%", part && percent < 9.95, percent);
    return number;
}

double fg_time_unit(struct fg_text word)
{
    static const struct {
        const char *names;
        double nanoseconds;
    } units[] = {
        {"ns nsec nsecs nanos nanoseconds", 1},
        {"us µs usec usecs micros microseconds", 1e3},
        {"ms msec msecs millis milliseconds", 1e6},
        {"s sec secs seconds", 1e9},
        {"m min minutes", 60e9},
        {"h hours", 3600e9},
    };
    for (size_t i = 0; i < FG_COUNT(units); i++) {
        for (struct fg_text names = fg_text_of(units[i].names); names.length;) {
            if (fg_text_equal(fg_text_take_word(&names), word))
                return units[i].nanoseconds;
        }
    }
    return 0;
}

uint64_t fg_common_divisor(uint64_t a, uint64_t b)
{
    while (b) {
        uint64_t remainder = a % b;
        a = b;
        b = remainder;
    }
    return a;
}
