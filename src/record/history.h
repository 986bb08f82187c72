/* history.h: the recent past of a recording that has no end, from which any sink can start.
 *
 * It holds the events of the last seconds. Of older ones it keeps what they left behind: the
 * processes, and the waits and calls that threads are in the middle of. */
#ifndef FG_RECORD_HISTORY_H
#define FG_RECORD_HISTORY_H

#include "process/processes.h"
#include "process/sink.h"
#include "record/event_log.h"

enum { FG_MAX_HISTORY_SIZE = 512 << 20 };

struct fg_history {
    struct fg_sink sink;
    uint64_t length;   /* in nanoseconds; with 0 it keeps only what events leave behind */
    uint64_t start;    /* it has every event from this time on */
    bool is_cut_short; /* `start` is later than `length` asks for, for lack of memory */
    const struct fg_recording *recording;
    struct fg_symbolizer *symbolizer;

    FG_VECTOR(struct fg_event_log) chunks;
    size_t chunks_that_fit;
    struct fg_log_reader oldest; /* in the first chunk */

    /* As of `start`: */
    struct fg_processes processes;
    struct fg_event_log kernel; /* its mappings */
    struct fg_map pending;      /* by tid: a log of the events of its open wait or call */
};

/* The history must not move. */
void fg_history_init(struct fg_history *history, uint64_t length, struct fg_dsos *dsos);
void fg_history_free(struct fg_history *history);

/* Lets go of the events that are too old by now, or too many. The DSOs of the others have been
 * sampled since `start`. */
void fg_history_advance(struct fg_history *history, uint64_t now);

/* Gives a sink the names and mappings that the processes had at `start`. */
void fg_history_describe(const struct fg_history *history, struct fg_sink *sink);

/* Gives a sink the events. Those of open waits and calls come first, and are older than `start`. */
void fg_history_replay(const struct fg_history *history, struct fg_sink *sink);

/* Counts the DSOs of open waits and calls as sampled at `start`. */
void fg_history_keep_dsos(const struct fg_history *history);

#endif
