/* origin.h: what a recording says of where it was made. */
#ifndef FG_RECORD_ORIGIN_H
#define FG_RECORD_ORIGIN_H

#include "profile/profile.h"
#include "record/options.h"

/* Sets the command and the host. */
void fg_describe_origin(const struct fg_record_options *options, struct fg_origin *origin);

/* That of the clock that stamps recorded events. The system's clock and zone may change. */
struct fg_time_of_day fg_read_time_of_day(void);

#endif
