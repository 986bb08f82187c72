/* outlet.h: the records of a recording as it is kept, with call chains and without stack memory.
 *
 * The same bytes go to the consumer and to the file, so that a saved recording draws as it would
 * have at once. They must come in time order. */
#ifndef FG_OUTLET_H
#define FG_OUTLET_H

#include "collapse/perf/consumer.h"
#include "record/data_file.h"

struct fg_outlet {
    struct fg_consumer *consumer;
    struct fg_data_file *file; /* or NULL */
    struct fg_buffer record;
};

/* Returns the kept event of that name, which is made from the recorded one if it is new. */
const struct fg_perf_event *fg_outlet_event(struct fg_outlet *outlet, const char *name,
                                            const struct perf_event_attr *recorded);

/* Sends a sample of a kept event. Of `sample` it uses misc, the ids, time, ip, address, period and
 * raw. */
void fg_outlet_sample(struct fg_outlet *outlet, const struct fg_perf_event *event,
                      const struct fg_perf_record *sample, const struct fg_addresses *chain);

/* Begins a record that is no sample, and returns the buffer to put its body in. */
struct fg_buffer *fg_outlet_begin(struct fg_outlet *outlet, uint32_t type, uint16_t misc);

/* Sends it, with the ids and the time of `stamp`. With a time of 0 it tells how things were before.
 */
void fg_outlet_end(struct fg_outlet *outlet, const struct fg_perf_record *stamp);

#endif
