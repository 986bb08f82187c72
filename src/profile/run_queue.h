/* run_queue.h: telling waits from the delays that follow their wake-ups.
 *
 * With wakers, a wait is recorded in two parts: blocked, and then runnable. It is still one wait.
 * render/viewer/model/run-queue.js has the same rules. */
#ifndef FG_RUN_QUEUE_H
#define FG_RUN_QUEUE_H

#include "profile/profile.h"

/* Returns, for the caller to free, whether each stack is the runnable part of a wait. Returns NULL
 * if none is, or if the profile has no blocked waits, since those parts then stand for the waits.
 */
bool *fg_run_queue_find(const struct fg_profile *profile);

/* The total of a column of samples, in which a wait counts once. */
uint64_t fg_run_queue_count_once(const struct fg_profile *profile, enum fg_column_id column);

#endif
