/* profile_sink.h: the sink that aggregates a pipeline's events, and gives snapshots of the profile.
 */
#ifndef FG_AGGREGATE_PROFILE_SINK_H
#define FG_AGGREGATE_PROFILE_SINK_H

#include "collapse/options.h"
#include "process/sink.h"

/* The options are copied. Where they leave a choice open, the recording's defaults apply. */
struct fg_sink *fg_profile_sink_new(const struct fg_read_options *options);
void fg_profile_sink_free(struct fg_sink *sink);

#endif
