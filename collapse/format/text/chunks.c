#include "collapse/format/text/chunks.h"

#include "base/buffer.h"
#include "base/number.h"
#include "base/parallel.h"
#include "profile/merge.h"

#include <pthread.h>

enum { CHUNK_SIZE = 256 * 1024, TAIL_SIZE = 16 * 1024 };

#define NO_CHUNK SIZE_MAX

/* Per-chunk counts, for restoring the input order of line numbers and of the timeline. */
struct chunk_result {
    unsigned worker;
    size_t lines, samples;
};

/* A line number within a chunk. Line 0 means that the line is unknown. */
struct position {
    size_t chunk, line;
};

/* Of a file, only the tail of a chunk is read in turn, to find where the next one starts. */
struct chunk {
    struct fg_buffer bytes;
    struct fg_stream_span unread;
    size_t unread_at; /* in the bytes */
};

struct worker {
    void *parser;
    struct fg_profile *profile;
    struct chunk chunk;
    fg_stack_id *merged_stacks;
    size_t merged_samples;
};

struct reading {
    const struct fg_chunk_format *format;
    struct worker *workers;
    unsigned worker_count;

    pthread_mutex_t input_lock;
    struct fg_stream *stream;
    struct fg_buffer leftover; /* what followed the last cut */
    size_t chunks_taken;
    bool at_end;

    pthread_mutex_t result_lock;
    FG_VECTOR(struct chunk_result) results;
    struct fg_skipped skipped;
    struct position skipped_at, failed_at;
    struct fg_error error;
};

static size_t find_cut(const struct reading *reading, struct fg_text text)
{
    const char *newline = fg_text_last(text, '\n');
    text.length = newline ? (size_t)(newline + 1 - text.data) : 0;
    const struct fg_chunk_format *format = reading->format;
    return format->cut ? format->cut(reading->workers[0].parser, text) : text.length;
}

static bool read_more(struct reading *reading, struct fg_buffer *bytes, size_t wanted,
                      struct fg_error *error)
{
    size_t count;
    fg_vector_reserve(bytes, bytes->count + wanted);
    if (!fg_stream_read(reading->stream, bytes->items + bytes->count, wanted, &count, error))
        return false;
    bytes->count += count;
    reading->at_end = count < wanted;
    return true;
}

static bool read_the_rest(const struct reading *reading, struct chunk *chunk,
                          struct fg_error *error)
{
    struct fg_stream_span unread = chunk->unread;
    chunk->unread.size = 0;
    return !unread.size || fg_stream_read_span(reading->stream, unread,
                                               chunk->bytes.items + chunk->unread_at, error);
}

/* Sets `*cut` if the chunk can be cut in its tail, and otherwise leaves nothing unread. */
static bool read_tail(struct reading *reading, struct chunk *chunk, size_t *cut,
                      struct fg_error *error)
{
    struct fg_buffer *bytes = &chunk->bytes;
    chunk->unread = fg_stream_defer(reading->stream, CHUNK_SIZE - TAIL_SIZE);
    if (!chunk->unread.size)
        return true;
    chunk->unread_at = bytes->count;
    size_t start = bytes->count + chunk->unread.size;
    fg_vector_reserve(bytes, start);
    bytes->count = start;
    if (!read_more(reading, bytes, TAIL_SIZE, error))
        return false;
    /* A cut is judged by the lines before it, so the text starts with a whole one that has words.
     */
    struct fg_lines lines = fg_lines_of(fg_text_from(fg_buffer_text(bytes), bytes->items + start));
    for (struct fg_text line; fg_lines_next(&lines, &line) && !fg_lines_peek(&lines).length;)
        ;
    size_t length = reading->at_end ? 0 : find_cut(reading, lines.rest);
    *cut = length ? (size_t)(lines.rest.data - bytes->items) + length : 0;
    return length || read_the_rest(reading, chunk, error);
}

static bool read_chunk(struct reading *reading, struct chunk *chunk, struct fg_error *error)
{
    struct fg_buffer *bytes = &chunk->bytes;
    bytes->count = 0;
    fg_buffer_add(bytes, fg_buffer_text(&reading->leftover));
    size_t cut = 0;
    if (reading->worker_count > 1 && bytes->count < CHUNK_SIZE &&
        !read_tail(reading, chunk, &cut, error))
        return false;
    while (!cut && !reading->at_end && !(cut = find_cut(reading, fg_buffer_text(bytes)))) {
        if (bytes->count >= FG_SAMPLE_SIZE_LIMIT)
            return fg_fail(error, "a line or a sample is longer than the limit of %d MiB",
                           FG_SAMPLE_SIZE_LIMIT >> 20);
        size_t room = FG_SAMPLE_SIZE_LIMIT - bytes->count;
        if (!read_more(reading, bytes, FG_MIN(FG_MAX(CHUNK_SIZE, bytes->count), room), error))
            return false;
    }
    cut = reading->at_end ? bytes->count : cut;
    reading->leftover.count = 0;
    fg_buffer_add_bytes(&reading->leftover, bytes->items + cut, bytes->count - cut);
    bytes->count = cut;
    return true;
}

/* Of several errors the earliest in the input is kept, as one thread would have found it. */
static void fail_at(struct reading *reading, struct position position, const struct fg_error *error)
{
    pthread_mutex_lock(&reading->input_lock);
    reading->at_end = true;
    if (position.chunk < reading->failed_at.chunk) {
        reading->failed_at = position;
        reading->error = *error;
    }
    pthread_mutex_unlock(&reading->input_lock);
}

static size_t take_chunk(struct reading *reading, struct chunk *chunk)
{
    struct fg_error error;
    pthread_mutex_lock(&reading->input_lock);
    size_t index = reading->at_end ? NO_CHUNK : reading->chunks_taken++;
    bool failed = index != NO_CHUNK && !read_chunk(reading, chunk, &error);
    reading->at_end |= failed;
    pthread_mutex_unlock(&reading->input_lock);
    failed = failed || !read_the_rest(reading, chunk, &error);
    if (failed)
        fail_at(reading, (struct position){.chunk = index}, &error);
    return failed ? NO_CHUNK : index;
}

static void store_result(struct reading *reading, size_t chunk, struct chunk_result result,
                         const struct fg_skipped *skipped)
{
    pthread_mutex_lock(&reading->result_lock);
    fg_vector_extend(&reading->results, chunk + 1);
    reading->results.items[chunk] = result;
    uint64_t count = reading->skipped.count + skipped->count;
    if (skipped->count && chunk < reading->skipped_at.chunk) {
        reading->skipped = *skipped;
        reading->skipped_at = (struct position){.chunk = chunk, .line = skipped->first_number};
    }
    reading->skipped.count = count;
    pthread_mutex_unlock(&reading->result_lock);
}

/* Returns false when there is nothing left to parse. */
static bool parse_chunk(struct reading *reading, unsigned worker_index)
{
    struct worker *worker = &reading->workers[worker_index];
    size_t chunk = take_chunk(reading, &worker->chunk);
    if (chunk == NO_CHUNK)
        return false;
    struct fg_lines lines = fg_lines_of(fg_buffer_text(&worker->chunk.bytes));
    size_t earlier_samples = worker->profile->timeline.count;
    struct fg_error error;
    if (!reading->format->parse(worker->parser, &lines, &error))
        fail_at(reading, (struct position){.chunk = chunk, .line = lines.number}, &error);
    size_t samples = worker->profile->timeline.count - earlier_samples;
    store_result(
        reading, chunk,
        (struct chunk_result){.worker = worker_index, .lines = lines.number, .samples = samples},
        &lines.skipped);
    return true;
}

static void work(void *reading, size_t worker_index)
{
    while (parse_chunk(reading, (unsigned)worker_index))
        ;
}

static void fork_workers(struct reading *reading, unsigned jobs)
{
    while (reading->format->fork && reading->worker_count < jobs) {
        struct fg_profile *profile = FG_NEW(struct fg_profile, 1);
        fg_profile_init(profile);
        void *parser = reading->format->fork(reading->workers[0].parser, profile);
        if (!parser) {
            fg_profile_free(profile);
            free(profile);
            return;
        }
        reading->workers[reading->worker_count++] = (struct worker){parser, profile};
    }
}

static void merge_timelines(struct reading *reading)
{
    struct fg_profile *profile = reading->workers[0].profile;
    struct fg_timed_sample *own = profile->timeline.items;
    memset(&profile->timeline, 0, sizeof profile->timeline);
    for (size_t chunk = 0; chunk < reading->results.count; chunk++) {
        struct chunk_result result = reading->results.items[chunk];
        struct worker *worker = &reading->workers[result.worker];
        const struct fg_timed_sample *samples =
            result.worker ? worker->profile->timeline.items : own;
        for (size_t i = 0; i < result.samples; i++) {
            struct fg_timed_sample sample = samples[worker->merged_samples++];
            if (result.worker)
                sample.stack = worker->merged_stacks[sample.stack];
            fg_vector_push(&profile->timeline, sample);
        }
    }
    free(own);
}

static void join_workers(struct reading *reading)
{
    struct worker *first = &reading->workers[0], *end = first + reading->worker_count;
    for (struct worker *worker = first + 1; worker < end; worker++) {
        worker->merged_stacks = fg_profile_add_stacks(first->profile, worker->profile);
        reading->format->join(first->parser, worker->parser, worker->merged_stacks);
    }
    merge_timelines(reading);
    for (struct worker *worker = first + 1; worker < end; worker++) {
        fg_profile_free(worker->profile);
        free(worker->profile);
        free(worker->merged_stacks);
        fg_buffer_free(&worker->chunk.bytes);
    }
    fg_buffer_free(&first->chunk.bytes);
}

static size_t line_number(const struct reading *reading, struct position position)
{
    for (size_t chunk = 0; chunk < position.chunk; chunk++)
        position.line += reading->results.items[chunk].lines;
    return position.line;
}

static bool report(const struct reading *reading, struct fg_profile *profile,
                   struct fg_error *error)
{
    if (reading->failed_at.chunk != NO_CHUNK) {
        *error = reading->error;
        if (reading->failed_at.line)
            fg_error_locate(error, "line %zu", line_number(reading, reading->failed_at));
        return false;
    }
    uint64_t count = reading->skipped.count;
    if (count)
        fg_profile_note(profile, FG_WARNING,
                        "skipped %s line%s that %s no part of a stack; the first is line %zu: %s",
                        fg_number_grouped(count).text, fg_plural(count), count == 1 ? "is" : "are",
                        line_number(reading, reading->skipped_at), reading->skipped.first_text);
    return true;
}

bool fg_chunks_parse(struct fg_input *input, const struct fg_chunk_format *format, void *first,
                     struct fg_profile *profile, struct fg_error *error)
{
    unsigned jobs = FG_MAX(input->options->jobs, 1);
    struct reading reading = {
        .format = format,
        .workers = FG_NEW(struct worker, jobs),
        .worker_count = 1,
        .input_lock = PTHREAD_MUTEX_INITIALIZER,
        .stream = input->stream,
        .result_lock = PTHREAD_MUTEX_INITIALIZER,
        .skipped_at.chunk = NO_CHUNK,
        .failed_at.chunk = NO_CHUNK,
    };
    reading.workers[0] = (struct worker){first, profile};
    while (reading.worker_count == 1 && parse_chunk(&reading, 0) && !reading.at_end)
        fork_workers(&reading, jobs);
    fg_parallel_run(jobs, reading.worker_count, work, &reading);
    join_workers(&reading);

    bool parsed = report(&reading, profile, error);
    free(reading.results.items);
    fg_buffer_free(&reading.leftover);
    free(reading.workers);
    return parsed;
}
