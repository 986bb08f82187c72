/* amount.h: formatting weights in their unit. */
#ifndef FG_SUMMARY_AMOUNT_H
#define FG_SUMMARY_AMOUNT_H

#include "base/buffer.h"
#include "render/writer.h"

struct fg_amount_format {
    const struct fg_profile *profile;
    double factor;
    const char *name; /* the unit; NULL for time and bytes, which get a suffix such as "ms" */
    uint64_t period;  /* the weight of a sample if it was inferred from the weights, or 0 */
};

struct fg_amount_format fg_amount_format_of(const struct fg_subject *subject);

/* "1.25 s" or "1,250"; and with the name, "1,250 cycles". */
void fg_format_number(const struct fg_amount_format *format, struct fg_buffer *text,
                      uint64_t weight);
void fg_format_amount(const struct fg_amount_format *format, struct fg_buffer *text,
                      uint64_t weight);

/* ", 1,250 samples", unless there are none or the amount is that count itself. */
void fg_format_samples(const struct fg_amount_format *format, struct fg_buffer *text,
                       uint64_t samples);

/* Both: "1.25 s, 1,250 samples". */
void fg_format_amount_and_samples(const struct fg_amount_format *format, struct fg_buffer *text,
                                  uint64_t weight, uint64_t samples);

#endif
