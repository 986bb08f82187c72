/* comparison.h: what the commands diff and compare share: analyzing, writing and gating. */
#ifndef FG_CLI_COMPARISON_H
#define FG_CLI_COMPARISON_H

#include "cli/destination.h"

/* A failure is a usage error. */
bool fg_comparison_check_options(const struct fg_settings *settings, struct fg_error *error);

/* The filter for each run as it is read. The scale and the noise are found from all stacks, so the
 * rest of the filter waits for fg_comparison_analyze. */
struct fg_filter fg_comparison_early_filter(const struct fg_settings *settings);

/* Leaves the comparison filtered, and with the names that both sides share. */
void fg_comparison_analyze(struct fg_change *change, struct fg_profile *comparison,
                           const struct fg_settings *settings);

/* Analyzes and writes the comparison, checks any gate, and returns the exit status. */
int fg_comparison_report(struct fg_destination *destination, const struct fg_settings *settings,
                         struct fg_profile *comparison);

#endif
