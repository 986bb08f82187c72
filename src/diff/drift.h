/* drift.h: learning how much functions vary from run to run, beyond the noise of sampling. */
#ifndef FG_DIFF_DRIFT_H
#define FG_DIFF_DRIFT_H

#include "diff/evidence.h"

/* Two real runs differ by more than most of their functions show, so the deviation of a function's
 * ratio is taken to be at least this. */
#define FG_DEFAULT_DEVIATION 0.05

/* Returns the `drift` of a model that is otherwise complete. */
double fg_drift_estimate(const struct fg_noise *noise, struct fg_evidence *evidence,
                         size_t function_count);

/* Returns the `burst` of a model that has its drift, and so many events in all runs. */
double fg_drift_burst(const struct fg_noise *noise, double events);

/* With one run a side: the share by which 19 of 20 functions differ at most from drift alone. */
double fg_drift_margin(const struct fg_noise *noise);

#endif
