/* value.c: reading the values that a walk reports. */
#include "base/memory.h"
#include "base/number.h"
#include "collapse/format/json/walk.h"
#include "collapse/format/text/count.h"

enum { EXCERPT_LENGTH = 40 };

bool fg_json_to_whole(struct fg_text value, uint64_t *number, struct fg_error *error)
{
    return fg_text_to_decimal(value, number) || fg_json_refuse(value, "a whole number", error);
}

bool fg_json_to_time(struct fg_text value, unsigned decimals, int64_t *time, struct fg_error *error)
{
    struct fg_text digits = value;
    bool is_negative = fg_text_drop_prefix(&digits, "-");
    uint64_t unit = fg_power_of_ten(decimals), step = fg_power_of_ten(FG_FRACTION_DIGITS) / unit;
    struct fg_count count;
    if (fg_count_parse(digits, &count) != FG_COUNT_VALID || count.whole >= FG_JSON_MAX_TIME / unit)
        return fg_json_refuse(value, "a time", error);
    int64_t size = (int64_t)(count.whole * unit + (count.fraction + step / 2) / step);
    *time = is_negative ? -size : size;
    return true;
}

bool fg_json_refuse(struct fg_text value, const char *expected, struct fg_error *error)
{
    value.length = FG_MIN(value.length, EXCERPT_LENGTH);
    return fg_fail(error, "it has \"%.*s\" where %s belongs; save the profile again",
                   FG_PRINTED(value), expected);
}
