/* recorder_state.h: what the recorder's own files share. */
#ifndef FG_RECORDER_STATE_H
#define FG_RECORDER_STATE_H

#include "record/recorder.h"
#include "record/relay.h"
#include "record/totals.h"

struct fg_recorder {
    const struct fg_recording *recording;
    const struct fg_record_options *options;
    struct fg_plan plan;
    struct fg_targets targets;
    struct fg_rings *rings;
    struct fg_totals totals;
    struct fg_relay relay;
    struct fg_outlet outlet;
    struct fg_consumer consumer;
    bool goes_first;      /* it could raise its priority */
    bool left_children;   /* the command has exited, but not all that it started */
    uint64_t unseen_time; /* that the command ran for, out of sight of its events */
};

/* Notes in the profile what the recording lacks, and why. */
void fg_recorder_note_gaps(const struct fg_recorder *recorder);

/* Says why there are no samples, and returns false. */
bool fg_recorder_explain_emptiness(const struct fg_recorder *recorder, struct fg_error *error);

#endif
