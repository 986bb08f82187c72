#include "collapse/format/json/speedscope_file.h"

#include "base/lines.h"
#include "base/number.h"
#include "collapse/format/budget.h"
#include "collapse/format/json/walk.h"

#include <inttypes.h>

#define REMEDY "; save the profile again"

enum field {
    ANNOTATION,
    FRAME,
    FRAME_NAME,
    FRAME_FILE,
    FRAME_LINE,
    FRAME_TRAITS,
    TRACK,
    TRACK_NAME,
    TRACK_UNIT,
    SAMPLE,
    SAMPLE_FRAME,
    WEIGHT,
    EVENT,
    EVENT_TYPE,
    EVENT_FRAME,
    EVENT_TIME,
};

static const char *const paths[] = {
    [ANNOTATION] = ".fgraph[]",
    [FRAME] = ".shared.frames[]",
    [FRAME_NAME] = ".shared.frames[].name",
    [FRAME_FILE] = ".shared.frames[].file",
    [FRAME_LINE] = ".shared.frames[].line",
    [FRAME_TRAITS] = ".shared.frames[].fgraph",
    [TRACK] = ".profiles[]",
    [TRACK_NAME] = ".profiles[].name",
    [TRACK_UNIT] = ".profiles[].unit",
    [SAMPLE] = ".profiles[].samples[]",
    [SAMPLE_FRAME] = ".profiles[].samples[][]",
    [WEIGHT] = ".profiles[].weights[]",
    [EVENT] = ".profiles[].events[]",
    [EVENT_TYPE] = ".profiles[].events[].type",
    [EVENT_FRAME] = ".profiles[].events[].frame",
    [EVENT_TIME] = ".profiles[].events[].at",
};

struct event {
    bool opens;
    fg_frame_id frame;
    struct fg_count time;
};

/* The frame, track, stack and event being read. */
struct parser {
    struct fg_speedscope_file *file;
    struct fg_budget budget;
    struct fg_speedscope_frame frame;
    struct fg_speedscope_track track;
    size_t weight_count;
    fg_stack_id stack;
    size_t depth; /* of the stack */
    struct event event, previous;
};

static struct fg_speedscope_span *span_at(struct parser *parser, size_t index_in_track)
{
    size_t index = parser->track.first_span + index_in_track;
    fg_vector_extend(&parser->file->spans, index + 1);
    return &parser->file->spans.items[index];
}

static bool to_count(struct fg_text value, struct fg_count *count, struct fg_error *error)
{
    return fg_count_parse(value, count) == FG_COUNT_VALID ||
           fg_json_refuse(value, "a number from 0 to 2^64", error);
}

static bool to_frame(struct fg_text value, fg_frame_id *frame, struct fg_error *error)
{
    uint64_t index = 0;
    bool is_valid = fg_text_to_decimal(value, &index) && index < UINT32_MAX;
    *frame = (fg_frame_id)index;
    return is_valid || fg_json_refuse(value, "a frame's number", error);
}

/* Fails if the difference would be negative. */
static bool subtract(struct fg_count a, struct fg_count b, struct fg_count *difference)
{
    bool borrows = a.fraction < b.fraction;
    difference->whole = a.whole - b.whole - borrows;
    difference->fraction = a.fraction + borrows * fg_power_of_ten(FG_FRACTION_DIGITS) - b.fraction;
    return a.whole > b.whole || (a.whole == b.whole && !borrows);
}

static bool end_event(struct parser *parser, struct fg_error *error)
{
    struct fg_stacks *stacks = &parser->file->stacks;
    struct event event = parser->event;
    struct fg_speedscope_span span = {parser->stack, parser->previous.time};
    if (!subtract(event.time, span.start, &span.weight))
        return fg_fail(error, "an event is earlier than the one before it" REMEDY);
    if (span.stack != FG_ROOT_STACK) {
        *span_at(parser, parser->track.span_count++) = span;
        parser->weight_count++;
    }
    struct fg_stack top = fg_stacks_get(stacks, span.stack);
    if (!event.opens && (span.stack == FG_ROOT_STACK || top.frame != event.frame))
        return fg_fail(error, "frame %" PRIu32 " is closed, but is not the last one open" REMEDY,
                       event.frame);
    parser->stack = event.opens ? fg_stacks_child(stacks, span.stack, event.frame) : top.parent;
    parser->depth = event.opens ? parser->depth + 1 : parser->depth - 1;
    parser->previous = event;
    parser->track.has_events = true;
    return true;
}

static bool end_track(struct parser *parser, struct fg_error *error)
{
    struct fg_speedscope_file *file = parser->file;
    if (parser->weight_count != parser->track.span_count)
        return fg_fail(error, "a profile has %zu samples but %zu weights" REMEDY,
                       parser->track.span_count, parser->weight_count);
    if (parser->stack != FG_ROOT_STACK)
        return fg_fail(error, "a profile ends with frames still open" REMEDY);
    fg_vector_push(&file->tracks, parser->track);
    *parser = (struct parser){
        .file = file, .budget = parser->budget, .track.first_span = file->spans.count};
    return true;
}

/* Where the field's text is stored, or NULL if it is not a text field. */
static fg_name_id *text_of(struct parser *parser, enum field field)
{
    fg_name_id *const texts[FG_COUNT(paths)] = {
        [FRAME_NAME] = &parser->frame.name, [FRAME_FILE] = &parser->frame.file,
        [FRAME_LINE] = &parser->frame.line, [FRAME_TRAITS] = &parser->frame.traits,
        [TRACK_NAME] = &parser->track.name, [TRACK_UNIT] = &parser->track.unit,
    };
    return texts[field];
}

static bool take_value(void *context, size_t field, struct fg_text value, struct fg_error *error)
{
    struct parser *parser = context;
    struct fg_speedscope_file *file = parser->file;
    fg_frame_id frame = 0;
    switch (field) {
    case ANNOTATION:
        fg_vector_push(&file->annotations, fg_names_intern(&file->texts, value));
        return true;
    case FRAME:
        fg_vector_push(&file->frames, parser->frame);
        parser->frame = (struct fg_speedscope_frame){0};
        return true;
    case TRACK:
        return end_track(parser, error);
    case SAMPLE:
        span_at(parser, parser->track.span_count++)->stack = parser->stack;
        parser->stack = FG_ROOT_STACK;
        parser->depth = 0;
        return !value.length || fg_json_refuse(value, "a list of frames", error);
    case SAMPLE_FRAME:
        if (!to_frame(value, &frame, error))
            return false;
        parser->stack = fg_stacks_child(&file->stacks, parser->stack, frame);
        parser->depth++;
        return true;
    case WEIGHT:
        return to_count(value, &span_at(parser, parser->weight_count++)->weight, error);
    case EVENT:
        return end_event(parser, error);
    case EVENT_TYPE:
        parser->event.opens = fg_text_is(value, "O");
        return true;
    case EVENT_FRAME:
        return to_frame(value, &parser->event.frame, error);
    case EVENT_TIME:
        return to_count(value, &parser->event.time, error);
    default:
        *text_of(parser, (enum field)field) = fg_names_intern(&file->texts, value);
        return true;
    }
}

static bool take_within_limits(void *context, size_t field, struct fg_text value,
                               struct fg_error *error)
{
    struct parser *parser = context;
    const struct fg_speedscope_file *file = parser->file;
    if (!take_value(parser, field, value, error))
        return false;
    if (parser->depth > FG_DEPTH_LIMIT)
        return fg_fail(error, FG_TOO_DEEP);
    size_t rows = file->stacks.rows.count + file->frames.count + file->tracks.count;
    parser->budget.spent = FG_ROW_COST * rows + FG_RECORD_COST * file->annotations.count +
                           file->spans.count * sizeof *file->spans.items;
    return fg_budget_check(&parser->budget, error);
}

bool fg_speedscope_parse(struct fg_speedscope_file *file, struct fg_stream *stream,
                         struct fg_error *error)
{
    *file = (struct fg_speedscope_file){0};
    fg_names_intern(&file->texts, FG_TEXT(""));
    fg_stacks_init(&file->stacks);
    struct parser parser = {.file = file, .budget = {stream}};
    if (!fg_json_walk(stream, paths, FG_COUNT(paths), take_within_limits, &parser, error))
        return false;
    for (fg_stack_id id = 1; id < file->stacks.rows.count; id++) {
        fg_frame_id frame = fg_stacks_get(&file->stacks, id).frame;
        if (frame >= file->frames.count)
            return fg_fail(error, "it uses frame %" PRIu32 ", but has only %zu" REMEDY, frame,
                           file->frames.count);
    }
    return true;
}

void fg_speedscope_free(struct fg_speedscope_file *file)
{
    fg_names_free(&file->texts);
    free(file->frames.items);
    fg_stacks_free(&file->stacks);
    free(file->spans.items);
    free(file->tracks.items);
    free(file->annotations.items);
}
