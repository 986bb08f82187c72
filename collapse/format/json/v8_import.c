/* v8_import.c: from the nodes and samples of a V8 profile to stacks and weights. */
#include "collapse/format/json/v8_profile.h"

/* What is found out about a node. */
struct place {
    fg_stack_id stack; /* FG_NO_STACK until it is known */
    fg_frame_id function;
    size_t next_tick; /* an index plus one, or 0 */
    uint64_t used;    /* of that tick's count */
};

struct sample {
    uint64_t time;
    size_t index;
};

struct import {
    struct fg_importer *importer;
    const struct fg_v8_profile *profile;
    const struct fg_names *texts;
    struct fg_track track;
    struct fg_v8_losses *losses;
    struct fg_map indexes, parents; /* node id -> index in the nodes; parent's id */
    struct fg_map line_stacks;      /* by index and line */
    struct place *places;           /* by index */
};

#define NO_NODE SIZE_MAX

static size_t find_node(const struct import *import, uint64_t id)
{
    const union fg_value *index =
        import->profile->nodes.count ? fg_map_find(&import->indexes, id) : NULL;
    return index ? index->number : NO_NODE;
}

static const union fg_value *parent_id(const struct import *import, size_t node)
{
    return fg_map_find(&import->parents, import->profile->nodes.items[node].id);
}

static size_t find_parent(const struct import *import, size_t node)
{
    const union fg_value *id = parent_id(import, node);
    return id ? find_node(import, id->number) : NO_NODE;
}

/* V8's "(root)" is not a function. */
static fg_stack_id stack_below(const struct import *import, size_t node)
{
    size_t parent = find_parent(import, node);
    if (parent == NO_NODE)
        return parent_id(import, node)
                   ? fg_importer_marker(import->importer, import->track, FG_TRUNCATED)
                   : import->track.root;
    struct fg_text name = fg_names_text(import->texts, import->profile->nodes.items[parent].name);
    return fg_text_is(name, "(root)") ? import->track.root : import->places[parent].stack;
}

/* Where the samples have no lines, --srcline shows the line at which each function starts. */
static void place_node(struct import *import, size_t index)
{
    struct fg_importer *importer = import->importer;
    const struct fg_v8_node *node = &import->profile->nodes.items[index];
    struct fg_text name = fg_names_text(import->texts, node->name);
    struct fg_text url = fg_names_text(import->texts, node->url);
    fg_frame_id frame = fg_importer_script_function(importer, name, url, node->first_line);
    import->places[index].function = frame;
    if (importer->grain == FG_GRAIN_LABELLED_LINE && name.length && !import->profile->lines.count)
        frame = fg_importer_at_line(importer, frame, url, node->first_line);
    import->places[index].stack =
        fg_stacks_child(&importer->profile->stacks, stack_below(import, index), frame);
}

/* Nodes may come in any order, so walk up from each to an ancestor whose stack is known. */
static bool find_stacks(struct import *import, struct fg_error *error)
{
    size_t count = import->profile->nodes.count;
    FG_VECTOR(size_t) ancestors = {0};
    for (size_t i = 0; i < count && !ancestors.count; i++) {
        for (size_t node = i; node != NO_NODE && import->places[node].stack == FG_NO_STACK &&
                              ancestors.count <= count;
             node = find_parent(import, node))
            fg_vector_push(&ancestors, node);
        while (ancestors.count && ancestors.count <= count)
            place_node(import, ancestors.items[--ancestors.count]);
    }
    free(ancestors.items);
    return !ancestors.count || fg_fail(error, "a node is its own ancestor" FG_SAVE_AGAIN);
}

/* Ticks have no times, so they serve only for the sums of lines over the whole profile. */
static void index_nodes(struct import *import)
{
    const struct fg_v8_profile *profile = import->profile;
    for (size_t i = 0; i < profile->nodes.count; i++) {
        fg_map_at(&import->indexes, profile->nodes.items[i].id)->number = i;
        import->places[i].stack = FG_NO_STACK;
    }
    for (size_t i = 0; i < profile->links.count; i++)
        fg_map_at(&import->parents, profile->links.items[i].child)->number =
            profile->links.items[i].parent;
    if (import->importer->grain < FG_GRAIN_LINE || import->importer->window.given)
        return;
    for (size_t i = profile->ticks.count; i--;) {
        size_t node = find_node(import, profile->ticks.items[i].node);
        if (node != NO_NODE)
            import->places[node].next_tick = i + 1;
    }
}

/* Takes up to `*count` of the node's ticks at one line. Returns the line, or 0 if none is left. */
static uint64_t take_ticks(struct import *import, size_t node, uint64_t *count)
{
    const struct fg_v8_profile *profile = import->profile;
    struct place *place = &import->places[node];
    for (; place->next_tick && place->next_tick <= profile->ticks.count; place->next_tick++) {
        const struct fg_v8_ticks *ticks = &profile->ticks.items[place->next_tick - 1];
        if (ticks->node != profile->nodes.items[node].id)
            break;
        if (place->used < ticks->count) {
            *count = FG_MIN(*count, ticks->count - place->used);
            place->used += *count;
            return ticks->line;
        }
        place->used = 0;
    }
    return 0;
}

static fg_stack_id stack_at_line(struct import *import, size_t node, uint64_t line)
{
    struct place place = import->places[node];
    if (import->importer->grain == FG_GRAIN_FUNCTION || !line || line > UINT32_MAX)
        return place.stack;
    union fg_value *stack = fg_map_at(&import->line_stacks, (uint64_t)node << 32 | line);
    if (!stack->number) {
        struct fg_stacks *stacks = &import->importer->profile->stacks;
        struct fg_text url = fg_names_text(import->texts, import->profile->nodes.items[node].url);
        stack->number =
            fg_stacks_child(stacks, fg_stacks_get(stacks, place.stack).parent,
                            fg_importer_at_line(import->importer, place.function, url, line));
    }
    return (fg_stack_id)stack->number;
}

static fg_stack_id stack_of_sample(struct import *import, size_t index)
{
    const struct fg_v8_profile *profile = import->profile;
    size_t node = find_node(import, profile->samples.items[index]);
    if (node == NO_NODE) {
        if (!import->losses->samples++)
            import->losses->first_node = profile->samples.items[index];
        return fg_importer_marker(import->importer, import->track, "[unknown]");
    }
    uint64_t one = 1;
    return stack_at_line(import, node,
                         index < profile->lines.count ? profile->lines.items[index]
                                                      : take_ticks(import, node, &one));
}

static int compare_samples(const void *left, const void *right)
{
    const struct sample *a = left, *b = right;
    return a->time != b->time ? FG_COMPARE(a->time, b->time) : FG_COMPARE(a->index, b->index);
}

static void add_samples(struct import *import, uint64_t offset)
{
    const struct fg_v8_profile *profile = import->profile;
    size_t count = profile->samples.count;
    struct sample *samples = FG_NEW(struct sample, count + 1);
    int64_t time = 0;
    for (size_t i = 0; i < count; i++) {
        time += profile->deltas.items[i];
        samples[i] = (struct sample){.time = (uint64_t)FG_MAX(time, 0), .index = i};
    }
    qsort(samples, count, sizeof *samples, compare_samples);
    samples[count].time = (uint64_t)(profile->end - profile->start);
    for (size_t i = 0; i < count; i++)
        fg_importer_add_sample(import->importer,
                               (struct fg_timed_sample){
                                   .time = offset + samples[i].time,
                                   .weight = samples[i + 1].time - samples[i].time,
                                   .stack = stack_of_sample(import, samples[i].index),
                                   .samples = 1,
                                   .tid = import->track.tid,
                               });
    free(samples);
}

static void add_untimed(struct import *import, fg_stack_id stack, uint64_t count)
{
    fg_column_add(&import->importer->profile->columns[FG_WEIGHTS], stack, count);
    fg_column_add(&import->importer->profile->columns[FG_SAMPLES], stack, count);
}

static void add_hits(struct import *import)
{
    const struct fg_v8_profile *profile = import->profile;
    bool has_hits = false;
    for (size_t node = 0; node < profile->nodes.count; node++) {
        for (uint64_t left = profile->nodes.items[node].hits, count; (count = left);
             left -= count) {
            uint64_t line = take_ticks(import, node, &count);
            add_untimed(import, stack_at_line(import, node, line), count);
            has_hits = true;
        }
    }
    for (size_t i = 0; !has_hits && i < profile->samples.count; i++)
        add_untimed(import, stack_of_sample(import, i), 1);
}

bool fg_v8_import(struct fg_importer *importer, const struct fg_v8_profile *profile,
                  const struct fg_names *texts, struct fg_track track, uint64_t offset,
                  struct fg_v8_losses *losses, struct fg_error *error)
{
    struct import import = {
        .importer = importer,
        .profile = profile,
        .texts = texts,
        .track = track,
        .losses = losses,
        .places = FG_NEW(struct place, profile->nodes.count),
    };
    index_nodes(&import);
    bool done = find_stacks(&import, error);
    if (done && profile->deltas.count)
        add_samples(&import, offset);
    else if (done)
        add_hits(&import);
    fg_map_free(&import.indexes);
    fg_map_free(&import.parents);
    fg_map_free(&import.line_stacks);
    free(import.places);
    return done;
}
