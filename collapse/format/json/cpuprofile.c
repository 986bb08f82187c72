/* cpuprofile.c: the reader of V8's CPU profiles, from node --cpu-prof and Chrome's DevTools.
 *
 * In the older form the nodes are nested under "head", and the samples have timestamps. It is
 * turned into today's. */
#include "collapse/format/json/v8_profile.h"
#include "collapse/format/json/walk.h"

#include <inttypes.h>

enum field {
    HEAD = FG_V8_FIELD_COUNT,
    HEAD_CHILD,
    HEAD_ID,
    HEAD_LINE,
    TIMESTAMP,
    /* Each of the rest is another path for a field of today's form. */
    HEAD_NAME,
    HEAD_URL,
    HEAD_FRAME_NAME,
    HEAD_FRAME_URL,
    HEAD_FRAME_LINE,
    HEAD_HITS,
    HEAD_TICK,
    HEAD_TICK_LINE,
    HEAD_TICK_COUNT,
};

static const char *const paths[] = {
    FG_V8_PATHS(""),
    [HEAD] = ".head",
    [HEAD_CHILD] = ".head.children[]",
    [HEAD_ID] = ".head.id",
    [HEAD_LINE] = ".head.lineNumber",
    [TIMESTAMP] = ".timestamps[]",
    [HEAD_NAME] = ".head.functionName",
    [HEAD_URL] = ".head.url",
    [HEAD_FRAME_NAME] = ".head.callFrame.functionName",
    [HEAD_FRAME_URL] = ".head.callFrame.url",
    [HEAD_FRAME_LINE] = ".head.callFrame.lineNumber",
    [HEAD_HITS] = ".head.hitCount",
    [HEAD_TICK] = ".head.positionTicks[]",
    [HEAD_TICK_LINE] = ".head.positionTicks[].line",
    [HEAD_TICK_COUNT] = ".head.positionTicks[].ticks",
};

static const struct fg_json_alias aliases[] = {{HEAD_CHILD, ".head"}};

static const enum fg_v8_field todays_fields[] = {
    [HEAD_NAME] = FG_V8_NAME,
    [HEAD_URL] = FG_V8_URL,
    [HEAD_FRAME_NAME] = FG_V8_NAME,
    [HEAD_FRAME_URL] = FG_V8_URL,
    [HEAD_FRAME_LINE] = FG_V8_FIRST_LINE,
    [HEAD_HITS] = FG_V8_HITS,
    [HEAD_TICK] = FG_V8_TICK,
    [HEAD_TICK_LINE] = FG_V8_TICK_LINE,
    [HEAD_TICK_COUNT] = FG_V8_TICK_COUNT,
};

/* Nested nodes are numbered down from this, since their own ids may come late or be missing. */
#define FIRST_NESTED_ID UINT64_MAX

struct parser {
    struct fg_v8_parser v8;
    FG_VECTOR(struct fg_v8_node) ancestors; /* of the nested node that is being read */
    struct fg_map ids;                      /* from the file's to ours */
    FG_VECTOR(int64_t) timestamps;
    int64_t end_in_seconds; /* the end, as the older form means it */
};

static void begin_child(struct parser *parser)
{
    struct fg_v8_parser *v8 = &parser->v8;
    struct fg_v8_link link = {FIRST_NESTED_ID - 1 - v8->profile.links.count, v8->node.id};
    fg_vector_push(&v8->profile.links, link);
    fg_vector_push(&parser->ancestors, v8->node);
    v8->node = (struct fg_v8_node){.id = link.child};
}

static bool take_value(void *context, size_t field, struct fg_text value, struct fg_error *error)
{
    struct parser *parser = context;
    struct fg_v8_parser *v8 = &parser->v8;
    uint64_t id;
    if (field == FG_V8_END)
        fg_json_to_time(value, 9, &parser->end_in_seconds, &(struct fg_error){0});
    if (field < FG_V8_FIELD_COUNT)
        return fg_v8_parser_take(v8, (enum fg_v8_field)field, value, error);
    if (!v8->node.id)
        v8->node.id = FIRST_NESTED_ID;
    switch ((enum field)field) {
    case HEAD:
        fg_vector_push(&v8->profile.nodes, v8->node);
        return !value.length || fg_json_refuse(value, "a node", error);
    case HEAD_CHILD:
        if (value.length)
            begin_child(parser);
        else
            v8->node = parser->ancestors.items[--parser->ancestors.count];
        return true;
    case HEAD_ID:
        if (!fg_json_to_whole(value, &id, error))
            return false;
        fg_map_at(&parser->ids, id)->number = v8->node.id;
        return true;
    case HEAD_LINE: /* It counts from 1. */
        fg_text_to_decimal(value, &v8->node.first_line);
        return true;
    case TIMESTAMP:
        fg_vector_push(&parser->timestamps, 0);
        return fg_json_to_time(value, 3, &fg_vector_last(&parser->timestamps), error);
    default:
        v8->tick.node = v8->node.id;
        return fg_v8_parser_take(v8, todays_fields[field], value, error);
    }
}

/* Some writers round the start and the end to seconds, so the last sample is given no longer than
 * any other. Some add the end as a further timestamp. */
static void convert_timestamps(struct parser *parser)
{
    struct fg_v8_profile *profile = &parser->v8.profile;
    const int64_t *times = parser->timestamps.items;
    size_t count = parser->timestamps.count;
    bool has_end = count > 1 && count == profile->samples.count + 1;
    int64_t longest = 0;
    profile->deltas.count = 0;
    for (size_t i = 0; i < count - has_end; i++) {
        fg_vector_push(&profile->deltas, i ? times[i] - times[i - 1] : 0);
        longest = FG_MAX(longest, fg_vector_last(&profile->deltas));
    }
    profile->start = times[0];
    profile->end =
        has_end ? times[count - 1] : FG_MIN(parser->end_in_seconds, times[count - 1] + longest);
}

static void convert_older_form(struct parser *parser)
{
    struct fg_v8_profile *profile = &parser->v8.profile;
    for (size_t i = 0; parser->ids.entries.count && i < profile->samples.count; i++) {
        const union fg_value *id = fg_map_find(&parser->ids, profile->samples.items[i]);
        if (id)
            profile->samples.items[i] = id->number;
    }
    if (parser->timestamps.count)
        convert_timestamps(parser);
}

static bool import(struct fg_importer *importer, struct fg_v8_parser *v8, struct fg_error *error)
{
    struct fg_v8_profile *profile = &v8->profile;
    bool is_timed = profile->deltas.count;
    importer->profile->unit = is_timed ? FG_UNIT_NANOSECONDS : FG_UNIT_SAMPLES;
    if (is_timed &&
        !(fg_v8_profile_check_times(profile, error) &&
          fg_importer_set_duration(importer, (uint64_t)(profile->end - profile->start), error)))
        return false;
    struct fg_v8_losses losses = {0};
    if (!fg_v8_import(importer, profile, v8->texts, (struct fg_track){.root = FG_ROOT_STACK}, 0,
                      &losses, error))
        return false;
    if (losses.samples)
        return fg_fail(error, "a sample is of node %" PRIu64 ", which is missing" FG_SAVE_AGAIN,
                       losses.first_node);
    if (!is_timed && fg_profile_is_empty(importer->profile))
        return fg_fail(error, FG_NO_SAMPLES);
    return fg_importer_finish(importer, error);
}

static bool read_cpuprofile(struct fg_input *input, struct fg_profile *profile,
                            struct fg_error *error)
{
    static const struct fg_json_query query = {
        .paths = paths,
        .path_count = FG_COUNT(paths),
        .callback = take_value,
        .aliases = aliases,
        .alias_count = FG_COUNT(aliases),
    };
    struct fg_names texts = {0};
    fg_names_intern(&texts, FG_TEXT(""));
    struct parser parser = {.v8.texts = &texts};
    struct fg_importer importer = fg_importer_of(input, profile);
    bool done = fg_json_run(input->stream, &query, &parser, error);
    if (done)
        convert_older_form(&parser);
    done = done && import(&importer, &parser.v8, error);
    fg_importer_free(&importer);
    fg_v8_profile_free(&parser.v8.profile);
    free(parser.ancestors.items);
    fg_map_free(&parser.ids);
    free(parser.timestamps.items);
    fg_names_free(&texts);
    return done;
}

/* A heap profile has a head too, whose nodes have sizes. A heap snapshot's nodes are numbers. */
static bool probe_cpuprofile(struct fg_text head)
{
    return FG_JSON_HAS(head, ".nodes[].callFrame", ".timeDeltas", ".head.hitCount",
                       ".head.functionName", ".head.callUID") &&
           !FG_JSON_HAS(head, ".head.selfSize");
}

const struct fg_reader fg_cpuprofile_reader = {
    .name = "cpuprofile",
    .probe = probe_cpuprofile,
    .read = read_cpuprofile,
    .marks_threads = true,
};
