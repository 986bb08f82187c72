/* perf_data.c: the reader of perf.data: a file, what perf writes to a pipe, or a directory. */
#include "base/queue.h"
#include "collapse/format/reader.h"
#include "collapse/perf/features.h"
#include "collapse/perf/header.h"
#include "collapse/perf/order.h"

#include <inttypes.h>
#include <unistd.h>

/* Where perf marks no rounds, records this far apart in the file are taken to be in order. */
enum {
    UNMARKED_ROUND_SIZE = 32 << 20,
    MARKED_ROUND_SIZE_LIMIT = 1 << 30,
    TRACING_DATA_SIZE_LIMIT = 256 << 20,
    EVENT_UPDATE_NAME = 2
};

struct part {
    struct fg_perf_stream stream;
    uint64_t time; /* of its last record */
    bool has_ended;
};

struct reading {
    struct fg_consumer consumer;
    struct fg_queue queue; /* to the consumer */
    struct fg_order order;
    uint64_t damaged;
    FG_VECTOR(struct part) parts; /* the file; then those of perf record --threads */
    bool is_unfinished, has_rounds, is_backward;
    char *kallsyms;
    struct fg_error *error;
};

static void consume(void *context, struct fg_text records)
{
    struct fg_consumer *consumer = context;
    for (struct fg_perf_record record;
         fg_perf_record_take(&records, consumer->events.swapped, &record);)
        fg_consumer_take(consumer, record.bytes);
}

static void deliver(void *queue, struct fg_text record)
{
    fg_queue_add(queue, record);
}

static bool take_tracing_data(struct reading *reading, struct fg_perf_stream *stream, uint32_t size)
{
    struct fg_text bytes;
    if (size > TRACING_DATA_SIZE_LIMIT)
        stream->fault = "damaged";
    else if (fg_perf_stream_take(stream, size, &bytes, reading->error))
        fg_tracepoints_load(&reading->consumer.tracepoints, bytes);
    return true;
}

/* Takes a record that perf wrote, and not the kernel. */
static bool take_own_record(struct reading *reading, struct fg_perf_stream *stream,
                            const struct fg_perf_record *record)
{
    struct fg_consumer *consumer = &reading->consumer;
    struct fg_cursor body = record->body;
    fg_queue_wait(&reading->queue);
    if (record->type == FG_RECORD_ATTR)
        return fg_perf_header_take_event(consumer, body, reading->error);
    if (record->type == FG_RECORD_TRACING_DATA)
        return take_tracing_data(reading, stream, fg_cursor_u32(&body));
    uint64_t first = fg_cursor_u64(&body);
    if (record->type == FG_RECORD_FEATURE)
        return first == FG_FEATURE_FGRAPH ||
               fg_feature_take(consumer, first, fg_text_between(body.at, body.end), reading->error);
    struct fg_perf_event *event;
    if (record->type == FG_RECORD_EVENT_UPDATE && first == EVENT_UPDATE_NAME &&
        (event = fg_perf_events_find(&consumer->events, fg_cursor_u64(&body))))
        fg_perf_event_rename(event, fg_cursor_string(&body));
    if (record->type == FG_RECORD_BUILD_ID)
        fg_feature_take_build_id(consumer, record);
    if (record->type == FG_RECORD_AUXTRACE) {
        consumer->mishaps.has_hardware_trace = true;
        fg_perf_stream_skip(stream, first, reading->error);
    }
    return true;
}

static void end_round(struct reading *reading)
{
    if (reading->parts.count > 1 || reading->is_backward)
        return;
    reading->has_rounds = true;
    fg_order_end_round(&reading->order);
}

static void take_kernel_record(struct reading *reading, struct part *part,
                               struct fg_perf_record *record)
{
    if (!fg_perf_record_identify(record, &reading->consumer.events)) {
        reading->damaged++;
        return;
    }
    const struct perf_event_attr *attr = &record->event->attr;
    reading->is_backward |= attr->write_backward;
    part->time = attr->sample_id_all && record->time != UINT64_MAX ? record->time : 0;
    memcpy(fg_order_add(&reading->order, part->time, record->bytes.length), record->bytes.data,
           record->bytes.length);
    if (fg_order_round_size(&reading->order) > (reading->has_rounds || reading->is_backward
                                                    ? MARKED_ROUND_SIZE_LIMIT
                                                    : UNMARKED_ROUND_SIZE))
        fg_order_end_round(&reading->order);
}

static struct part *earliest_part(const struct reading *reading)
{
    struct part *earliest = NULL;
    for (struct part *part = reading->parts.items;
         part < reading->parts.items + reading->parts.count; part++) {
        if (!part->has_ended && (!earliest || part->time < earliest->time))
            earliest = part;
    }
    return earliest;
}

static bool read_records(struct reading *reading)
{
    for (struct part *part; (part = earliest_part(reading));) {
        struct fg_perf_record record;
        part->has_ended = !fg_perf_stream_next(&part->stream, &record, reading->error);
        if (part->stream.failed)
            return false;
        if (part->has_ended)
            continue;
        if (record.type < FG_RECORD_ATTR)
            take_kernel_record(reading, part, &record);
        else if (record.type == FG_RECORD_FINISHED_ROUND)
            end_round(reading);
        else if (!take_own_record(reading, &part->stream, &record))
            return false;
    }
    fg_order_flush(&reading->order);
    fg_queue_wait(&reading->queue);
    reading->consumer.mishaps.damaged += reading->damaged;
    return true;
}

static bool open_directory(struct reading *reading, const char *directory)
{
    if (!directory)
        return !reading->consumer.is_split ||
               fg_fail(reading->error,
                       "its samples are in the files beside it; give fgraph their directory");
    reading->kallsyms = fg_format("%s/kcore_dir/kallsyms", directory);
    struct fg_kernel *kernel = &reading->consumer.dsos.kernel;
    if (!kernel->given && access(reading->kallsyms, R_OK) == 0)
        kernel->given = reading->kallsyms;
    for (unsigned number = 0;; number++) {
        char *path = fg_format("%s/data.%u", directory, number);
        bool exists = access(path, F_OK) == 0;
        struct fg_stream *source = exists ? fg_stream_open(path, NULL, reading->error) : NULL;
        free(path);
        if (exists && !source)
            fg_error_locate(reading->error, "data.%u", number);
        if (!source)
            return !exists;
        fg_vector_push(&reading->parts, (struct part){{source, reading->consumer.events.swapped,
                                                       .is_piped = true, .end = UINT64_MAX}});
    }
}

/* Returns a sentence on how the recording ended early, for the caller to free, or NULL. */
static char *describe_fault(const struct reading *reading)
{
    for (size_t i = 0; i < reading->parts.count; i++) {
        const struct fg_perf_stream *stream = &reading->parts.items[i].stream;
        if (stream->fault)
            return fg_format(
                "it is %s at byte %" PRIu64 ", and only the samples before that were read; "
                "copy it again, or stop the recorder with Ctrl-C and not by killing it",
                stream->fault, stream->position);
    }
    return reading->is_unfinished
               ? fg_format("it is cut short after its samples, so it lacks its build ids and the "
                           "names of its events; "
                           "copy it again, or stop the recorder with Ctrl-C and not by killing it")
               : NULL;
}

static bool finish(struct reading *reading)
{
    char *fault = describe_fault(reading);
    if (fault)
        fg_profile_note(reading->consumer.profile, FG_WARNING, "%s", fault);
    bool is_sound = fg_consumer_finish(&reading->consumer, reading->error);
    if (fault && !reading->consumer.samples && !is_sound)
        fg_error_set(reading->error, "no samples: %s", fault);
    free(fault);
    return is_sound;
}

static bool read_perf_data(struct fg_input *input, struct fg_profile *profile,
                           struct fg_error *error)
{
    struct reading *reading = FG_NEW(struct reading, 1);
    fg_queue_init(&reading->queue, input->options->jobs, consume, &reading->consumer);
    reading->order = (struct fg_order){deliver, &reading->queue};
    reading->error = error;
    fg_vector_push(&reading->parts, (struct part){{input->stream}});
    bool is_ready = fg_consumer_init(&reading->consumer, profile, input->options, error);
    reading->consumer.dsos.recorded_at = fg_stream_modified(input->stream);
    bool done = is_ready &&
                fg_perf_header_read(&reading->consumer, &reading->parts.items[0].stream,
                                    &reading->is_unfinished, error) &&
                open_directory(reading, input->directory) && read_records(reading) &&
                finish(reading);
    fg_queue_free(&reading->queue);
    for (size_t i = 0; i < reading->parts.count; i++) {
        fg_perf_stream_free(&reading->parts.items[i].stream);
        fg_stream_close(i ? reading->parts.items[i].stream.source : NULL);
    }
    fg_order_free(&reading->order);
    fg_consumer_free(&reading->consumer);
    free(reading->parts.items);
    free(reading->kallsyms);
    free(reading);
    return done;
}

static bool probe_perf_data(struct fg_text head)
{
    return fg_text_starts(head, "PERFILE2") || fg_text_starts(head, "2ELIFREP");
}

const struct fg_reader fg_perf_data_reader = {
    .name = "perf",
    .probe = probe_perf_data,
    .read = read_perf_data,
    .has_samples = true,
};
