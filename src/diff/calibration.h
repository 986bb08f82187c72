/* calibration.h: finding the scale of a comparison, and the period and the length of each run. */
#ifndef FG_DIFF_CALIBRATION_H
#define FG_DIFF_CALIBRATION_H

#include "diff/change.h"

/* Takes a change that has its options and functions. Fills in its scale and its test, and the noise
 * model except for the drift and the whole. */
void fg_change_calibrate(struct fg_change *change, const struct fg_profile *comparison);

#endif
