/* count.h: the count that ends a line of folded text. */
#ifndef FG_TEXT_COUNT_H
#define FG_TEXT_COUNT_H

#include "base/text.h"

enum { FG_FRACTION_DIGITS = 18 };

struct fg_count {
    uint64_t whole;
    uint64_t fraction; /* in units of 10^-FG_FRACTION_DIGITS */
};

enum fg_count_status {
    FG_COUNT_VALID,
    FG_COUNT_NONE, /* the word is not a number */
    FG_COUNT_TOO_LARGE,
    FG_COUNT_NEGATIVE,
    FG_COUNT_AMBIGUOUS, /* 1,234 is one number in England and another in Germany */
};

/* Reads 12, 1.5 or, as awk prints large numbers, 1.5e+06. */
enum fg_count_status fg_count_parse(struct fg_text word, struct fg_count *count);

#endif
