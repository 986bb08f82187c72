/* reports.h: from the tracer's reports to events. */
#ifndef FG_BPF_REPORTS_H
#define FG_BPF_REPORTS_H

#include "record/bpf/long_waits.h"
#include "record/perf_events/intake.h"
#include "record/thinning_stats.h"

enum { FG_SHORT_CALL = 100 * 1000 };

/* A zeroed one needs only its first two fields. */
struct fg_reports {
    struct fg_intake *intake;
    bool tracks_frees;

    struct fg_raw_frames frames, unwound;
    uint64_t short_calls;
    struct fg_map beginnings; /* by key: the latest stack */
    struct fg_map wakers;     /* by tid: the program that a foreign waker ran when it was read */
    struct fg_long_waits long_waits;
    struct fg_thinning_stats waits, calls, blocks;
};

/* What is missing from a short payload is zero. */
struct fg_wait_report fg_report_of(const struct fg_perf_record *sample);

/* Takes a report that is not about the thread that was running, and then returns true. That thread
 * must not become known, since it may be anyone's. */
bool fg_reports_take_remote(struct fg_reports *reports, const struct fg_perf_record *sample);

/* Takes any other, as a prepared event. */
void fg_reports_take(struct fg_reports *reports, const struct fg_perf_record *record,
                     struct fg_event *sample);

/* Delivers what a report stands for. The event is prepared, and has its thread, time and stack. */
void fg_reports_deliver(struct fg_reports *reports, const struct fg_report *report,
                        struct fg_event *event);

void fg_reports_forget_thread(struct fg_reports *reports, int32_t tid);
void fg_reports_free(struct fg_reports *reports);

#endif
