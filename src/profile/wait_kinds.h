/* wait_kinds.h: what a thread waited for, going by the names of system functions. */
#ifndef FG_WAIT_KINDS_H
#define FG_WAIT_KINDS_H

#include "base/text.h"

/* Where a stack has frames of several kinds, the later kind holds: a lock that is taken within a
 * write to a file is part of that write. */
enum fg_wait_kind {
    FG_NO_WAIT,
    FG_WAIT_FOR_OTHER,
    FG_WAIT_FOR_LOCK,
    FG_WAIT_FOR_SLEEP,
    FG_WAIT_FOR_SIGNAL,
    FG_WAIT_FOR_CHILD,
    FG_WAIT_FOR_TERMINAL,
    FG_WAIT_FOR_PIPE,
    FG_WAIT_FOR_NETWORK,
    FG_WAIT_FOR_POLL,
    FG_WAIT_FOR_DISK,
    FG_WAIT_FOR_PAGE,
    FG_WAIT_FOR_RUN_QUEUE,
    FG_WAIT_FOR_PREEMPTION,
    FG_WAIT_KIND_COUNT
};

/* Takes the name of a state, or of a function of the kernel or a system library. */
enum fg_wait_kind fg_wait_kind_of(struct fg_text name);

const char *fg_wait_kind_name(enum fg_wait_kind kind);

#endif
