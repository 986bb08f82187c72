/* recorder.h: from running programs to a profile, and to a perf.data if that is wanted. */
#ifndef FG_RECORDER_H
#define FG_RECORDER_H

#include "collapse/options.h"
#include "profile/profile.h"
#include "record/child.h"

#include <stdio.h>

struct fg_recording {
    const struct fg_record_options *options;
    const struct fg_read_options *reading;
    struct fg_child *child; /* held; it may still run afterwards */
    FILE *data;             /* where to save the recording, or NULL */
    void (*on_start)(const struct fg_record_options *options);
};

/* Records until the command or the processes end, the time is up, or there is a signal. The profile
 * must be empty, and may have notes even if this fails. */
bool fg_record(const struct fg_recording *recording, struct fg_profile *profile,
               struct fg_error *error);

#endif
