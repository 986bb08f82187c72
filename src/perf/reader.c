#include "perf/reader.h"

#include "base/queue.h"
#include "perf/decoder.h"
#include "perf/header.h"
#include "perf/journal.h"
#include "perf/order.h"

#include <inttypes.h>
#include <unistd.h>

#define CUT_SHORT_ADVICE "copy it again, or stop the recorder with Ctrl-C and not by killing it"

enum {
    /* Where perf marks no rounds, records this far apart in the file are taken to be in order. */
    UNMARKED_ROUND_SIZE = 32 << 20,
    MAX_ROUND_SIZE = 1 << 30,
    MAX_TRACING_DATA_SIZE = 256 << 20,
    RECORDS_PER_POLL = 4096,
    EVENT_UPDATE_NAME = 2,
};

/* The file itself, or one of the data.N files that perf record --threads writes beside it. */
struct part {
    struct fg_perf_stream stream;
    uint64_t time; /* of its last record */
    bool has_ended;
};

struct reader {
    struct fg_source source;
    const char *directory;
    char *kallsyms; /* the path of the directory's copy */
    FG_VECTOR(struct part) parts;
    struct fg_perf_file file;
    struct fg_journal journal;

    /* Records go through the order and then the queue to the decoder. */
    struct fg_order order;
    struct fg_queue queue;
    struct fg_perf_decoder decoder;

    bool is_unfinished, has_rounds, is_backward, has_hardware_trace;
    uint64_t damaged;
    bool has_failed;
    struct fg_error error;
};

/* The batch is in the cache of the CPU that filled it, so it is prefetched some records ahead. */
static void decode_batch(void *context, struct fg_text records)
{
    enum { PREFETCH_DISTANCE = 2048, CACHE_LINE = 64 };
    struct fg_perf_decoder *decoder = context;
    const struct fg_text batch = records;
    size_t prefetched = 0;
    for (struct fg_perf_record record;
         fg_perf_record_take(&records, decoder->file->evlist.swapped, &record);) {
        size_t wanted = FG_MIN(batch.length - records.length + PREFETCH_DISTANCE, batch.length);
        for (; prefetched < wanted; prefetched += CACHE_LINE)
            __builtin_prefetch(batch.data + prefetched);
        fg_perf_decoder_take(decoder, record.bytes);
    }
}

static void enqueue(void *queue, struct fg_text record)
{
    fg_queue_add(queue, record);
}

static void take_tracing_data(struct reader *reader, struct fg_perf_stream *stream, uint32_t size)
{
    struct fg_text bytes;
    if (size > MAX_TRACING_DATA_SIZE)
        stream->defect = "damaged";
    else if (fg_perf_stream_take(stream, size, &bytes, &reader->error))
        fg_tracepoints_load(&reader->file.tracepoints, bytes);
}

static void take_event_update(struct fg_evlist *evlist, struct fg_cursor body)
{
    uint64_t kind = fg_cursor_u64(&body);
    struct fg_evsel *evsel = fg_evlist_find(evlist, fg_cursor_u64(&body));
    if (evsel && kind == EVENT_UPDATE_NAME)
        fg_evsel_rename(evsel, fg_cursor_string(&body));
}

/* Takes a record that perf itself wrote. These change what the decoder uses, so it must be idle. */
static bool take_perf_record(struct reader *reader, struct fg_perf_stream *stream,
                             const struct fg_perf_record *record)
{
    struct fg_cursor body = record->body;
    fg_queue_wait(&reader->queue);
    switch (record->type) {
    case FG_RECORD_ATTR:
        return fg_perf_header_take_attr(&reader->file, body, &reader->error);
    case FG_RECORD_FEATURE: {
        uint64_t feature = fg_cursor_u64(&body);
        return feature == FG_FEATURE_FGRAPH ||
               fg_feature_take(&reader->file, feature, fg_text_between(body.at, body.end),
                               &reader->error);
    }
    case FG_RECORD_EVENT_TYPE:
        return fg_journal_take(&reader->journal, &reader->file, body, &reader->error);
    case FG_RECORD_TRACING_DATA:
        take_tracing_data(reader, stream, fg_cursor_u32(&body));
        return true;
    case FG_RECORD_EVENT_UPDATE:
        take_event_update(&reader->file.evlist, body);
        return true;
    case FG_RECORD_BUILD_ID:
        fg_feature_take_build_id(&reader->file, record);
        return true;
    case FG_RECORD_AUXTRACE:
        reader->has_hardware_trace = true;
        fg_perf_stream_skip(stream, fg_cursor_u64(&body), &reader->error);
        return true;
    default:
        return true;
    }
}

/* Rounds mean nothing across several files, or in one that was written backwards. */
static void end_round(struct reader *reader)
{
    if (reader->parts.count > 1 || reader->is_backward)
        return;
    reader->has_rounds = true;
    fg_order_end_round(&reader->order);
}

static void take_kernel_record(struct reader *reader, struct part *part,
                               struct fg_perf_record *record)
{
    if (!fg_perf_record_identify(record, &reader->file.evlist)) {
        reader->damaged++;
        return;
    }
    const struct perf_event_attr *attr = &record->evsel->attr;
    reader->is_backward |= attr->write_backward;
    part->time = attr->sample_id_all && record->time != UINT64_MAX ? record->time : 0;
    fg_order_add(&reader->order, part->time, record->bytes);
    if (fg_order_round_size(&reader->order) >
        (reader->has_rounds || reader->is_backward ? MAX_ROUND_SIZE : UNMARKED_ROUND_SIZE))
        fg_order_end_round(&reader->order);
}

/* A header that gives the size of the records was written last, after the features. */
static bool needs_journal(const struct reader *reader)
{
    return reader->is_unfinished && reader->parts.items[0].stream.end == UINT64_MAX;
}

static bool read_record(struct reader *reader, struct part *part)
{
    struct fg_perf_record record;
    part->has_ended =
        reader->journal.has_ended || !fg_perf_stream_next(&part->stream, &record, &reader->error);
    if (part->has_ended)
        return !part->stream.failed;
    if (record.type < FG_RECORD_ATTR)
        take_kernel_record(reader, part, &record);
    else if (record.type == FG_RECORD_FINISHED_ROUND)
        end_round(reader);
    else if (record.type != FG_RECORD_EVENT_TYPE || needs_journal(reader))
        return take_perf_record(reader, &part->stream, &record);
    return true;
}

static struct part *earliest_part(const struct reader *reader)
{
    struct part *earliest = NULL;
    for (size_t i = 0; i < reader->parts.count; i++) {
        struct part *part = &reader->parts.items[i];
        if (!part->has_ended && (!earliest || part->time < earliest->time))
            earliest = part;
    }
    return earliest;
}

static bool poll_reader(struct fg_source *source)
{
    struct reader *reader = (struct reader *)source;
    for (int i = 0; i < RECORDS_PER_POLL; i++) {
        struct part *part = earliest_part(reader);
        if (!part || (reader->has_failed = !read_record(reader, part)))
            return false;
    }
    return true;
}

static bool open_directory(struct reader *reader, struct fg_error *error)
{
    reader->kallsyms = fg_format("%s/kcore_dir/kallsyms", reader->directory);
    struct fg_kernel *kernel = &reader->file.pipeline->dsos.kernel;
    if (!kernel->given && access(reader->kallsyms, R_OK) == 0)
        kernel->given = reader->kallsyms;
    for (unsigned number = 0;; number++) {
        char *path = fg_format("%s/data.%u", reader->directory, number);
        bool exists = access(path, F_OK) == 0;
        struct fg_stream *input = exists ? fg_stream_open(path, NULL, error) : NULL;
        free(path);
        if (exists && !input)
            fg_error_locate(error, "data.%u", number);
        if (!input)
            return !exists;
        fg_vector_push(&reader->parts,
                       (struct part){.stream = {.input = input,
                                                .swapped = reader->file.evlist.swapped,
                                                .is_sequential = true,
                                                .end = UINT64_MAX}});
    }
}

static bool open_reader(struct fg_source *source, struct fg_error *error)
{
    struct reader *reader = (struct reader *)source;
    struct fg_perf_stream *stream = &reader->parts.items[0].stream;
    reader->file.pipeline->dsos.recorded_at = fg_stream_modified(stream->input);
    if (!fg_perf_header_read(&reader->file, stream, &reader->is_unfinished, error))
        return false;
    if (reader->directory)
        return open_directory(reader, error);
    return !reader->file.is_split ||
           fg_fail(error, "its samples are in the files beside it; give fgraph their directory");
}

/* Returns a sentence on how the recording ended early, for the caller to free, or NULL. */
static char *describe_early_end(const struct reader *reader)
{
    const char *defect = reader->parts.items[0].stream.defect;
    if (reader->journal.has_entries && (!defect || strcmp(defect, "damaged") != 0))
        return fg_format("it is still being written, or its recorder was killed, so it may lack "
                         "its last second, and has "
                         "inlined calls only where the recorded files are at hand");
    for (size_t i = 0; i < reader->parts.count; i++) {
        const struct fg_perf_stream *stream = &reader->parts.items[i].stream;
        if (stream->defect)
            return fg_format("it is %s at byte %" PRIu64
                             ", and only the samples before that were read; " CUT_SHORT_ADVICE,
                             stream->defect, stream->position);
    }
    return reader->is_unfinished
               ? fg_format("it is cut short after its samples, so it lacks its build ids and the "
                           "names of its events; " CUT_SHORT_ADVICE)
               : NULL;
}

static void note_defects(const struct reader *reader, struct fg_profile *description)
{
    char *early_end = describe_early_end(reader);
    if (early_end)
        fg_profile_note(description, FG_WARNING, "%s", early_end);
    free(early_end);
    uint64_t damaged = reader->damaged + reader->decoder.damaged;
    if (damaged)
        fg_profile_note(description, FG_WARNING, "skipped %s damaged record%s; copy the file again",
                        fg_number_grouped(damaged).text, fg_plural(damaged));
    if (reader->has_hardware_trace)
        fg_profile_note(
            description, FG_WARNING,
            "its hardware trace is not decoded; make samples of it with perf inject --itrace");
}

static bool stop_reader(struct fg_source *source, struct fg_error *error)
{
    struct reader *reader = (struct reader *)source;
    if (reader->has_failed) {
        *error = reader->error;
        return false;
    }
    fg_order_flush(&reader->order);
    fg_queue_wait(&reader->queue);
    fg_perf_decoder_flush(&reader->decoder);
    note_defects(reader, &reader->file.pipeline->recording.description);
    return true;
}

static void explain_no_samples(const struct fg_source *source, struct fg_error *error)
{
    char *early_end = describe_early_end((const struct reader *)source);
    if (early_end)
        fg_error_set(error, "no samples: %s", early_end);
    free(early_end);
}

static void free_reader(struct fg_source *source)
{
    struct reader *reader = (struct reader *)source;
    fg_queue_free(&reader->queue);
    for (size_t i = 0; i < reader->parts.count; i++) {
        fg_perf_stream_free(&reader->parts.items[i].stream);
        if (i > 0)
            fg_stream_close(reader->parts.items[i].stream.input);
    }
    fg_buffer_free(&reader->journal.pieces);
    fg_order_free(&reader->order);
    fg_perf_decoder_free(&reader->decoder);
    fg_perf_file_free(&reader->file);
    free(reader->parts.items);
    free(reader->kallsyms);
    free(reader);
}

struct fg_source *fg_perf_reader_new(struct fg_pipeline *pipeline, struct fg_stream *stream,
                                     const char *directory, unsigned jobs)
{
    static const struct fg_source_ops ops = {.open = open_reader,
                                             .poll = poll_reader,
                                             .stop = stop_reader,
                                             .explain_no_samples = explain_no_samples,
                                             .free = free_reader};
    struct reader *reader = FG_NEW(struct reader, 1);
    *reader = (struct reader){.source = {&ops},
                              .directory = directory,
                              .file = {.pipeline = pipeline},
                              .order = {.deliver = enqueue, .context = &reader->queue},
                              .decoder = {.file = &reader->file}};
    fg_queue_init(&reader->queue, jobs, decode_batch, &reader->decoder);
    fg_vector_push(&reader->parts, (struct part){.stream = {.input = stream}});
    return &reader->source;
}
