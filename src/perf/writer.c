#include "perf/writer.h"

#include "perf/coder.h"
#include "perf/convert.h"
#include "perf/extension.h"
#include "perf/file_writer.h"

#include <assert.h>
#include <sys/utsname.h>
#include <unistd.h>

struct fg_perf_writer {
    struct fg_sink sink;
    struct fg_evlist evlist; /* as it is saved */
    struct fg_file_writer *file;
    struct fg_buffer storage;
    const struct fg_recording *recording;
    struct fg_symbolizer *symbolizer;
    bool is_complete;

    FG_VECTOR(fg_raw_id) frames;  /* of its samples, each once */
    FG_VECTOR(bool) has_frame;    /* by id */
    size_t journaled;             /* how many of those frames a checkpoint has seen */
    FG_VECTOR(fg_raw_id) unnamed; /* those among them that wait for a JIT compiler's map */
    uint64_t next_refresh;        /* when such maps may be read again */
};

/* A saved sample has its unwound call chain, and no registers or stack memory. */
static void add_saved_evsel(struct fg_evlist *evlist, const struct fg_evsel *recorded)
{
    struct perf_event_attr attr = recorded->attr;
    attr.sample_type = PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_IP | PERF_SAMPLE_TID |
                       PERF_SAMPLE_TIME | PERF_SAMPLE_CPU | PERF_SAMPLE_PERIOD |
                       PERF_SAMPLE_CALLCHAIN |
                       (attr.sample_type & (PERF_SAMPLE_ADDR | PERF_SAMPLE_RAW));
    attr.sample_id_all = true;
    if (attr.sample_stack_user)
        attr.sample_max_stack = UINT16_MAX;
    attr.exclude_callchain_user = attr.build_id = false;
    attr.read_format = attr.branch_sample_type = attr.sample_regs_user = attr.sample_stack_user = 0;
    struct fg_evsel *evsel = fg_evlist_add(evlist, &attr);
    fg_evsel_rename(evsel, fg_text_of(recorded->name));
    fg_evlist_add_id(evlist, evsel, evlist->count);
}

static void describe_machine(struct fg_file_writer *file)
{
    struct utsname system;
    if (uname(&system) == 0) {
        fg_put_string(fg_file_writer_feature(file, FG_FEATURE_HOST), fg_text_of(system.nodename));
        fg_put_string(fg_file_writer_feature(file, FG_FEATURE_RELEASE), fg_text_of(system.release));
        fg_put_string(fg_file_writer_feature(file, FG_FEATURE_ARCHITECTURE),
                      fg_text_of(system.machine));
    }
    fg_put_string(fg_file_writer_feature(file, FG_FEATURE_VERSION), FG_TEXT("fgraph " FG_VERSION));
    fg_put_u32(fg_file_writer_feature(file, FG_FEATURE_CPU_COUNT),
               (uint32_t)sysconf(_SC_NPROCESSORS_CONF));
    fg_put_u32(fg_file_writer_feature(file, FG_FEATURE_CPU_COUNT),
               (uint32_t)sysconf(_SC_NPROCESSORS_ONLN));
}

/* The old section stays valid until the new one is whole, in case memory runs out in between. */
static void set_extension(struct fg_perf_writer *writer, const struct fg_saved_symbols *symbols)
{
    struct fg_buffer bytes = {0},
                     *feature = fg_file_writer_feature(writer->file, FG_FEATURE_FGRAPH);
    fg_extension_encode(writer->recording, symbols, &bytes);
    fg_buffer_free(feature);
    *feature = bytes;
}

static void begin(struct fg_sink *sink, const struct fg_recording *recording,
                  struct fg_symbolizer *symbolizer)
{
    struct fg_perf_writer *writer = (struct fg_perf_writer *)sink;
    writer->recording = recording;
    writer->symbolizer = symbolizer;
    set_extension(writer, NULL);
    for (uint32_t feature = 0; feature < FG_FEATURE_COUNT; feature++) {
        const struct fg_buffer *bytes = fg_file_writer_feature(writer->file, feature);
        if (bytes->count)
            fg_file_writer_journal(writer->file, feature, fg_buffer_text(bytes));
    }
}

static bool wants_stack(struct fg_sink *sink, const struct fg_event *sample)
{
    (void)sink, (void)sample;
    return true;
}

static void add_frame(struct fg_perf_writer *writer, fg_raw_id id)
{
    fg_vector_extend(&writer->has_frame, (size_t)id + 1);
    if (!writer->has_frame.items[id])
        fg_vector_push(&writer->frames, id);
    writer->has_frame.items[id] = true;
}

static void take(struct fg_sink *sink, const struct fg_event *event)
{
    struct fg_perf_writer *writer = (struct fg_perf_writer *)sink;
    struct fg_evsel *evsel = writer->evlist.items[0];
    if (event->fields & FG_HAS_NAME) {
        evsel = fg_evlist_find_named(&writer->evlist, event->name);
        assert(evsel && (event->count == 1 || evsel->attr.sample_type & PERF_SAMPLE_RAW));
        for (size_t i = 0; i < event->stack.count; i++)
            add_frame(writer,
                      fg_symbolizer_add(writer->symbolizer, &event->stack.frames[i], event->time));
    }
    struct fg_perf_record record;
    if (fg_event_to_perf_record(event, evsel, &record, &writer->storage))
        fg_file_writer_add(writer->file, &record);
}

struct fg_perf_writer *fg_perf_writer_open(FILE *output, const struct fg_evlist *sampled,
                                           struct fg_text tracing_data, bool is_compressed,
                                           struct fg_error *error)
{
    static const struct fg_sink_ops ops = {
        .begin = begin, .wants_stack = wants_stack, .take = take};
    assert(sampled->count);
    struct fg_perf_writer *writer = FG_NEW(struct fg_perf_writer, 1);
    writer->sink.ops = &ops;
    for (size_t i = 0; i < sampled->count; i++)
        add_saved_evsel(&writer->evlist, sampled->items[i]);
    if (!(writer->file = fg_file_writer_open(output, &writer->evlist, is_compressed, error))) {
        fg_perf_writer_free(writer);
        return NULL;
    }
    fg_buffer_add(fg_file_writer_feature(writer->file, FG_FEATURE_TRACING_DATA), tracing_data);
    describe_machine(writer->file);
    return writer;
}

struct fg_sink *fg_perf_writer_sink(struct fg_perf_writer *writer)
{
    return &writer->sink;
}

bool fg_perf_writer_has_failed(const struct fg_perf_writer *writer)
{
    return fg_file_writer_has_failed(writer->file);
}

uint64_t fg_perf_writer_size(const struct fg_perf_writer *writer)
{
    return fg_file_writer_size(writer->file);
}

/* A map is read whole, and may be large, so this takes at most a fiftieth of the time. */
static void retry_unnamed(struct fg_perf_writer *writer, struct fg_saved_symbols *symbols)
{
    uint64_t start = fg_now();
    if (!writer->unnamed.count || start < writer->next_refresh)
        return;
    fg_symbolizer_refresh(writer->symbolizer);
    size_t left = 0;
    for (size_t i = 0; i < writer->unnamed.count; i++) {
        if (!fg_symbolizer_save_quickly(writer->symbolizer, writer->unnamed.items[i], symbols))
            writer->unnamed.items[left++] = writer->unnamed.items[i];
    }
    writer->unnamed.count = left;
    writer->next_refresh = start + 50 * (fg_now() - start);
}

void fg_perf_writer_checkpoint(struct fg_perf_writer *writer)
{
    struct fg_saved_symbols symbols = {0};
    for (; writer->journaled < writer->frames.count; writer->journaled++) {
        fg_raw_id id = writer->frames.items[writer->journaled];
        if (!fg_symbolizer_save_quickly(writer->symbolizer, id, &symbols))
            fg_vector_push(&writer->unnamed, id);
    }
    retry_unnamed(writer, &symbols);
    struct fg_buffer bytes = {0};
    fg_extension_encode(writer->recording, &symbols, &bytes);
    fg_file_writer_journal(writer->file, FG_FEATURE_FGRAPH, fg_buffer_text(&bytes));
    fg_file_writer_flush(writer->file);
    fg_buffer_free(&bytes);
    fg_saved_symbols_free(&symbols);
}

static void put_build_id(struct fg_buffer *list, uint16_t mode, const struct fg_build_id *id,
                         const char *path)
{
    struct {
        struct perf_event_header header;
        int32_t pid;
        struct fg_build_id id;
        uint8_t padding[3];
    } entry = {{0, mode | FG_MISC_BUILD_ID_LENGTH,
                (uint16_t)(sizeof entry + fg_padded_length(fg_text_of(path)))},
               -1,
               *id};
    if (!id->length)
        return;
    fg_buffer_add_bytes(list, &entry, sizeof entry);
    fg_put_padded(list, fg_text_of(path));
}

static const struct fg_build_id *id_of(const struct fg_dso *dso)
{
    return dso->binary ? &fg_binary_file(dso->binary)->id : &dso->identity.id;
}

/* The list is keyed by path, so a path that stands for several files, as in containers, is left
 * out.
 */
static bool is_only_file(const struct fg_dsos *dsos, const struct fg_dso *dso)
{
    for (size_t i = 0; i < dsos->list.count; i++) {
        const struct fg_dso *other = dsos->list.items[i];
        if (!strcmp(other->path, dso->path) && !fg_build_id_equal(id_of(other), id_of(dso)))
            return false;
    }
    return true;
}

static void list_build_ids(struct fg_buffer *list, const struct fg_dsos *dsos)
{
    struct fg_build_id kernel = fg_running_kernel_id();
    put_build_id(list, PERF_RECORD_MISC_KERNEL, &kernel, "[kernel.kallsyms]");
    for (size_t i = 0; i < dsos->list.count; i++) {
        const struct fg_dso *dso = dsos->list.items[i];
        if (dso->binary && dso->raw_ids.entries.count && is_only_file(dsos, dso))
            put_build_id(list, PERF_RECORD_MISC_USER, id_of(dso), dso->path);
    }
}

bool fg_perf_writer_finish(struct fg_perf_writer *writer, struct fg_error *error)
{
    struct fg_saved_symbols symbols = {0};
    for (size_t i = 0; i < writer->frames.count; i++)
        fg_symbolizer_save(writer->symbolizer, writer->frames.items[i], &symbols);
    set_extension(writer, &symbols);
    fg_saved_symbols_free(&symbols);
    struct fg_buffer build_ids = {0};
    list_build_ids(&build_ids, writer->symbolizer->dsos);
    *fg_file_writer_feature(writer->file, FG_FEATURE_BUILD_IDS) = build_ids;
    writer->is_complete = true;
    return fg_file_writer_finish(writer->file, error);
}

bool fg_perf_writer_salvage(struct fg_perf_writer *writer)
{
    return writer->recording && writer->recording->samples &&
           (writer->is_complete || fg_file_writer_finish(writer->file, &(struct fg_error){0}));
}

void fg_perf_writer_free(struct fg_perf_writer *writer)
{
    if (!writer)
        return;
    fg_file_writer_free(writer->file);
    fg_evlist_free(&writer->evlist);
    fg_buffer_free(&writer->storage);
    free(writer->frames.items);
    free(writer->has_frame.items);
    free(writer->unnamed.items);
    free(writer);
}
