#include "collapse/format/text/count.h"

#include "base/number.h"

static struct fg_text take_digits(struct fg_text *text)
{
    const char *end = text->data;
    while (end < fg_text_end(*text) && fg_is_digit(*end))
        end++;
    struct fg_text digits = fg_text_before(*text, end);
    *text = fg_text_from(*text, end);
    return digits;
}

static bool take_exponent(struct fg_text *text, long *exponent)
{
    *exponent = 0;
    if (!fg_text_drop_prefix(text, "e") && !fg_text_drop_prefix(text, "E"))
        return true;
    bool negative = !fg_text_drop_prefix(text, "+") && fg_text_drop_prefix(text, "-");
    uint64_t size;
    if (!fg_text_to_decimal(take_digits(text), &size) || size > 999)
        return false;
    *exponent = negative ? -(long)size : (long)size;
    return true;
}

/* Adds digits, of which the first is worth 10^place. */
static bool add_digits(struct fg_count *count, struct fg_text digits, long place)
{
    for (size_t i = 0; i < digits.length && place >= -FG_FRACTION_DIGITS; i++, place--) {
        uint64_t digit = (uint64_t)(digits.data[i] - '0');
        if (place < 0)
            count->fraction += digit * fg_power_of_ten((unsigned)(FG_FRACTION_DIGITS + place));
        else if (digit &&
                 (place > 19 ||
                  __builtin_mul_overflow(digit, fg_power_of_ten((unsigned)place), &digit) ||
                  __builtin_add_overflow(count->whole, digit, &count->whole)))
            return false;
    }
    return true;
}

static bool has_separators(struct fg_text word)
{
    while (take_digits(&word).length) {
        if (!word.length)
            return true;
        if (!fg_text_drop_prefix(&word, ",") && !fg_text_drop_prefix(&word, ".") &&
            !fg_text_drop_prefix(&word, "'"))
            break;
    }
    return false;
}

enum fg_count_status fg_count_parse(struct fg_text word, struct fg_count *count)
{
    *count = (struct fg_count){0};
    if (fg_text_to_decimal(word, &count->whole))
        return FG_COUNT_VALID;
    struct fg_text rest = word;
    bool negative = !fg_text_drop_prefix(&rest, "+") && fg_text_drop_prefix(&rest, "-");
    struct fg_text whole = take_digits(&rest), fraction = {0};
    if (fg_text_drop_prefix(&rest, "."))
        fraction = take_digits(&rest);
    long exponent;
    if ((!whole.length && !fraction.length) || !take_exponent(&rest, &exponent) || rest.length)
        return has_separators(word) ? FG_COUNT_AMBIGUOUS : FG_COUNT_NONE;
    if (negative)
        return FG_COUNT_NEGATIVE;
    return add_digits(count, whole, (long)whole.length - 1 + exponent) &&
                   add_digits(count, fraction, exponent - 1)
               ? FG_COUNT_VALID
               : FG_COUNT_TOO_LARGE;
}
