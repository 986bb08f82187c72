/* amount.h: weights in words, in their real unit. */
#ifndef FG_SUMMARY_AMOUNT_H
#define FG_SUMMARY_AMOUNT_H

#include "base/buffer.h"
#include "render/writer.h"

struct fg_meter {
    const struct fg_profile *profile;
    double factor;
    const char *name; /* of what is counted, or NULL for time and bytes, which name themselves */
    uint64_t period;  /* the weight of a sample, if only the weights show it, or else 0 */
};

struct fg_meter fg_meter_of(const struct fg_subject *subject);

/* "1.25 s" or "1,250"; and with the name, "1,250 cycles". */
void fg_meter_add_number(const struct fg_meter *meter, struct fg_buffer *text, uint64_t weight);
void fg_meter_add_amount(const struct fg_meter *meter, struct fg_buffer *text, uint64_t weight);

/* The amount with its samples, where they tell more: "1.25 s, 1,250 samples". */
void fg_meter_add_measure(const struct fg_meter *meter, struct fg_buffer *text, uint64_t weight,
                          uint64_t samples);

#endif
