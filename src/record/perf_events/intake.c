#include "record/perf_events/intake.h"

#include "perf/callchain.h"
#include "perf/convert.h"
#include "record/perf_events/errors.h"

/* What one step teaches about the code helps with the next. */
enum { MAX_RECORDS_AHEAD = 16384 };

static void take_record(struct fg_intake *intake, struct fg_text bytes)
{
    struct fg_perf_record record;
    struct fg_event event;
    fg_perf_record_open(&record, bytes, false);
    if (!fg_perf_record_decode(&record, intake->evlist)) {
        intake->damaged++;
        return;
    }
    bool is_sample = record.type == PERF_RECORD_SAMPLE;
    if ((is_sample && !intake->admit(intake->context, &record)) ||
        !fg_perf_record_to_event(&record, &event) ||
        (intake->may_overlap && fg_duplicates_check(&intake->duplicates, &record, &event)))
        return;
    if (is_sample && record.evsel->attr.freq)
        event.weight *= intake->thinning;
    if (event.kind == FG_EVENT_EXIT)
        fg_deep_stacks_forget_thread(&intake->deep_stacks, event.tid);
    fg_pipeline_prepare(intake->pipeline, &event);
    fg_lookahead_see(&intake->lookahead, &event);
    intake->take(intake->context, &record, &event);
}

static void take_ready(struct fg_intake *intake)
{
    for (size_t done = 0; done < intake->ready.count; done += MAX_RECORDS_AHEAD) {
        const struct fg_text *records = intake->ready.items + done;
        size_t count = FG_MIN(intake->ready.count - done, MAX_RECORDS_AHEAD);
        fg_lookahead_run(&intake->lookahead, intake->pipeline, intake->evlist, records, count,
                         intake->jobs);
        for (intake->current = 0; intake->current < count; intake->current++)
            take_record(intake, records[intake->current]);
    }
    intake->ready.count = 0;
    fg_deep_stacks_advance(&intake->deep_stacks);
}

/* A hash picks the samples, since a counter could fall into step with the CPUs. */
static void make_ready(void *context, struct fg_text bytes)
{
    struct fg_intake *intake = context;
    struct fg_perf_record record;
    if (intake->thinning > 1 && fg_perf_record_open(&record, bytes, false) &&
        record.type == PERF_RECORD_SAMPLE && fg_perf_record_identify(&record, intake->evlist) &&
        record.evsel->attr.freq &&
        fg_hash_pair(record.time, (uint32_t)record.cpu) % intake->thinning)
        intake->thinned++;
    else
        fg_vector_push(&intake->ready, bytes);
}

/* A large batch means that records come faster than they are handled. */
static uint64_t thinning_for(const struct fg_batch *batch)
{
    size_t size = 0;
    for (size_t i = 0; i < batch->count; i++)
        size += batch->items[i].length;
    uint64_t eighths = size / (FG_MAX_BACKLOG / 8);
    return FG_MAX(eighths * eighths / 4, 1);
}

/* Files are pinned before any sample is unwound, while their processes are most likely alive. */
static void pin_mapped_file(struct fg_intake *intake, struct fg_perf_record record)
{
    struct fg_event event;
    if (fg_perf_record_decode(&record, intake->evlist) && fg_perf_record_to_event(&record, &event))
        fg_pins_add(intake->pins, &event);
}

static void repair_sample(const struct fg_intake *intake, struct fg_perf_record record)
{
    if (fg_perf_record_decode(&record, intake->evlist))
        intake->repair(intake->context, &record);
}

void fg_intake_add(struct fg_intake *intake, const struct fg_batch *batch)
{
    intake->order.deliver = make_ready;
    intake->order.context = intake;
    intake->thinning = thinning_for(batch);
    for (size_t i = 0; i < batch->count; i++) {
        struct fg_text records = batch->items[i];
        for (struct fg_perf_record record; fg_perf_record_take(&records, false, &record);) {
            if (record.type == PERF_RECORD_MMAP2)
                pin_mapped_file(intake, record);
            else if (record.type == PERF_RECORD_SAMPLE && intake->repair)
                repair_sample(intake, record);
            if (record.type == FG_RECORD_FINISHED_ROUND)
                fg_order_end_round(&intake->order);
            else if (fg_perf_record_identify(&record, intake->evlist))
                fg_order_borrow(&intake->order, record.time, record.bytes);
            else
                intake->damaged++;
        }
    }
    take_ready(intake);
}

void fg_intake_flush(struct fg_intake *intake)
{
    fg_order_flush(&intake->order);
    take_ready(intake);
}

/* Returns the next tid of the table, going down from `*index`, that has been reaped; or 0. */
static int32_t next_reaped(const struct fg_intake *intake, const struct fg_map *threads,
                           size_t *index)
{
    while (*index) {
        uint64_t tid = threads->entries.items[--*index].key;
        if (tid && !fg_map_find(&intake->pipeline->processes.threads, tid))
            return (int32_t)tid;
    }
    return 0;
}

void fg_intake_prune(struct fg_intake *intake)
{
    int32_t tid;
    for (size_t i = intake->duplicates.threads.entries.count;
         (tid = next_reaped(intake, &intake->duplicates.threads, &i));)
        fg_duplicates_forget_thread(&intake->duplicates, tid);
    for (size_t i = intake->deep_stacks.threads.entries.count;
         (tid = next_reaped(intake, &intake->deep_stacks.threads, &i));)
        fg_deep_stacks_forget_thread(&intake->deep_stacks, tid);
}

void fg_intake_unwind(struct fg_intake *intake, const struct fg_perf_record *record,
                      struct fg_event *sample)
{
    if (!fg_lookahead_get(&intake->lookahead, intake->current, sample))
        fg_callchain_resolve(intake->pipeline, record, sample, &intake->frames);
    fg_deep_stacks_take(&intake->deep_stacks, intake->pipeline, record, sample);
    fg_truncation_count(&intake->truncation, intake->pipeline, record, sample);
    intake->not_unwound += (sample->stack.defects & FG_DEFECT_NOT_UNWOUND) != 0;
    intake->unreadable += sample->process->has_unreadable_maps;
}

void fg_intake_report(const struct fg_intake *intake, struct fg_profile *description)
{
    uint64_t samples = intake->pipeline->recording.samples;
    fg_truncation_advise(&intake->truncation, description);
    if (intake->deep_stacks.completed > samples / 100)
        fg_profile_note(description, FG_HINT,
                        "%s of the stacks were deeper than their copy, and their outer frames were "
                        "read from memory between samples",
                        fg_number_share(intake->deep_stacks.completed, samples).text);
    if (intake->thinned)
        fg_profile_note(description, FG_HINT,
                        "samples came too fast at times, so the rate was lowered: %s were skipped, "
                        "and the others weigh more",
                        fg_number_share(intake->thinned, intake->thinned + samples).text);
    if (intake->unreadable)
        fg_profile_note(description, FG_WARNING,
                        "%s of the samples are of processes whose maps cannot be read, and so have "
                        "no names; run fgraph with %sCAP_SYS_PTRACE",
                        fg_number_share(intake->unreadable, samples).text, fg_sudo_or());
    if (intake->not_unwound)
        fg_profile_note(description, FG_WARNING,
                        "%s of the stacks are of 32-bit code, which is followed by frame pointer "
                        "alone; build it with -fno-omit-frame-pointer",
                        fg_number_share(intake->not_unwound, samples).text);
    if (intake->damaged)
        fg_profile_note(description, FG_WARNING, "skipped %s record%s that could not be decoded",
                        fg_number_grouped(intake->damaged).text, fg_plural(intake->damaged));
}

void fg_intake_free(struct fg_intake *intake)
{
    fg_order_free(&intake->order);
    fg_lookahead_free(&intake->lookahead);
    fg_duplicates_free(&intake->duplicates);
    fg_deep_stacks_free(&intake->deep_stacks);
    free(intake->ready.items);
    free(intake->frames.items);
}
