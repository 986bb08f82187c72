/* trigger.h: the sink that watches for the spike or the stall that a flight recorder waits for. */
#ifndef FG_RECORD_TRIGGER_H
#define FG_RECORD_TRIGGER_H

#include "process/sink.h"
#include "record/options.h"

enum { FG_CPU_BUCKETS = 10 };

struct fg_trigger {
    struct fg_sink sink;
    const struct fg_trigger_options *options;
    const struct fg_recording *recording;
    struct fg_symbolizer *symbolizer;
    size_t cpus; /* of which the share is */

    uint64_t cpu_times[FG_CPU_BUCKETS], bucket; /* over the last second */
    bool is_cpu_high;
    struct fg_map waits; /* by tid, where switches time them: one that is open */

    /* The first to fire since fg_trigger_reset: */
    char *reason; /* or NULL */
    uint64_t time;
};

void fg_trigger_init(struct fg_trigger *trigger, const struct fg_record_options *options);
void fg_trigger_reset(struct fg_trigger *trigger);
void fg_trigger_free(struct fg_trigger *trigger);

#endif
