/* diagnostics.h: telling the user what a JFR file lacks, and what to do about it. */
#ifndef FG_JFR_DIAGNOSTICS_H
#define FG_JFR_DIAGNOSTICS_H

#include "collapse/format/jfr/choice.h"

/* Of the samples that are drawn. */
struct fg_jfr_stats {
    uint64_t without_stack;
    uint64_t unspread;    /* those of a batch that were given the time of its first */
    uint64_t early_bytes; /* that may have been allocated before the recording */
};

/* Warns of what could not be read. Fails if that is all of it. */
bool fg_jfr_check_file(const struct fg_jfr_file *file, struct fg_profile *profile,
                       struct fg_error *error);

void fg_jfr_note_stats(struct fg_profile *profile, const struct fg_jfr_stats *stats);
void fg_jfr_note_losses(struct fg_profile *profile, const struct fg_jfr_settings *settings,
                        const struct fg_jfr_choice *choice);

#endif
