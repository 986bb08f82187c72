/* unit.h: cmocka, with the headers that it needs first, and what several tests share. */
#ifndef FG_UNIT_H
#define FG_UNIT_H

#include "base/buffer.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

/* cmocka 2 deprecates the one name that both versions have. */
#ifdef assert_int_in_range
#undef assert_in_range
#define assert_in_range assert_int_in_range
#endif

#define TEST(name) static void name(void **state __attribute__((unused)))

#define assert_text_is(text, wanted)                                                               \
    do {                                                                                           \
        char *copy = fg_text_copy(text);                                                           \
        assert_string_equal(copy, wanted);                                                         \
        free(copy);                                                                                \
    } while (0)

/* `tolerance` is a share of the wanted value. */
#define assert_near(value, wanted, tolerance)                                                      \
    do {                                                                                           \
        double found = (value);                                                                    \
        if (!(fabs(found - (wanted)) <= fabs((double)(wanted)) * (tolerance)))                     \
            fail_msg("%s is %.10g, and not %.10g", #value, found, (double)(wanted));               \
    } while (0)

/* The same numbers on every run and every machine. */
static inline uint64_t next_random(uint64_t *seed, uint64_t limit)
{
    *seed = *seed * 6364136223846793005 + 1442695040888963407;
    return (*seed >> 33) % limit;
}

#endif
