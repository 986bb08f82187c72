#include "perf/lookahead.h"

#include "base/parallel.h"
#include "perf/callchain.h"

enum { RECORDS_PER_TASK = 64, MIN_RECORDS_PER_JOB = 256 };

struct fg_lookahead_result {
    const struct fg_process *process; /* NULL if there is no result */
    size_t first_frame, frame_count;  /* among those of its task */
    unsigned defects;
};

struct work {
    struct fg_lookahead *lookahead;
    const struct fg_pipeline *pipeline;
    const struct fg_evlist *evlist;
    const struct fg_text *records;
};

/* Lookups update caches, so they go through copies of the pipeline and of the process. A runtime's
 * stepper has state of its own. */
static struct fg_lookahead_result
unwind(struct fg_pipeline *view, const struct fg_perf_record *record, struct fg_raw_frames *frames)
{
    const struct fg_process *process = fg_processes_find(&view->processes, record->pid);
    if (!process || process->stepper.step)
        return (struct fg_lookahead_result){0};
    struct fg_process process_view = *process;
    struct fg_event event = {.process = &process_view};
    view->unwinder.has_missed = false;
    fg_callchain_resolve(view, record, &event, frames);
    return (struct fg_lookahead_result){.process = view->unwinder.has_missed ? NULL : process,
                                        .defects = event.stack.defects};
}

static void run_task(void *context, size_t task)
{
    const struct work *work = context;
    struct fg_lookahead *lookahead = work->lookahead;
    struct fg_raw_frames scratch = {0}, kept = lookahead->frames.items[task];
    struct fg_pipeline view = *work->pipeline;
    view.unwinder.is_read_only = true;
    kept.count = 0;
    size_t end = FG_MIN((task + 1) * RECORDS_PER_TASK, lookahead->results.count);
    for (size_t i = task * RECORDS_PER_TASK; i < end; i++) {
        struct fg_lookahead_result *result = &lookahead->results.items[i];
        struct fg_perf_record record;
        fg_perf_record_open(&record, work->records[i], false);
        bool has_copy = record.type == PERF_RECORD_SAMPLE &&
                        fg_perf_record_decode(&record, work->evlist) &&
                        record.fields & PERF_SAMPLE_STACK_USER;
        *result = has_copy ? unwind(&view, &record, &scratch) : (struct fg_lookahead_result){0};
        result->first_frame = kept.count;
        result->frame_count = result->process ? scratch.count : 0;
        for (size_t k = 0; k < result->frame_count; k++)
            fg_vector_push(&kept, scratch.items[k]);
    }
    lookahead->frames.items[task] = kept;
    free(scratch.items);
}

void fg_lookahead_run(struct fg_lookahead *lookahead, const struct fg_pipeline *pipeline,
                      const struct fg_evlist *evlist, const struct fg_text *records, size_t count,
                      unsigned jobs)
{
    lookahead->results.count = 0;
    lookahead->is_kernel_remapped = false;
    fg_map_free(&lookahead->remapped);
    jobs = (unsigned)FG_MIN(jobs, count / MIN_RECORDS_PER_JOB);
    if (jobs < 2)
        return;
    size_t tasks = (count + RECORDS_PER_TASK - 1) / RECORDS_PER_TASK;
    fg_vector_extend(&lookahead->results, count);
    fg_vector_extend(&lookahead->frames, tasks);
    fg_parallel_run(jobs, tasks, run_task, &(struct work){lookahead, pipeline, evlist, records});
}

void fg_lookahead_see(struct fg_lookahead *lookahead, const struct fg_event *event)
{
    if (!lookahead->results.count)
        return;
    if (event->kind == FG_EVENT_KSYMBOL || (event->kind == FG_EVENT_MMAP && event->mmap.in_kernel))
        lookahead->is_kernel_remapped = true;
    else if (event->kind == FG_EVENT_MMAP || event->kind == FG_EVENT_EXEC ||
             fg_event_starts_process(event) || event->ends_process)
        fg_map_at(&lookahead->remapped, (uint32_t)event->pid);
}

bool fg_lookahead_get(const struct fg_lookahead *lookahead, size_t index, struct fg_event *sample)
{
    if (index >= lookahead->results.count || lookahead->is_kernel_remapped)
        return false;
    const struct fg_lookahead_result *result = &lookahead->results.items[index];
    if (result->process != sample->process || !sample->process->running_threads ||
        fg_map_find(&lookahead->remapped, (uint32_t)sample->pid))
        return false;
    const struct fg_raw_frames *frames = &lookahead->frames.items[index / RECORDS_PER_TASK];
    sample->stack = (struct fg_raw_stack){
        .frames = result->frame_count ? frames->items + result->first_frame : NULL,
        .count = result->frame_count,
        .defects = result->defects};
    return true;
}

void fg_lookahead_free(struct fg_lookahead *lookahead)
{
    for (size_t i = 0; i < lookahead->frames.count; i++)
        free(lookahead->frames.items[i].items);
    free(lookahead->frames.items);
    free(lookahead->results.items);
    fg_map_free(&lookahead->remapped);
}
