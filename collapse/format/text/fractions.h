/* fractions.h: summing fractional weights exactly, in any order.
 *
 * Whole parts go straight to the profile. The fractions wait here, with all their digits, until
 * the total is known and shows how many decimals fit beside it in 64 bits. */
#ifndef FG_TEXT_FRACTIONS_H
#define FG_TEXT_FRACTIONS_H

#include "collapse/format/text/count.h"
#include "profile/profile.h"

/* A zeroed set is empty. */
struct fg_fractions {
    FG_VECTOR(uint64_t) columns[FG_COLUMN_COUNT]; /* each item is less than one */
    unsigned decimals;                            /* the maximum over all counts */
};

void fg_fractions_add(struct fg_fractions *fractions, struct fg_profile *profile,
                      enum fg_column_id column, fg_stack_id stack, struct fg_count count);

/* Adds another thread's set. `stacks` maps its stack ids to those of `profile`. */
void fg_fractions_join(struct fg_fractions *fractions, struct fg_profile *profile,
                       const struct fg_fractions *other, const fg_stack_id *stacks);

/* Gives the profile its decimals, and adds the fractions to it. The timeline's weights must be
 * whole parts, and their times the fractions; the times become 0. */
void fg_fractions_finish(struct fg_fractions *fractions, struct fg_profile *profile);

void fg_fractions_free(struct fg_fractions *fractions);

#endif
