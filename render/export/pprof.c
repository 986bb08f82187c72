/* pprof.c: the writer of gzipped pprof profiles.
 *
 * Concatenated protobuf messages parse as one, with their repeated fields joined. So each row of
 * each table is written as a profile of its own, and the whole is never in memory. */
#include "base/number.h"
#include "profile/annotations.h"
#include "profile/pprof.pb-c.h"
#include "render/export/listing.h"
#include "render/export/pprof_types.h"
#include "render/writer.h"

#include <zlib.h>

enum { BLOCK_SIZE = 64 * 1024, GZIP_WINDOW_BITS = MAX_WBITS + 16, MEMORY_LEVEL = 8 };

struct exporter {
    const struct fg_profile *profile;
    struct fg_listing listing;
    struct fg_pprof_types types;
    struct fg_names strings, modules;
    struct fg_map functions; /* their ids, by hash */
    struct fg_buffer scratch, packed;
    z_stream gzip;
    FILE *stream;
};

static void compress_packed(struct exporter *exporter, int flush)
{
    z_stream *gzip = &exporter->gzip;
    gzip->next_in = (Bytef *)exporter->packed.items;
    gzip->avail_in = (uInt)exporter->packed.count;
    do {
        Bytef block[BLOCK_SIZE];
        gzip->next_out = block;
        gzip->avail_out = sizeof block;
        deflate(gzip, flush);
        fwrite_unlocked(block, 1, sizeof block - gzip->avail_out, exporter->stream);
    } while (!gzip->avail_out);
    exporter->packed.count = 0;
}

static void emit(struct exporter *exporter, Pprof__Profile part)
{
    struct fg_buffer *packed = &exporter->packed;
    part.base.descriptor = &pprof__profile__descriptor;
    fg_vector_reserve(packed, packed->count + pprof__profile__get_packed_size(&part));
    packed->count += pprof__profile__pack(&part, (uint8_t *)packed->items + packed->count);
    if (packed->count >= BLOCK_SIZE)
        compress_packed(exporter, Z_NO_FLUSH);
}

static uint64_t string_id(struct exporter *exporter, struct fg_text text)
{
    return fg_names_intern(&exporter->strings, text);
}

static Pprof__ValueType value_type(struct exporter *exporter, const char *type, const char *unit)
{
    Pprof__ValueType value_type = PPROF__VALUE_TYPE__INIT;
    value_type.type = string_id(exporter, fg_text_of(type));
    value_type.unit = string_id(exporter, fg_text_of(unit));
    return value_type;
}

static void emit_types(struct exporter *exporter)
{
    const struct fg_pprof_types *names = &exporter->types;
    const struct fg_origin *origin = &exporter->profile->origin;
    Pprof__ValueType counts = value_type(exporter, names->counts ? names->counts : "", "count");
    Pprof__ValueType weights = value_type(exporter, names->weights, names->unit);
    Pprof__ValueType period = value_type(exporter, names->period_type, names->unit);
    Pprof__ValueType *types[] = {&counts, &weights};
    size_t first = !names->counts;
    emit(exporter,
         (Pprof__Profile){
             .n_sample_types = FG_COUNT(types) - first,
             .sample_types = types + first,
             .period_type = &period,
             .period = (int64_t)names->period,
             .time = origin->start.epoch ? (int64_t)(origin->start.epoch + origin->skipped) : 0,
             .duration = (int64_t)FG_MIN(origin->duration, INT64_MAX),
         });
}

static void emit_samples(struct exporter *exporter)
{
    const struct fg_column *columns = exporter->profile->columns;
    struct fg_listing *listing = &exporter->listing;
    size_t first = !exporter->types.counts;
    FG_VECTOR(uint64_t) locations = {0};
    for (fg_stack_id stack;
         !ferror_unlocked(exporter->stream) && fg_listing_next(listing, &stack);) {
        locations.count = 0;
        for (size_t i = listing->path.count; i--;)
            fg_vector_push(&locations, listing->path.items[i]);
        int64_t values[] = {(int64_t)fg_column_get(&columns[FG_SAMPLES], stack),
                            (int64_t)fg_column_get(&columns[FG_WEIGHTS], stack)};
        Pprof__Sample sample = PPROF__SAMPLE__INIT;
        sample.n_location_ids = locations.count;
        sample.location_ids = locations.items;
        sample.n_values = FG_COUNT(values) - first;
        sample.values = values + first;
        emit(exporter, (Pprof__Profile){.n_samples = 1, .samples = &(Pprof__Sample *){&sample}});
    }
    free(locations.items);
}

static uint64_t mapping_id(struct exporter *exporter, struct fg_text module)
{
    if (!module.length)
        return 0;
    size_t known = exporter->modules.texts.count;
    Pprof__Mapping mapping = PPROF__MAPPING__INIT;
    mapping.id = fg_names_intern(&exporter->modules, module) + 1;
    mapping.filename = string_id(exporter, module);
    mapping.has_functions = true;
    if (mapping.id > known)
        emit(exporter,
             (Pprof__Profile){.n_mappings = 1, .mappings = &(Pprof__Mapping *){&mapping}});
    return mapping.id;
}

/* A function's kind and flags are stored as its file's name, or where it has one, as its system
 * name. */
static uint64_t function_id(struct exporter *exporter, fg_frame_id id)
{
    const struct fg_frames *frames = &exporter->profile->frames;
    struct fg_frame frame = fg_frames_get(frames, id);
    fg_name_id file = fg_frames_position(frames, id).file;
    union fg_value *known =
        fg_map_at(&exporter->functions,
                  fg_hash_pair((uint64_t)frame.name << 32 | frame.module,
                               (uint64_t)file << 16 | (uint64_t)frame.kind << 8 | frame.flags));
    if (known->number)
        return known->number;
    exporter->scratch.count = 0;
    fg_traits_spell(frame, &exporter->scratch);
    if (file && !exporter->scratch.count)
        fg_buffer_add(&exporter->scratch, FG_TEXT("<native>"));
    Pprof__Function function = PPROF__FUNCTION__INIT;
    function.id = known->number = exporter->functions.entries.count;
    function.name = string_id(exporter, fg_frames_name(frames, id));
    *(file ? &function.system_name : &function.filename) =
        string_id(exporter, fg_buffer_text(&exporter->scratch));
    if (file)
        function.filename = string_id(exporter, fg_names_text(&frames->names, file));
    emit(exporter,
         (Pprof__Profile){.n_functions = 1, .functions = &(Pprof__Function *){&function}});
    return function.id;
}

static void emit_location(struct exporter *exporter, fg_frame_id frame, uint64_t id)
{
    const struct fg_frames *frames = &exporter->profile->frames;
    Pprof__Line line = PPROF__LINE__INIT, *lines = &line;
    line.function_id = function_id(exporter, frame);
    line.number = fg_frames_position(frames, frame).line;
    Pprof__Location location = PPROF__LOCATION__INIT;
    location.id = id;
    location.mapping_id = mapping_id(exporter, fg_frames_module(frames, frame));
    location.n_lines = 1;
    location.lines = &lines;
    emit(exporter,
         (Pprof__Profile){.n_locations = 1, .locations = &(Pprof__Location *){&location}});
}

static void emit_annotations(struct exporter *exporter)
{
    struct fg_names annotations = {0};
    fg_annotations_list(exporter->profile, &annotations);
    for (fg_name_id id = 0; id < annotations.texts.count; id++) {
        exporter->scratch.count = 0;
        fg_buffer_add(&exporter->scratch, FG_TEXT(FG_PPROF_ANNOTATION));
        fg_buffer_add(&exporter->scratch, fg_names_text(&annotations, id));
        uint64_t comment = string_id(exporter, fg_buffer_text(&exporter->scratch));
        emit(exporter, (Pprof__Profile){.n_comments = 1, .comments = &comment});
    }
    fg_names_free(&annotations);
}

static void emit_profile(struct exporter *exporter)
{
    string_id(exporter, FG_TEXT(""));
    emit_types(exporter);
    emit_samples(exporter);
    for (size_t i = 1; i < exporter->listing.used.frames.count; i++)
        emit_location(exporter, exporter->listing.used.frames.items[i], i);
    emit_annotations(exporter);
    for (fg_name_id id = 0; id < exporter->strings.texts.count; id++) {
        struct fg_text text = fg_names_text(&exporter->strings, id);
        ProtobufCBinaryData string = {text.length, (uint8_t *)text.data};
        emit(exporter, (Pprof__Profile){.n_strings = 1, .strings = &string});
    }
    compress_packed(exporter, Z_FINISH);
}

static bool write_pprof(const struct fg_subject *subject, FILE *stream, struct fg_error *error)
{
    const struct fg_profile *profile = subject->profile;
    if (profile->columns[FG_WEIGHTS].total > INT64_MAX ||
        profile->columns[FG_SAMPLES].total > INT64_MAX)
        return fg_fail(error, "the weights add up to more than the 63 bits that pprof holds; "
                              "use a larger unit, or write folded stacks");
    struct exporter exporter = {.profile = profile, .stream = stream};
    if (!fg_listing_build(&exporter.listing, profile, "pprof", error))
        return false;
    if (profile->decimals)
        fg_notes_add(subject->notes, FG_HINT,
                     "pprof has no fractions, so other tools will show each weight times %s",
                     fg_number_grouped(fg_power_of_ten(profile->decimals)).text);
    if (deflateInit2(&exporter.gzip, Z_DEFAULT_COMPRESSION, Z_DEFLATED, GZIP_WINDOW_BITS,
                     MEMORY_LEVEL, Z_DEFAULT_STRATEGY) != Z_OK)
        fg_memory_exhausted();
    exporter.types = fg_pprof_types_of(profile, subject->options->count_name);
    emit_profile(&exporter);
    fg_pprof_types_free(&exporter.types);
    deflateEnd(&exporter.gzip);
    fg_listing_free(&exporter.listing);
    fg_names_free(&exporter.strings);
    fg_names_free(&exporter.modules);
    fg_map_free(&exporter.functions);
    fg_buffer_free(&exporter.scratch);
    fg_buffer_free(&exporter.packed);
    return true;
}

const struct fg_writer fg_pprof_writer = {
    .name = "pprof",
    .extension = ".pb.gz",
    .write = write_pprof,
    .lines = FG_LINES_IN_STACKS,
};
