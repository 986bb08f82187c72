/* description.h: one-line descriptions of a profile and of a comparison's method. */
#ifndef FG_SUMMARY_DESCRIPTION_H
#define FG_SUMMARY_DESCRIPTION_H

#include "base/buffer.h"
#include "diff/gate.h"
#include "render/summary/amount.h"

/* The label of the options that chose a part of the profile, or of its frames. */
#define FG_FILTERS_FACT "filters"

/* Whether the profile has both samples on a CPU and waits. */
bool fg_is_wall_clock(const struct fg_origin *origin);

/* What the profile is, in a line: its event, total, duration, facts and inputs. */
void fg_describe_totals(const struct fg_amount_format *format, struct fg_buffer *text);

/* The same, and then its command, which can be of any length. */
void fg_describe_profile(const struct fg_subject *subject, struct fg_buffer *text);

/* The part of that line without which the total would be misread: the filters, the peak, which
 * events were sampled, and when. Each fact begins with a separator. */
void fg_describe_facts(const struct fg_profile *profile, struct fg_buffer *text);

/* The clock by which to label times. Its epoch is 0 if they are to count from the start. */
struct fg_time_of_day fg_axis_clock(const struct fg_subject *subject);

/* How a comparison was scaled, and what its changes were tested against. */
void fg_describe_scale(const struct fg_change *change, struct fg_buffer *text);
void fg_describe_test(const struct fg_change *change, struct fg_buffer *text);

/* How far the total moved before scaling, and what to do if that is the real change. */
void fg_describe_total(const struct fg_change *change, struct fg_buffer *text);

/* How far the whole moved after scaling. Adds nothing unless that is significant. */
void fg_describe_whole(const struct fg_change *change, const struct fg_profile *comparison,
                       struct fg_buffer *text);

/* What tripped a gate whose limit is `percent`, and on which call path. */
void fg_describe_regression(const struct fg_change *change, const struct fg_profile *comparison,
                            struct fg_regression regression, double percent,
                            struct fg_buffer *text);

/* Of a comparison whose runs were timed: both means, the change and its confidence interval. */
void fg_describe_timing(const struct fg_change *change, const struct fg_profile *comparison,
                        enum fg_time_kind clock, struct fg_buffer *text);

/* "Wall time" or "CPU time". */
const char *fg_timing_title(enum fg_time_kind clock);

/* Only the subject of a regression: a function's name, or such as "the whole profile". */
void fg_describe_culprit(const struct fg_change *change, struct fg_regression regression,
                         struct fg_buffer *text);

#endif
