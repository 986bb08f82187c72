/* event_log.h: copies of events, to be delivered again in the same order. */
#ifndef FG_RECORD_EVENT_LOG_H
#define FG_RECORD_EVENT_LOG_H

#include "process/event.h"

/* A zeroed log is empty. It does not keep the DSOs of its frames alive. */
struct fg_event_log {
    struct fg_buffer bytes;
    struct fg_map callers; /* from the hash of a stack without its leaf to where those frames are */
};

/* A zeroed one is at the first event. The caller frees the frames. */
struct fg_log_reader {
    size_t position;
    struct fg_raw_frames frames;
    struct fg_raw_frame leaf; /* of the last event */
    size_t callers;
};

void fg_event_log_add(struct fg_event_log *log, const struct fg_event *event);

/* Returns false after the last. The event has no `process`, and is valid until the log or the
 * reader changes. Its stack has no frames until it is loaded, which is most of the cost. */
bool fg_event_log_next(const struct fg_event_log *log, struct fg_log_reader *reader,
                       struct fg_event *event);

void fg_event_log_load_stack(const struct fg_event_log *log, struct fg_log_reader *reader,
                             struct fg_event *event);

void fg_event_log_free(struct fg_event_log *log);

#endif
