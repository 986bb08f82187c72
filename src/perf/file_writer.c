#include "perf/file_writer.h"

#include "base/files.h"
#include "perf/coder.h"
#include "perf/header.h"
#include "perf/journal.h"

#include <errno.h>
#include <fcntl.h>

enum {
    /* The smallest size that has every field used here, so that an old perf accepts the file. */
    ATTR_SIZE = PERF_ATTR_SIZE_VER5,
    ROUND_SIZE = 128 * 1024,
    MAX_ROUND_SIZE = 512 * 1024,
    COMPRESSION_LEVEL = 1,
    COMPRESSION_ZSTD = 1,
};

struct fg_file_writer {
    FILE *output;
    FILE *stream; /* `output`, or a temporary file if `output` is not seekable */
    const struct fg_evlist *evlist;
    ZSTD_CCtx *compressor;
    struct fg_buffer round, features[FG_FEATURE_COUNT];
    uint64_t data_size;
};

static void write_text(FILE *stream, struct fg_text bytes)
{
    fwrite(bytes.data, 1, bytes.length, stream);
}

static void put_attr(struct fg_buffer *bytes, const struct fg_evsel *evsel)
{
    struct perf_event_attr attr = evsel->attr;
    attr.size = ATTR_SIZE;
    fg_buffer_add_bytes(bytes, &attr, ATTR_SIZE);
}

/* The header is followed by each event's one id, then by the attrs, and then by the records. */
static uint64_t data_offset(const struct fg_file_writer *file)
{
    return FG_FILE_HEADER_SIZE + file->evlist->count * (8 + ATTR_SIZE + 16);
}

static void write_header(const struct fg_file_writer *file)
{
    size_t count = file->evlist->count;
    uint64_t words[FG_FILE_HEADER_SIZE / 8] = {
        FG_PERF_MAGIC,
        FG_FILE_HEADER_SIZE,
        ATTR_SIZE + 16,
        FG_FILE_HEADER_SIZE + 8 * count,
        (ATTR_SIZE + 16) * count,
        data_offset(file),
        file->data_size,
    };
    uint64_t *map = words + FG_COUNT(words) - FG_FEATURE_COUNT / 64;
    for (size_t feature = 0; feature < FG_FEATURE_COUNT; feature++)
        map[feature / 64] |= (uint64_t)(file->features[feature].count > 0) << feature % 64;
    fwrite(words, sizeof words, 1, file->stream);
}

static void write_attrs(struct fg_file_writer *file)
{
    struct fg_buffer attrs = {0}, *names = &file->features[FG_FEATURE_EVENTS];
    fg_put_u32(names, (uint32_t)file->evlist->count);
    fg_put_u32(names, ATTR_SIZE);
    for (size_t i = 0; i < file->evlist->count; i++) {
        const struct fg_evsel *evsel = file->evlist->items[i];
        fwrite(evsel->ids.items, 8, 1, file->stream);
        put_attr(&attrs, evsel);
        fg_put_u64(&attrs, FG_FILE_HEADER_SIZE + 8 * i);
        fg_put_u64(&attrs, 8);
        put_attr(names, evsel);
        fg_put_u32(names, 1);
        fg_put_string(names, fg_text_of(evsel->name));
        fg_put_u64(names, evsel->ids.items[0]);
    }
    write_text(file->stream, fg_buffer_text(&attrs));
    fg_buffer_free(&attrs);
}

static void begin_compressing(struct fg_file_writer *file)
{
    /* Version, type, level, ratio, and the maximum decompressed size of a record. */
    const uint32_t description[] = {0, COMPRESSION_ZSTD, COMPRESSION_LEVEL, 0, MAX_ROUND_SIZE};
    fg_buffer_add_bytes(&file->features[FG_FEATURE_COMPRESSED], description, sizeof description);
    file->compressor = fg_allocated(ZSTD_createCCtx());
    ZSTD_CCtx_setParameter(file->compressor, ZSTD_c_compressionLevel, COMPRESSION_LEVEL);
}

struct fg_file_writer *fg_file_writer_open(FILE *output, const struct fg_evlist *evlist,
                                           bool is_compressed, struct fg_error *error)
{
    bool can_rewind = ftello(output) == 0 && !(fcntl(fileno(output), F_GETFL) & O_APPEND);
    FILE *stream = can_rewind ? output : fg_temporary_file();
    if (!stream) {
        fg_error_set(error, "cannot make a temporary file: %s; write to a file with -o",
                     strerror(errno));
        return NULL;
    }
    struct fg_file_writer *file = FG_NEW(struct fg_file_writer, 1);
    *file = (struct fg_file_writer){.output = output, .stream = stream, .evlist = evlist};
    fg_vector_reserve(&file->round, ROUND_SIZE + FG_RECORD_SIZE_LIMIT);
    write_header(file);
    write_attrs(file);
    if (is_compressed)
        begin_compressing(file);
    return file;
}

static void write_record(struct fg_file_writer *file, uint32_t type, struct fg_text body)
{
    struct perf_event_header header = {.type = type,
                                       .size = (uint16_t)(sizeof header + body.length)};
    fwrite(&header, sizeof header, 1, file->stream);
    write_text(file->stream, body);
    file->data_size += header.size;
}

static void write_compressed(struct fg_file_writer *file)
{
    char piece[FG_RECORD_SIZE_LIMIT - FG_RECORD_HEADER_SIZE];
    ZSTD_inBuffer input = {file->round.items, file->round.count};
    for (size_t left = 1; left;) {
        ZSTD_outBuffer packed = {piece, sizeof piece};
        if (ZSTD_isError(left =
                             ZSTD_compressStream2(file->compressor, &packed, &input, ZSTD_e_flush)))
            fg_memory_exhausted();
        if (packed.pos)
            write_record(file, FG_RECORD_COMPRESSED, (struct fg_text){piece, packed.pos});
    }
}

static void end_round(struct fg_file_writer *file)
{
    if (file->compressor) {
        write_compressed(file);
    } else {
        write_text(file->stream, fg_buffer_text(&file->round));
        file->data_size += file->round.count;
    }
    write_record(file, FG_RECORD_FINISHED_ROUND, FG_TEXT(""));
    file->round.count = 0;
}

void fg_file_writer_add(struct fg_file_writer *file, const struct fg_perf_record *record)
{
    fg_perf_record_encode(record, &file->round);
    if (file->round.count >= ROUND_SIZE)
        end_round(file);
}

void fg_file_writer_journal(struct fg_file_writer *file, uint32_t feature, struct fg_text bytes)
{
    do {
        fg_journal_put(&file->round, feature, &bytes);
        if (file->round.count >= ROUND_SIZE)
            end_round(file);
    } while (bytes.length);
}

void fg_file_writer_flush(struct fg_file_writer *file)
{
    end_round(file);
    fflush(file->stream);
}

uint64_t fg_file_writer_size(const struct fg_file_writer *file)
{
    return data_offset(file) + file->data_size;
}

bool fg_file_writer_has_failed(const struct fg_file_writer *file)
{
    return ferror(file->stream);
}

struct fg_buffer *fg_file_writer_feature(struct fg_file_writer *file, enum fg_feature feature)
{
    return &file->features[feature];
}

static void write_features(const struct fg_file_writer *file)
{
    uint64_t section[2] = {data_offset(file) + file->data_size, 0};
    for (size_t feature = 0; feature < FG_FEATURE_COUNT; feature++)
        section[0] += file->features[feature].count ? sizeof section : 0;
    for (size_t feature = 0; feature < FG_FEATURE_COUNT; feature++) {
        section[0] += section[1];
        if ((section[1] = file->features[feature].count))
            fwrite(section, sizeof section, 1, file->stream);
    }
    for (size_t feature = 0; feature < FG_FEATURE_COUNT; feature++)
        write_text(file->stream, fg_buffer_text(&file->features[feature]));
}

bool fg_file_writer_finish(struct fg_file_writer *file, struct fg_error *error)
{
    fg_journal_put(&file->round, FG_JOURNAL_END, &FG_TEXT(""));
    end_round(file);
    write_features(file);
    bool is_whole = fseeko(file->stream, 0, SEEK_SET) == 0;
    write_header(file);
    is_whole = is_whole &&
               fseeko(file->stream, 0, file->stream == file->output ? SEEK_END : SEEK_SET) == 0;
    char block[BUFSIZ];
    for (size_t count; is_whole && file->stream != file->output &&
                       (count = fread(block, 1, sizeof block, file->stream));)
        fwrite(block, 1, count, file->output);
    return (is_whole && !ferror(file->stream)) ||
           fg_fail(error, "cannot write the recording: %s", strerror(errno));
}

void fg_file_writer_free(struct fg_file_writer *file)
{
    if (!file)
        return;
    if (file->stream != file->output)
        fclose(file->stream);
    ZSTD_freeCCtx(file->compressor);
    fg_buffer_free(&file->round);
    for (size_t feature = 0; feature < FG_FEATURE_COUNT; feature++)
        fg_buffer_free(&file->features[feature]);
    free(file);
}
