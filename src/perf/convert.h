/* convert.h: between perf's records and events. Call chains are callchain.h's job. */
#ifndef FG_PERF_CONVERT_H
#define FG_PERF_CONVERT_H

#include "perf/record.h"
#include "process/pipeline.h"

/* Makes the event of a decoded record, without its stack. Returns false for a record that is of no
 * use or cut short. */
bool fg_perf_record_to_event(const struct fg_perf_record *record, struct fg_event *event);

/* Gives a sample the name, unit and kind that its evsel stands for. */
void fg_event_set_evsel(struct fg_event *sample, const struct fg_evsel *evsel);

/* Makes the record of an event, as one of `evsel`. Its body or call chain goes to `storage`, which
 * is emptied first. Returns false for an event that perf has no record for. */
bool fg_event_to_perf_record(const struct fg_event *event, struct fg_evsel *evsel,
                             struct fg_perf_record *record, struct fg_buffer *storage);

/* Tells the pipeline what kinds of events the evsels will bring. */
void fg_evlist_announce(const struct fg_evlist *evlist, struct fg_pipeline *pipeline);

#endif
