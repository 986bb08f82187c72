/* cpuprofile.c: the reader of V8's CPU profiles, from node --cpu-prof and Chrome's DevTools. */
#include "base/map.h"
#include "collapse/format/json/walk.h"
#include "collapse/format/reader.h"
#include "profile/timeline.h"
#include "symbol/frame_builder.h"

#include <inttypes.h>

enum field { NODE, ID, NAME, URL, LINE, HITS, CHILD, PARENT, START, END, SAMPLE, DELTA };

static const char *const paths[] = {
    [NODE] = ".nodes[]",
    [ID] = ".nodes[].id",
    [NAME] = ".nodes[].callFrame.functionName",
    [URL] = ".nodes[].callFrame.url",
    [LINE] = ".nodes[].callFrame.lineNumber",
    [HITS] = ".nodes[].hitCount",
    [CHILD] = ".nodes[].children[]",
    [PARENT] = ".nodes[].parent",
    [START] = ".startTime",
    [END] = ".endTime",
    [SAMPLE] = ".samples[]",
    [DELTA] = ".timeDeltas[]",
};

struct node {
    uint64_t id, hits;
    uint64_t line; /* from 1, or 0 if unknown */
    struct fg_text name, url;
    fg_stack_id stack;
};

struct parser {
    struct fg_profile *profile;
    struct fg_frame_builder builder;
    struct fg_names texts;
    struct node node;             /* the one being read */
    FG_VECTOR(uint64_t) children; /* of that node */
    uint64_t parent;              /* likewise, or 0 */
    FG_VECTOR(struct node) nodes;
    struct fg_map indexes, parents; /* node id -> index in `nodes`; parent id */
    FG_VECTOR(uint64_t) samples;    /* ids of nodes */
    FG_VECTOR(int64_t) times;       /* nanoseconds since the start */
    uint64_t start, end;
};

static void begin_node(struct parser *parser)
{
    parser->node = (struct node){.name = FG_TEXT(""), .url = FG_TEXT(""), .stack = FG_NO_STACK};
    parser->children.count = 0;
    parser->parent = 0;
}

static void end_node(struct parser *parser)
{
    uint64_t id = parser->node.id;
    for (size_t i = 0; i < parser->children.count; i++)
        fg_map_at(&parser->parents, parser->children.items[i])->number = id;
    if (parser->parent)
        fg_map_at(&parser->parents, id)->number = parser->parent;
    fg_map_at(&parser->indexes, id)->number = parser->nodes.count;
    fg_vector_push(&parser->nodes, parser->node);
    begin_node(parser);
}

static bool to_nanoseconds(struct fg_text microseconds, uint64_t *time, struct fg_error *error)
{
    return fg_text_to_fixed(microseconds, 3, time) || fg_json_refuse(microseconds, "a time", error);
}

/* A delta is negative where V8 wrote two samples out of order. */
static bool add_time(struct parser *parser, struct fg_text value, struct fg_error *error)
{
    struct fg_text digits = value;
    bool is_negative = fg_text_drop_prefix(&digits, "-");
    uint64_t delta;
    if (!to_nanoseconds(digits, &delta, error))
        return false;
    int64_t time = parser->times.count ? fg_vector_last(&parser->times) : 0;
    if (is_negative ? __builtin_sub_overflow(time, delta, &time)
                    : __builtin_add_overflow(time, delta, &time))
        return fg_json_refuse(value, "the time between two samples", error);
    fg_vector_push(&parser->times, time);
    return true;
}

static bool take_value(void *context, size_t field, struct fg_text value, struct fg_error *error)
{
    struct parser *parser = context;
    struct node *node = &parser->node;
    switch ((enum field)field) {
    case NODE:
        end_node(parser);
        return true;
    case ID:
        return fg_json_to_whole(value, &node->id, error);
    case NAME:
    case URL:
        *(field == NAME ? &node->name : &node->url) =
            fg_names_text(&parser->texts, fg_names_intern(&parser->texts, value));
        return true;
    case LINE:
        if (fg_text_to_decimal(value, &node->line))
            node->line++;
        return true;
    case HITS:
        return fg_json_to_whole(value, &node->hits, error);
    case CHILD:
        fg_vector_push(&parser->children, 0);
        return fg_json_to_whole(value, &fg_vector_last(&parser->children), error);
    case PARENT:
        return fg_json_to_whole(value, &parser->parent, error);
    case START:
    case END:
        return to_nanoseconds(value, field == START ? &parser->start : &parser->end, error);
    case SAMPLE:
        fg_vector_push(&parser->samples, 0);
        return fg_json_to_whole(value, &fg_vector_last(&parser->samples), error);
    case DELTA:
        return add_time(parser, value, error);
    }
    return true;
}

/* Anonymous functions are distinguished by their file and line. */
static fg_frame_id frame_of(struct parser *parser, const struct node *node)
{
    struct fg_frame_builder *builder = &parser->builder;
    builder->name.count = 0;
    fg_add_foldable(&builder->name, node->name.length ? node->name : FG_TEXT("(anonymous)"));
    fg_frame_id frame = fg_frames_add(builder->frames, fg_buffer_text(&builder->name), node->url,
                                      node->url.length ? FG_KIND_JIT : FG_KIND_NATIVE, 0);
    if (!node->url.length || (node->name.length && !builder->options->source_lines))
        return frame;
    return fg_frames_at_line(builder->frames, frame, node->url, node->line);
}

static struct node *find_node(const struct parser *parser, uint64_t id)
{
    const union fg_value *index = fg_map_find(&parser->indexes, id);
    return index ? &parser->nodes.items[index->number] : NULL;
}

static struct node *find_parent(const struct parser *parser, const struct node *node)
{
    const union fg_value *id = fg_map_find(&parser->parents, node->id);
    return id ? find_node(parser, id->number) : NULL;
}

/* The parent stack for a node's children. V8's "(root)" is not a function. */
static fg_stack_id stack_under_children(const struct node *node)
{
    return node && !fg_text_is(node->name, "(root)") ? node->stack : FG_ROOT_STACK;
}

/* Nodes may come in any order, so walk up from each to an ancestor whose stack is known. */
static bool find_stacks(struct parser *parser, struct fg_error *error)
{
    FG_VECTOR(struct node *) ancestors = {0};
    bool has_cycle = false;
    for (size_t i = 0; i < parser->nodes.count && !has_cycle; i++) {
        struct node *node = &parser->nodes.items[i];
        for (; node && node->stack == FG_NO_STACK && !has_cycle; node = find_parent(parser, node)) {
            fg_vector_push(&ancestors, node);
            has_cycle = ancestors.count > parser->nodes.count;
        }
        while (ancestors.count && !has_cycle) {
            fg_stack_id parent = stack_under_children(node);
            node = ancestors.items[--ancestors.count];
            node->stack = fg_stacks_child(&parser->profile->stacks, parent, frame_of(parser, node));
        }
    }
    free(ancestors.items);
    return !has_cycle || fg_fail(error, "a node is its own ancestor; save the profile again");
}

/* A sample lasts until the next one, as in DevTools. */
static bool count_times(struct parser *parser, struct fg_error *error)
{
    struct fg_profile *profile = parser->profile;
    if (parser->times.count != parser->samples.count)
        return fg_fail(error, "it has %zu samples but %zu times; save the profile again",
                       parser->samples.count, parser->times.count);
    for (size_t i = 0; i < parser->samples.count; i++) {
        const struct node *node = find_node(parser, parser->samples.items[i]);
        if (!node)
            return fg_fail(error,
                           "sample %zu is of node %" PRIu64 ", which is missing; "
                           "save the profile again",
                           i + 1, parser->samples.items[i]);
        fg_timeline_add(profile, (uint64_t)FG_MAX(parser->times.items[i], 0), node->stack, 0);
    }
    fg_profile_sort_timeline(profile);
    uint64_t end = parser->end > parser->start ? parser->end - parser->start : 0;
    end = FG_MAX(end, fg_vector_last(&profile->timeline).time);
    profile->origin.duration = end;
    profile->origin.timed = true;
    profile->unit = FG_UNIT_NANOSECONDS;
    for (size_t i = profile->timeline.count; i--;) {
        struct fg_timed_sample *sample = &profile->timeline.items[i];
        sample->weight = end - sample->time;
        end = sample->time;
        fg_column_add(&profile->columns[FG_WEIGHTS], sample->stack, sample->weight);
        fg_column_add(&profile->columns[FG_SAMPLES], sample->stack, 1);
    }
    return true;
}

static bool count_hits(struct parser *parser, struct fg_error *error)
{
    struct fg_profile *profile = parser->profile;
    for (size_t i = 0; i < parser->nodes.count; i++) {
        const struct node *node = &parser->nodes.items[i];
        fg_column_add(&profile->columns[FG_WEIGHTS], node->stack, node->hits);
        fg_column_add(&profile->columns[FG_SAMPLES], node->stack, node->hits);
    }
    profile->unit = FG_UNIT_SAMPLES;
    return !fg_profile_is_empty(profile) ||
           fg_fail(error, "it has no samples; record a busier or a longer run");
}

static bool read_cpuprofile(struct fg_input *input, struct fg_profile *profile,
                            struct fg_error *error)
{
    struct parser parser = {.profile = profile,
                            .builder = {&profile->frames, &input->options->naming}};
    begin_node(&parser);
    bool done = fg_json_walk(input->stream, paths, FG_COUNT(paths), take_value, &parser, error) &&
                find_stacks(&parser, error) &&
                (parser.times.count ? count_times : count_hits)(&parser, error);
    fg_frame_builder_free(&parser.builder);
    fg_names_free(&parser.texts);
    free(parser.children.items);
    free(parser.nodes.items);
    fg_map_free(&parser.indexes);
    fg_map_free(&parser.parents);
    free(parser.samples.items);
    free(parser.times.items);
    return done;
}

/* Chrome's traces and heap profiles have call frames too. */
static bool probe_cpuprofile(struct fg_text head)
{
    return fg_json_starts_object(head) && fg_text_find(head, "\"nodes\"") &&
           fg_text_find(head, "\"callFrame\"") && !fg_text_find(head, "\"traceEvents\"");
}

const struct fg_reader fg_cpuprofile_reader = {
    .name = "cpuprofile",
    .probe = probe_cpuprofile,
    .read = read_cpuprofile,
    .has_signature = true,
    .marks_threads = true,
};
