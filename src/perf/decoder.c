#include "perf/decoder.h"

#include "perf/callchain.h"
#include "perf/convert.h"
#include "process/event_name.h"

enum { MAX_DEFERRED = 4096 };

/* A sample that waits for the user part of its call chain. */
struct fg_deferred_sample {
    struct fg_text bytes; /* owned */
    int32_t tid;
    uint64_t cookie;
};

static void begin_once(struct fg_perf_file *file)
{
    if (file->pipeline->has_begun)
        return;
    for (size_t i = 0; i < file->evlist.count; i++)
        fg_tracepoints_describe(&file->tracepoints, file->evlist.items[i]);
    fg_evlist_announce(&file->evlist, file->pipeline);
    fg_pipeline_begin(file->pipeline);
}

/* perf record --off-cpu puts the real ids, period and call chain in a sample's payload. Which half
 * of the first word is the pid differs between its versions. */
static void unwrap_wait(const struct fg_processes *processes, struct fg_perf_record *sample)
{
    struct fg_cursor payload = sample->raw;
    uint64_t ids = fg_cursor_u64(&payload), period = fg_cursor_u64(&payload);
    struct fg_cursor chain = fg_cursor_array(&payload, fg_cursor_u64(&payload), 8);
    if (payload.overrun)
        return;
    const struct fg_process *process = fg_processes_find(processes, (int32_t)ids);
    bool pid_is_low = process && process->space.root;
    sample->pid = (int32_t)(pid_is_low ? ids : ids >> 32);
    sample->tid = (int32_t)(pid_is_low ? ids >> 32 : ids);
    sample->period = period;
    sample->chain = chain;
    sample->fields = (sample->fields | PERF_SAMPLE_CALLCHAIN) & ~(uint64_t)PERF_SAMPLE_IP;
}

static bool decode(struct fg_perf_decoder *decoder, struct fg_text bytes,
                   struct fg_perf_record *record)
{
    struct fg_perf_file *file = decoder->file;
    fg_perf_record_open(record, bytes, file->evlist.swapped);
    if (!fg_perf_record_decode(record, &file->evlist)) {
        decoder->damaged++;
        return false;
    }
    if (record->type == PERF_RECORD_SAMPLE && fg_cursor_left(&record->raw)) {
        fg_tracepoints_describe(&file->tracepoints, record->evsel);
        if (fg_event_is_wait(fg_text_of(record->evsel->name)))
            unwrap_wait(&file->pipeline->processes, record);
    }
    return true;
}

/* Unwinds the sample, unless that was done already or no sink wants its stack. */
static void deliver_sample(struct fg_perf_decoder *decoder, const struct fg_perf_record *record,
                           struct fg_event *sample, const struct fg_cursor *user_part)
{
    struct fg_pipeline *pipeline = decoder->file->pipeline;
    if (!sample->stack.frames && fg_pipeline_wants_stack(pipeline, sample)) {
        fg_callchain_resolve(pipeline, record, sample, &decoder->frames);
        if (user_part)
            fg_callchain_complete(pipeline, *user_part, sample, &decoder->frames);
    }
    fg_pipeline_deliver(pipeline, sample);
}

/* With :S a record carries a group's counters, and is a sample of each that has grown. `user_part`
 * completes a deferred chain, or is NULL. */
static void emit_sample(struct fg_perf_decoder *decoder, const struct fg_perf_record *record,
                        const struct fg_cursor *user_part)
{
    const struct perf_event_attr *attr = &record->evsel->attr;
    struct fg_event sample;
    fg_perf_record_to_event(record, &sample);
    fg_pipeline_prepare(decoder->file->pipeline, &sample);
    struct fg_cursor counts = record->counts;
    if (!fg_cursor_left(&counts) || !(attr->read_format & PERF_FORMAT_ID)) {
        deliver_sample(decoder, record, &sample, user_part);
        return;
    }
    for (uint64_t id, value; fg_perf_record_next_count(record, &counts, &id, &value);) {
        const struct fg_evsel *member = fg_evlist_find(&decoder->file->evlist, id);
        union fg_value *last = fg_map_at(
            &decoder->counters, fg_hash_pair(id, attr->inherit ? (uint32_t)record->tid : 0));
        sample.weight = value > last->number ? value - last->number : 0;
        last->number = value;
        if (member && sample.weight) {
            fg_event_set_evsel(&sample, member);
            deliver_sample(decoder, record, &sample, user_part);
        }
    }
}

/* Emits the samples of the thread whose deferred chain this is. With NULL it emits all of them, as
 * they are. */
static void release_deferred(struct fg_perf_decoder *decoder, const struct fg_perf_record *chain)
{
    struct fg_cursor body = chain ? chain->body : fg_cursor_over(FG_TEXT(""), false);
    uint64_t cookie = fg_cursor_u64(&body);
    struct fg_cursor user_part = fg_cursor_array(&body, fg_cursor_u64(&body), 8);
    size_t kept = 0;
    for (size_t i = 0; i < decoder->deferred.count; i++) {
        struct fg_deferred_sample deferred = decoder->deferred.items[i];
        struct fg_perf_record sample;
        if (chain && deferred.tid != chain->tid) {
            decoder->deferred.items[kept++] = deferred;
            continue;
        }
        if (decode(decoder, deferred.bytes, &sample))
            emit_sample(decoder, &sample, chain && deferred.cookie == cookie ? &user_part : NULL);
        free((char *)deferred.bytes.data);
    }
    decoder->deferred.count = kept;
}

static void defer(struct fg_perf_decoder *decoder, const struct fg_perf_record *sample,
                  uint64_t cookie)
{
    if (decoder->deferred.count == MAX_DEFERRED)
        release_deferred(decoder, NULL);
    /* Later samples may be emitted first, and must not be taken for the start. */
    struct fg_recording *recording = &decoder->file->pipeline->recording;
    if (!recording->start_time)
        recording->start_time = sample->time;
    fg_vector_push(&decoder->deferred,
                   (struct fg_deferred_sample){
                       .bytes = {fg_text_copy(sample->bytes), sample->bytes.length},
                       .tid = sample->tid,
                       .cookie = cookie,
                   });
}

void fg_perf_decoder_take(struct fg_perf_decoder *decoder, struct fg_text bytes)
{
    begin_once(decoder->file);
    struct fg_perf_record record;
    struct fg_event event;
    uint64_t cookie;
    if (!decode(decoder, bytes, &record))
        return;
    if (record.type == PERF_RECORD_SAMPLE && fg_callchain_is_deferred(&record, &cookie))
        defer(decoder, &record, cookie);
    else if (record.type == PERF_RECORD_SAMPLE)
        emit_sample(decoder, &record, NULL);
    else if (record.type == FG_RECORD_CALLCHAIN_DEFERRED)
        release_deferred(decoder, &record);
    else if (fg_perf_record_to_event(&record, &event))
        fg_pipeline_emit(decoder->file->pipeline, &event);
}

void fg_perf_decoder_flush(struct fg_perf_decoder *decoder)
{
    begin_once(decoder->file);
    release_deferred(decoder, NULL);
}

void fg_perf_decoder_free(struct fg_perf_decoder *decoder)
{
    for (size_t i = 0; i < decoder->deferred.count; i++)
        free((char *)decoder->deferred.items[i].bytes.data);
    free(decoder->deferred.items);
    free(decoder->frames.items);
    fg_map_free(&decoder->counters);
}
