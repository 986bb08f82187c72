/* payload.c: the sections that hold the profile in an SVG. */
#include "base/base64.h"
#include "base/deflate.h"
#include "render/summary/amount.h"
#include "render/svg/details.h"
#include "render/svg/entries.h"
#include "render/svg/lines.h"
#include "render/svg/runs.h"

static struct fg_buffer *add_section(struct fg_payload *payload, const char *name)
{
    payload->sections[payload->count].name = name;
    return &payload->sections[payload->count++].text;
}

/* A heat map's limits may have left out weight since the lines were summed. */
static void add_lines(struct fg_payload *payload, const struct fg_subject *subject,
                      struct fg_names *names)
{
    const struct fg_line_table *table = &subject->profile->lines;
    struct fg_line_encoder encoder = {table, names};
    if (table->whole != subject->profile->columns[FG_WEIGHTS].total)
        return;
    if (table->sums.count)
        fg_encode_lines(add_section(payload, "lines"), encoder);
    if (subject->options->embeds_source && table->texts.entries.count)
        fg_encode_source(add_section(payload, "source"), encoder);
    if (subject->options->embeds_source && table->instructions.count)
        fg_encode_instructions(add_section(payload, "instructions"), encoder);
}

static void add_frames(struct fg_payload *payload, const struct fg_document *document)
{
    const struct fg_frames *table = &document->subject->profile->frames;
    struct fg_buffer *frames = add_section(payload, "frames"),
                     *colors = add_section(payload, "colors");
    struct fg_names names = {0};
    fg_names_intern(&names, FG_TEXT(""));
    fg_buffer_add_varint(frames, document->used.frames.count);
    for (size_t i = 0; i < document->used.frames.count; i++) {
        fg_frame_id id = document->used.frames.items[i];
        fg_buffer_add_varint(frames, fg_names_intern(&names, fg_frames_name(table, id)));
        fg_buffer_add_varint(frames, fg_names_intern(&names, fg_frames_module(table, id)));
        fg_buffer_add_varint(frames, fg_frames_get(table, id).kind);
        fg_buffer_add_varint(frames, fg_frames_get(table, id).flags);
        for (int shift = 16; shift >= 0; shift -= 8)
            fg_vector_push(colors, (char)(document->coloring.of_frame[id] >> shift));
    }
    add_lines(payload, document->subject, &names);
    struct fg_buffer *section = add_section(payload, "names");
    fg_buffer_add_varint(section, names.texts.count);
    for (size_t i = 0; i < names.texts.count; i++) {
        fg_buffer_add_varint(section, names.texts.items[i].length);
        fg_buffer_add(section, names.texts.items[i]);
    }
    fg_names_free(&names);
}

static void add_shown(struct fg_payload *payload, const struct fg_document *document)
{
    struct fg_buffer *section = add_section(payload, "shown");
    const struct fg_numbering *used = &document->used;
    for (size_t i = 0; i < used->frames.count; i++)
        fg_buffer_add_varint(section,
                             used->numbers[document->folding->shown[used->frames.items[i]]]);
}

static void add_column(struct fg_buffer *section, const struct fg_tree *tree,
                       const struct fg_column *column, uint64_t step)
{
    for (size_t i = 0; i < tree->count; i++) {
        uint64_t value = fg_column_get(column, tree->nodes[i].stack);
        fg_buffer_add_varint(section, value ? value / step : 0);
    }
}

static void add_nodes(struct fg_payload *payload, const struct fg_document *document)
{
    const struct fg_profile *profile = document->subject->profile;
    const struct fg_tree *tree = document->tree;
    struct fg_buffer *nodes = add_section(payload, "nodes"), *shape = add_section(payload, "shape");
    fg_buffer_add_varint(shape, tree->count);
    for (size_t i = 0; i < tree->count; i++) {
        fg_buffer_add_varint(shape, i ? tree->nodes[i - 1].depth + 1 - tree->nodes[i].depth : 0);
        fg_buffer_add_varint(
            nodes,
            document->used.numbers[fg_stacks_get(&profile->stacks, tree->nodes[i].stack).frame]);
    }
    for (enum fg_column_id id = 0; id < FG_COLUMN_COUNT; id++) {
        bool is_weights = id == FG_WEIGHTS || (id == FG_BASELINE_WEIGHTS && profile->is_comparison);
        if (!is_weights && !profile->columns[id].total)
            continue;
        add_column(add_section(payload, fg_column_name(id)), tree, &profile->columns[id],
                   is_weights ? payload->step : 1);
    }
}

static void add_threads(struct fg_payload *payload, const struct fg_entries *entries)
{
    bool has_tids = false;
    for (size_t i = 0; i < entries->count; i++)
        has_tids |= entries->items[i].tid != 0;
    struct fg_buffer *section = has_tids ? add_section(payload, "timeline-threads") : NULL;
    for (size_t i = 0; section && i < entries->count; i++)
        fg_buffer_add_varint(section, entries->items[i].tid);
}

static void add_timeline(struct fg_payload *payload, const struct fg_document *document)
{
    struct fg_entries entries;
    fg_entries_build(&entries, document);
    payload->bucket = entries.bucket;
    struct fg_buffer *section = add_section(payload, "timeline");
    /* A reader that knows no calls would take these times for those of the samples. */
    if (document->subject->profile->calls.count) {
        fg_buffer_add_varint(section, 0);
        fg_encode_calls(add_section(payload, "calls"), document);
        section = add_section(payload, "call-timeline");
    }
    fg_buffer_add_varint(section, entries.count);
    for (size_t i = 0; i < entries.count; i++)
        fg_buffer_add_varint(section, entries.items[i].time - (i ? entries.items[i - 1].time : 0));
    for (size_t i = 0; i < entries.count; i++)
        fg_buffer_add_varint(section, entries.items[i].node);
    for (size_t i = 0; i < entries.count; i++)
        fg_buffer_add_varint(section, entries.items[i].weight / payload->step);
    bool has_counts = entries.bucket;
    for (size_t i = 0; i < entries.count; i++)
        has_counts |= entries.items[i].samples > 1;
    section = has_counts ? add_section(payload, "timeline-samples") : NULL;
    for (size_t i = 0; section && i < entries.count; i++)
        fg_buffer_add_varint(section, entries.items[i].samples);
    add_threads(payload, &entries);
    free(entries.items);
}

static void add_runs(struct fg_payload *payload, const struct fg_document *document)
{
    struct fg_buffer unobserved = {0};
    if (fg_runs_encode(add_section(payload, "run-entries"), &unobserved, document, payload->step))
        *add_section(payload, "run-unobserved") = unobserved;
    else
        fg_buffer_free(&unobserved);
}

static void add_cells(struct fg_payload *payload, const struct fg_heat_grid *grid)
{
    struct fg_buffer *cells = add_section(payload, "cells");
    for (size_t i = 0; i < grid->columns * grid->rows; i++)
        fg_buffer_add_varint(cells, grid->cells[i]);
    fg_buffer_add_bytes(add_section(payload, "shades"), grid->shades, grid->columns * grid->rows);
}

static void pack_sections(struct fg_payload *payload, unsigned jobs)
{
    struct fg_buffer *texts[FG_COUNT(payload->sections)];
    for (size_t i = 0; i < payload->count; i++)
        texts[i] = &payload->sections[i].text;
    fg_deflate_all(texts, payload->count, jobs);
    for (size_t i = 0; i < payload->count; i++) {
        struct fg_buffer packed = *texts[i];
        *texts[i] = (struct fg_buffer){0};
        fg_base64_encode(texts[i], fg_buffer_text(&packed));
        fg_buffer_free(&packed);
    }
}

void fg_payload_build(struct fg_payload *payload, const struct fg_document *document)
{
    const struct fg_subject *subject = document->subject;
    const struct fg_profile *profile = subject->profile;
    *payload = (struct fg_payload){.step = fg_profile_step(profile),
                                   .sample_weight = fg_amount_format_of(subject).period};
    add_nodes(payload, document);
    if (profile->calls.count ||
        (profile->timeline.count && (profile->origin.timed || subject->options->chart)))
        add_timeline(payload, document);
    if (profile->levels.count)
        fg_encode_levels(add_section(payload, "levels"), profile);
    struct fg_ownership *owners = subject->change ? NULL : fg_profile_find_owners(profile);
    if (owners)
        fg_encode_owners(add_section(payload, "owners"), document, owners);
    payload->has_owners = owners;
    free(owners);
    add_frames(payload, document);
    if (document->folding)
        add_shown(payload, document);
    if (subject->change)
        add_runs(payload, document);
    if (document->grid)
        add_cells(payload, document->grid);
    pack_sections(payload, subject->options->jobs);
}

void fg_payload_free(struct fg_payload *payload)
{
    for (size_t i = 0; i < payload->count; i++)
        fg_buffer_free(&payload->sections[i].text);
}
