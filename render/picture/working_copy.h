/* working_copy.h: a copy-on-write profile, for the few changes that drawing needs. */
#ifndef FG_PICTURE_WORKING_COPY_H
#define FG_PICTURE_WORKING_COPY_H

#include "render/notes.h"

/* `profile` shares its tables with the original, which must outlive it. Notes and facts may be
 * added to it and its scalars set. Anything else must be unshared before it is changed. */
struct fg_working_copy {
    struct fg_profile profile;
    const struct fg_profile *original;
};

void fg_working_copy_init(struct fg_working_copy *copy, const struct fg_profile *original);

/* Frees what is not shared, and moves the notes that were added to `added`. */
void fg_working_copy_finish(struct fg_working_copy *copy, struct fg_notes *added);

/* Sorts the calls too. It copies the timeline only if it is out of order. */
void fg_working_copy_sort_timeline(struct fg_working_copy *copy);

/* Keeps the timed samples that `keep` accepts, and recomputes the weights from them. */
void fg_working_copy_filter_timeline(struct fg_working_copy *copy,
                                     bool (*keep)(const struct fg_profile *, struct fg_timed_sample,
                                                  const void *context),
                                     const void *context);

/* The same for calls, as fg_profile_keep_calls does it. */
void fg_working_copy_filter_calls(struct fg_working_copy *copy,
                                  bool (*keep)(struct fg_call, bool is_sampled,
                                               const void *context),
                                  const void *context);

#endif
