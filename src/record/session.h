/* session.h: one recording of running programs.
 *
 * The session connects a source to a pipeline, and that to one part at a time: the caller's
 * aggregator, and a .data writer if one is wanted. It can give a snapshot of the part at any
 * moment. */
#ifndef FG_RECORD_SESSION_H
#define FG_RECORD_SESSION_H

#include "record/part.h"

/* All that it points to must outlive the session. */
struct fg_session_config {
    const struct fg_record_options *options;
    const struct fg_symbol_options *symbols;
    struct fg_recording_defaults
        defaults;             /* without an event; the measure decides what is recorded */
    const char *weight_field; /* that the event must have, or NULL */
    struct fg_child *child;   /* held; it may still run afterwards */
    struct fg_sink *trigger;  /* which is shown every event; or NULL */
    struct fg_kernel *kernel; /* keeps the kernel's symbols from session to session; or NULL */
    unsigned jobs;            /* the threads that may unwind */
};

struct fg_session;

/* Opens the events. Nothing is recorded yet, and the command has not run. */
struct fg_session *fg_session_open(const struct fg_session_config *config, struct fg_error *error);

/* Sends the events to a new part. The first may begin before the session starts, and only a
 * continuous recording has more. With --last the part begins that far back, and otherwise where the
 * one before it ended, so the session must not be polled in between. */
bool fg_session_begin_part(struct fg_session *session, struct fg_part_config config,
                           struct fg_error *error);

/* With --last: how far back a part would begin now. */
uint64_t fg_session_held(struct fg_session *session);

/* Returns the current part, or NULL. */
const struct fg_part *fg_session_part(const struct fg_session *session);

/* Starts recording, and lets the command run. */
bool fg_session_start(struct fg_session *session, struct fg_error *error);

/* Waits for at most 50 ms, and passes on the events that have come. Returns false when the
 * recording should end: the command or the processes have exited, the time is up, a signal has
 * come, the file cannot be written, or memory is running out. */
bool fg_session_poll(struct fg_session *session);

/* Fills an empty profile with the part so far. It may have notes even if this fails. */
bool fg_session_snapshot(struct fg_session *session, struct fg_profile *profile,
                         struct fg_error *error);

/* Ends the part now, as fg_part_finish does. The recording goes on. */
bool fg_session_end_part(struct fg_session *session, struct fg_profile *profile,
                         struct fg_error *error);

/* Stops recording, asks the command to stop, and ends the last part. */
bool fg_session_finish(struct fg_session *session, struct fg_profile *profile,
                       struct fg_error *error);

/* Whether it ended early, because memory was running out. */
bool fg_session_ran_out_of_memory(const struct fg_session *session);

/* For when an allocation has failed on the session's thread: completes any .data without its
 * symbols, and returns whether that is worth keeping. Nothing else may be done with the session. */
bool fg_session_salvage(struct fg_session *session);

void fg_session_free(struct fg_session *session);

#endif
