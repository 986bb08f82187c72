#include "record/bpf/reports.h"

#include "perf/callchain.h"
#include "perf/convert.h"
#include "process/event_name.h"
#include "record/blocks.h"
#include "record/bpf/stacks.h"
#include "record/perf_events/synthesize.h"

struct beginning {
    uint64_t start;
    struct fg_raw_frames frames;
    unsigned defects;
};

struct fg_wait_report fg_report_of(const struct fg_perf_record *sample)
{
    struct fg_wait_report report = {0};
    size_t size = fg_cursor_left(&sample->raw);
    if (size >= sizeof report.report)
        memcpy(&report, sample->raw.at,
               size >= sizeof report ? sizeof report : sizeof report.report);
    return report;
}

static void deliver(const struct fg_reports *reports, struct fg_event *event, const char *name,
                    uint64_t count, uint64_t weight)
{
    event->name = fg_text_of(name);
    event->count = count;
    event->weight = weight;
    fg_pipeline_deliver(reports->intake->pipeline, event);
}

static void set_span(struct fg_event *event, uint64_t start, uint64_t length)
{
    event->fields |= FG_HAS_SPAN;
    event->span = (struct fg_span){event->time - FG_MIN(start, event->time), length};
}

/* The weight is the number of switches, as for perf's event of that name. */
static void deliver_wait(struct fg_reports *reports, const struct fg_report *report,
                         struct fg_event *event)
{
    if (report->count) {
        fg_thinning_stats_add(&reports->waits, report->length, report->count);
        uint64_t start = report->flags & FG_REPORT_EARLY
                             ? reports->intake->pipeline->recording.start_time
                             : report->start;
        set_span(event, start, report->start + report->length - start);
        event->prev_state =
            report->flags & FG_REPORT_PREEMPTED ? FG_STATE_PREEMPTED : FG_STATE_BLOCKED;
        deliver(reports, event, FG_SWITCH_EVENT, report->count, report->count);
    }
    if (report->runnable.count) {
        fg_thinning_stats_add(&reports->waits, report->runnable.length, report->runnable.count);
        set_span(event, report->start + report->length, report->runnable.length);
        event->prev_state = FG_STATE_WOKEN;
        deliver(reports, event, FG_SWITCH_EVENT, report->runnable.count, 0);
    }
}

static void deliver_block(struct fg_reports *reports, const struct fg_report *report,
                          struct fg_event *event)
{
    if (report->kind == FG_REPORT_FREE) {
        fg_event_set_free(event, report->address, report->length);
    } else {
        fg_event_set_block(event, reports->tracks_frees, report->address, report->length,
                           report->count);
        fg_thinning_stats_add(&reports->blocks, report->length, report->count);
    }
    fg_pipeline_deliver(reports->intake->pipeline, event);
}

void fg_reports_deliver(struct fg_reports *reports, const struct fg_report *report,
                        struct fg_event *event)
{
    event->fields |= FG_HAS_NAME | FG_HAS_WEIGHT | FG_HAS_CHAIN;
    event->payload = (struct fg_payload){0};
    event->traits |= (report->flags & FG_REPORT_IN_CALL ? FG_IS_NESTED : 0) |
                     (report->flags & FG_REPORT_MAPPING ? FG_IS_MAPPING : 0) |
                     (report->kind == FG_REPORT_DISK ? FG_IS_DISK : 0);
    switch (report->kind) {
    case FG_REPORT_RUN:
        deliver(reports, event, FG_CLOCK_EVENT, 1, report->length);
        break;
    case FG_REPORT_WAIT:
        deliver_wait(reports, report, event);
        break;
    case FG_REPORT_WAKEUP:
        event->peer_tid = report->tid;
        deliver(reports, event, FG_WAKEUP_EVENT, 1, 1);
        break;
    case FG_REPORT_ALLOC:
    case FG_REPORT_FREE:
        deliver_block(reports, report, event);
        break;
    default:
        fg_thinning_stats_add(&reports->calls, report->length, report->count);
        reports->short_calls += report->length < FG_SHORT_CALL ? report->count : 0;
        set_span(event, report->start, report->length);
        deliver(reports, event, FG_LATENCY, report->count,
                (report->length - FG_MIN(report->nested, report->length)) * report->count);
    }
}

static void free_beginning(struct beginning *beginning)
{
    if (beginning)
        free(beginning->frames.items);
    free(beginning);
}

static void keep_beginning(struct fg_reports *reports, const struct fg_report *report,
                           unsigned defects)
{
    union fg_value *slot = fg_map_at(&reports->beginnings, report->key);
    free_beginning(slot->pointer);
    struct beginning *beginning = slot->pointer = FG_NEW(struct beginning, 1);
    *beginning = (struct beginning){report->start, reports->frames, defects};
    reports->frames = (struct fg_raw_frames){0};
}

static void take_ending(struct fg_reports *reports, const struct fg_report *report,
                        struct fg_event *event)
{
    const union fg_value *slot = fg_map_find(&reports->beginnings, report->key);
    const struct beginning *beginning = slot ? slot->pointer : NULL;
    event->pid = report->pid;
    event->tid = report->tid;
    fg_pipeline_prepare(reports->intake->pipeline, event);
    if (beginning && (beginning->start == report->start || report->flags & FG_REPORT_BORROWS))
        event->stack = fg_raw_stack_of(&beginning->frames, beginning->defects);
    fg_reports_deliver(reports, report, event);
}

void fg_reports_forget_thread(struct fg_reports *reports, int32_t tid)
{
    free_beginning(fg_map_remove(&reports->beginnings, (uint32_t)tid).pointer);
    fg_long_waits_forget_thread(&reports->long_waits, tid);
}

/* No record tells of a foreign process's mappings, so they are read whenever it is a new one. */
static void meet_waker(struct fg_reports *reports, const struct fg_event *waker, uint64_t program)
{
    struct fg_pipeline *pipeline = reports->intake->pipeline;
    union fg_value *known = fg_map_at(&reports->wakers, (uint32_t)waker->pid);
    if (known->number && known->number != program)
        fg_pipeline_emit(pipeline,
                         &(struct fg_event){.kind = FG_EVENT_EXEC,
                                            .fields = waker->fields & ~(unsigned)FG_HAS_NAME,
                                            .comm = FG_TEXT("unknown"),
                                            .pid = waker->pid,
                                            .tid = waker->pid,
                                            .time = waker->time});
    bool is_new = known->number != program;
    known->number = program;
    union fg_value *thread = fg_map_at(&reports->wakers, (uint32_t)waker->tid);
    is_new |= thread->number != program;
    thread->number = program;
    if (is_new)
        fg_synthesize_process(pipeline, waker->pid);
    enum { MAX_WAKERS = 1 << 16 };
    if (reports->wakers.entries.count > MAX_WAKERS)
        fg_map_free(&reports->wakers);
}

static void resolve_waker(struct fg_reports *reports, const struct fg_perf_record *record,
                          const struct fg_wait_report *report, struct fg_event *event)
{
    struct fg_pipeline *pipeline = reports->intake->pipeline;
    fg_pipeline_prepare(pipeline, event);
    fg_callchain_resolve(pipeline, record, event, &reports->unwound);
    fg_shape_stack(&reports->frames, pipeline, event, report);
}

/* An interrupt is drawn as no thread's. The kernel's frames alone tell it, and give all that can be
 * known of a waker that is outside the pid namespace or has exited since. */
static void take_foreign_wakeup(struct fg_reports *reports, const struct fg_perf_record *record,
                                const struct fg_wait_report *report, struct fg_event *event)
{
    struct fg_pipeline *pipeline = reports->intake->pipeline;
    struct fg_raw_frames *frames = &reports->frames;
    struct fg_perf_record without_copy = *record;
    without_copy.register_abi = 0;
    event->pid = event->tid = 0;
    resolve_waker(reports, &without_copy, report, event);
    if (fg_cut_at_interrupt(frames, &pipeline->dsos.kernel)) {
        event->traits = FG_IS_INTERRUPT;
    } else if (record->tid > 0) {
        event->pid = record->pid;
        event->tid = record->tid;
        meet_waker(reports, event, report->report.key);
        resolve_waker(reports, record, report, event);
    }
    while (frames->count && !fg_vector_last(frames).dso &&
           fg_vector_last(frames).kind == FG_RAW_USER)
        frames->count--;
    event->stack = (struct fg_raw_stack){.frames = frames->items, .count = frames->count};
    fg_reports_deliver(reports, &report->report, event);
}

bool fg_reports_take_remote(struct fg_reports *reports, const struct fg_perf_record *sample)
{
    struct fg_wait_report report = fg_report_of(sample);
    struct fg_event event;
    if (!(report.report.flags & (FG_REPORT_REMOTE | FG_REPORT_FOREIGN)) ||
        !fg_perf_record_to_event(sample, &event))
        return false;
    if (report.report.flags & FG_REPORT_FOREIGN)
        take_foreign_wakeup(reports, sample, &report, &event);
    else
        take_ending(reports, &report.report, &event);
    return true;
}

/* The stack of a long wait may be known already, but for the kernel's frames. */
static void unwind(struct fg_reports *reports, const struct fg_perf_record *record,
                   const struct fg_report *report, struct fg_event *sample)
{
    const struct fg_raw_frames *known =
        fg_long_waits_find(&reports->long_waits, sample->tid, report);
    if (!known) {
        fg_intake_unwind(reports->intake, record, sample);
        return;
    }
    struct fg_raw_frames *frames = &reports->unwound;
    struct fg_perf_record without_copy = *record;
    without_copy.register_abi = 0;
    fg_callchain_resolve(reports->intake->pipeline, &without_copy, sample, frames);
    while (frames->count && fg_vector_last(frames).kind != FG_RAW_KERNEL)
        frames->count--;
    for (size_t i = 0; i < known->count; i++)
        fg_vector_push(frames, known->items[i]);
    sample->stack = fg_raw_stack_of(frames, 0);
}

void fg_reports_take(struct fg_reports *reports, const struct fg_perf_record *record,
                     struct fg_event *sample)
{
    struct fg_pipeline *pipeline = reports->intake->pipeline;
    const struct fg_wait_report report = fg_report_of(record);
    enum fg_report_kind kind = report.report.kind;
    if (kind == FG_REPORT_FREE) {
        fg_reports_deliver(reports, &report.report, sample);
        return;
    }
    unwind(reports, record, &report.report, sample);
    fg_shape_stack(&reports->frames, pipeline, sample, &report);
    unsigned defects = sample->stack.defects;
    if (kind == FG_REPORT_BEGINNING) {
        keep_beginning(reports, &report.report, defects);
        return;
    }
    if (kind == FG_REPORT_WAKEUP && fg_cut_at_interrupt(&reports->frames, &pipeline->dsos.kernel)) {
        sample->traits = FG_IS_INTERRUPT;
        defects = 0;
    }
    sample->stack = (struct fg_raw_stack){reports->frames.items, reports->frames.count, defects};
    fg_reports_deliver(reports, &report.report, sample);
}

void fg_reports_free(struct fg_reports *reports)
{
    for (size_t i = 0; i < reports->beginnings.entries.count; i++)
        free_beginning(reports->beginnings.entries.items[i].value.pointer);
    fg_map_free(&reports->beginnings);
    fg_map_free(&reports->wakers);
    fg_long_waits_free(&reports->long_waits);
    free(reports->frames.items);
    free(reports->unwound.items);
}
