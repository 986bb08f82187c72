/* description.h: what a recording says of itself, beside its records. */
#ifndef FG_DESCRIPTION_H
#define FG_DESCRIPTION_H

#include "record/data_file.h"
#include "record/plan.h"

/* Says what is being recorded, and where. */
void fg_name_origin(const struct fg_record_options *options, struct fg_origin *origin);

/* The consumer must have finished. Of its profile's notes, the first `own_notes` are the
 * recorder's, which a reader could not work out again. */
void fg_describe_recording(struct fg_data_file *file, const struct fg_plan *plan,
                           const struct fg_consumer *consumer, size_t own_notes);

#endif
