#include "collapse/format/json/v8_profile.h"

#include "collapse/format/json/walk.h"

#include <inttypes.h>

#define APPEND(vector, more)                                                                       \
    for (size_t i = 0; i < (more)->count; i++)                                                     \
    fg_vector_push(vector, (more)->items[i])

void fg_v8_profile_free(struct fg_v8_profile *profile)
{
    free(profile->nodes.items);
    free(profile->links.items);
    free(profile->ticks.items);
    free(profile->samples.items);
    free(profile->lines.items);
    free(profile->deltas.items);
}

void fg_v8_profile_append(struct fg_v8_profile *profile, const struct fg_v8_profile *chunk)
{
    if (chunk->lines.count && chunk->lines.count == chunk->samples.count) {
        fg_vector_extend(&profile->lines, profile->samples.count);
        APPEND(&profile->lines, &chunk->lines);
    }
    APPEND(&profile->nodes, &chunk->nodes);
    APPEND(&profile->links, &chunk->links);
    APPEND(&profile->ticks, &chunk->ticks);
    APPEND(&profile->samples, &chunk->samples);
    APPEND(&profile->deltas, &chunk->deltas);
    profile->end = FG_MAX(profile->end, chunk->end);
}

bool fg_v8_profile_check_counts(const struct fg_v8_profile *profile, struct fg_error *error)
{
    return profile->deltas.count == profile->samples.count ||
           fg_fail(error, "it has %zu samples but %zu times" FG_SAVE_AGAIN, profile->samples.count,
                   profile->deltas.count);
}

/* A delta is negative where V8 wrote two samples out of order. */
bool fg_v8_profile_check_times(struct fg_v8_profile *profile, struct fg_error *error)
{
    if (!fg_v8_profile_check_counts(profile, error))
        return false;
    int64_t time = profile->start;
    profile->end = FG_MAX(profile->end, time);
    for (size_t i = 0; i < profile->deltas.count; i++) {
        time += profile->deltas.items[i];
        if (imaxabs(time) > FG_JSON_MAX_TIME)
            return fg_fail(error, "the time of sample %zu is out of range" FG_SAVE_AGAIN, i + 1);
        profile->end = FG_MAX(profile->end, time);
    }
    return true;
}

static void end_node(struct fg_v8_parser *parser)
{
    struct fg_v8_profile *profile = &parser->profile;
    uint64_t id = parser->node.id;
    for (size_t i = parser->first_link; i < profile->links.count; i++)
        profile->links.items[i].parent = id;
    for (size_t i = parser->first_tick; i < profile->ticks.count; i++)
        profile->ticks.items[i].node = id;
    if (parser->parent)
        fg_vector_push(&profile->links, (struct fg_v8_link){.child = id, .parent = parser->parent});
    fg_vector_push(&profile->nodes, parser->node);
    parser->node = (struct fg_v8_node){0};
    parser->parent = 0;
    parser->first_link = profile->links.count;
    parser->first_tick = profile->ticks.count;
}

/* V8 writes a negative number where it knows no line. */
static uint64_t to_line(struct fg_text value, uint64_t added)
{
    uint64_t line;
    return fg_text_to_decimal(value, &line) ? line + added : 0;
}

bool fg_v8_parser_take(struct fg_v8_parser *parser, enum fg_v8_field field, struct fg_text value,
                       struct fg_error *error)
{
    struct fg_v8_profile *profile = &parser->profile;
    struct fg_v8_node *node = &parser->node;
    switch (field) {
    case FG_V8_NODE:
        end_node(parser);
        return true;
    case FG_V8_ID:
        return fg_json_to_whole(value, &node->id, error);
    case FG_V8_NAME:
    case FG_V8_URL:
        *(field == FG_V8_NAME ? &node->name : &node->url) = fg_names_intern(parser->texts, value);
        return true;
    case FG_V8_FIRST_LINE:
        node->first_line = to_line(value, 1);
        return true;
    case FG_V8_HITS:
        return fg_json_to_whole(value, &node->hits, error);
    case FG_V8_CHILD:
        fg_vector_push(&profile->links, (struct fg_v8_link){0});
        return fg_json_to_whole(value, &fg_vector_last(&profile->links).child, error);
    case FG_V8_PARENT:
        return fg_json_to_whole(value, &parser->parent, error);
    case FG_V8_TICK:
        fg_vector_push(&profile->ticks, parser->tick);
        parser->tick = (struct fg_v8_ticks){0};
        return true;
    case FG_V8_TICK_LINE:
        parser->tick.line = to_line(value, 0);
        return true;
    case FG_V8_TICK_COUNT:
        return fg_json_to_whole(value, &parser->tick.count, error);
    case FG_V8_START:
    case FG_V8_END:
        return fg_json_to_time(value, 3, field == FG_V8_END ? &profile->end : &profile->start,
                               error);
    case FG_V8_SAMPLE:
        fg_vector_push(&profile->samples, 0);
        return fg_json_to_whole(value, &fg_vector_last(&profile->samples), error);
    case FG_V8_DELTA:
        fg_vector_push(&profile->deltas, 0);
        return fg_json_to_time(value, 3, &fg_vector_last(&profile->deltas), error);
    case FG_V8_LINE:
        fg_vector_push(&profile->lines, to_line(value, 0));
        return true;
    default:
        return true;
    }
}
