/* metadata.c: the `profile` element of an SVG, which the viewer and fgraph read. */
#include "base/number.h"
#include "diff/timing.h"
#include "profile/wait_kinds.h"
#include "render/picture/links.h"
#include "render/summary/description.h"
#include "render/summary/latency.h"
#include "render/svg/runs.h"

#include <inttypes.h>

static void write_flag(struct fg_xml *xml, const char *name, bool value)
{
    fg_xml_attribute(xml, name, value ? "1" : NULL);
}

/* Omits the attribute if the value is 0. */
static void write_whole(struct fg_xml *xml, const char *name, uint64_t value)
{
    if (value)
        fg_xml_format(xml, name, "%" PRIu64, value);
}

static void write_real(struct fg_xml *xml, const char *name, double value)
{
    if (value > 0)
        fg_xml_format(xml, name, "%.17g", value);
}

static void write_fact(struct fg_xml *xml, const char *label, const char *value)
{
    fg_xml_open(xml, "fact");
    fg_xml_attribute(xml, "label", label);
    fg_xml_attribute(xml, "value", value);
    fg_xml_close_line(xml);
}

/* Whether the recorder counted this, so that no filter can tell the share of a part. */
static bool is_of_whole_run(const char *label)
{
    static const char *const labels[] = {"CPU time", "context switches", "page faults",
                                         "cycles",   "instructions",     "idle"};
    for (size_t i = 0; i < FG_COUNT(labels); i++) {
        if (!strcmp(label, labels[i]))
            return true;
    }
    return false;
}

/* The peak comes from the levels, which --time may have cut since the fact was stored. */
static void write_facts(struct fg_xml *xml, const struct fg_profile *profile)
{
    bool is_part = fg_profile_fact(profile, FG_FILTERS_FACT);
    for (size_t i = 0; i < profile->facts.count; i++) {
        struct fg_fact fact = profile->facts.items[i];
        if (profile->levels.count && !strcmp(fact.label, FG_PEAK_FACT))
            continue;
        char *label = fg_format("%s%s", fact.label,
                                is_part && is_of_whole_run(fact.label) ? " of the whole run" : "");
        write_fact(xml, label, fact.value);
        free(label);
    }
    if (profile->levels.count)
        write_fact(xml, FG_PEAK_FACT, fg_number_bytes((double)fg_profile_peak(profile)).text);
}

/* Adds the last attributes of the `profile` element, and its first children. */
static void write_method(struct fg_xml *xml, const struct fg_change *change,
                         const struct fg_profile *comparison)
{
    const struct fg_change_options *options = &change->options;
    write_real(xml, "scale", change->scale);
    fg_xml_attribute(xml, "scaling",
                     fg_scaling_name(change->is_part ? FG_SCALE_GIVEN : options->scaling));
    write_real(xml, "alpha", options->alpha);
    write_real(xml, "period", options->period);
    write_real(xml, "drift", change->is_part ? change->noise.drift : options->drift);
    fg_xml_attribute(xml, "pairing", options->pairing ? fg_pairing_name(options->pairing) : NULL);
    fg_xml_attribute(xml, "test", fg_test_name(change->test));
    if (change->test)
        fg_runs_write_noise(xml, change);
    struct fg_buffer text = {0};
    for (enum fg_time_kind clock = 0; clock < FG_TIME_KINDS && fg_timing_is_known(comparison);
         clock++) {
        fg_describe_timing(change, comparison, clock, &text);
        write_fact(xml, clock == FG_WALL_TIME ? "wall time" : "CPU time", fg_buffer_string(&text));
        text.count = 0;
    }
    fg_describe_whole(change, comparison, &text);
    if (text.count)
        write_fact(xml, "the total", fg_buffer_string(&text));
    text.count = 0;
    fg_describe_scale(change, &text);
    write_fact(xml, "scale", fg_buffer_string(&text));
    text.count = 0;
    fg_describe_test(change, &text);
    write_fact(xml, "noise", fg_buffer_string(&text));
    fg_buffer_free(&text);
}

static void write_latency(struct fg_xml *xml, const struct fg_latency *latency,
                          const char *function)
{
    fg_xml_open(xml, "latency");
    fg_xml_attribute(xml, "function", function);
    write_whole(xml, "count", latency->count);
    for (size_t i = 0; i < FG_PERCENTILE_COUNT; i++)
        write_whole(xml, fg_percentile_names[i], latency->percentiles[i]);
    fg_xml_close_line(xml);
}

static void write_latencies(struct fg_xml *xml, const struct fg_profile *profile)
{
    struct fg_latencies latencies;
    fg_latencies_build(&latencies, profile);
    if (latencies.count)
        write_latency(xml, &latencies.all, NULL);
    for (size_t i = 0; i < latencies.count; i++) {
        char *name = fg_text_copy(latencies.items[i].name);
        write_latency(xml, &latencies.items[i], name);
        free(name);
    }
    free(latencies.items);
}

static void write_wait_kinds(struct fg_xml *xml)
{
    struct fg_buffer names = {0};
    for (enum fg_wait_kind kind = 0; kind < FG_WAIT_KIND_COUNT; kind++)
        fg_buffer_printf(&names, "%s%s", kind ? "," : "", fg_wait_kind_name(kind));
    fg_xml_attribute(xml, "wait-kinds", fg_buffer_string(&names));
    fg_buffer_free(&names);
}

static void write_time_of_day(struct fg_xml *xml, const struct fg_origin *origin)
{
    write_whole(xml, "epoch", origin->start.epoch);
    fg_xml_attribute(xml, "zone", fg_time_zone(origin->start).text);
    write_whole(xml, "skipped", origin->skipped);
    write_flag(xml, "joined", origin->joined);
}

static void write_description(struct fg_xml *xml, const struct fg_subject *subject,
                              const struct fg_payload *payload)
{
    const struct fg_profile *profile = subject->profile;
    fg_xml_attribute(xml, "unit", fg_unit_name(profile->unit));
    write_whole(xml, "decimals", profile->decimals);
    write_whole(xml, "step", payload->step);
    write_whole(xml, "sample-weight", payload->sample_weight);
    fg_xml_attribute(xml, "event", profile->origin.event);
    fg_xml_attribute(xml, "command", profile->origin.command);
    fg_xml_attribute(xml, "host", profile->origin.host);
    write_flag(xml, "waits", profile->origin.waits);
    if (profile->origin.start.epoch)
        write_time_of_day(xml, &profile->origin);
    write_whole(xml, "duration", profile->origin.duration);
    write_whole(xml, "bucket", payload->bucket);
    if (payload->has_owners)
        write_wait_kinds(xml);
    if (subject->change)
        write_method(xml, subject->change, profile);
    write_facts(xml, profile);
    write_latencies(xml, profile);
    for (const struct fg_note *note = NULL; fg_profile_next_warning(profile, &note);)
        fg_xml_element(xml, "warning", fg_text_of(note->text));
}

static void write_ramp(struct fg_xml *xml, const char *name, bool is_heat, bool negate)
{
    struct fg_buffer ramp = {0};
    for (unsigned shade = 0; shade < FG_RAMP_SIZE; shade++)
        fg_buffer_printf(&ramp, "%s#%06x", shade ? " " : "",
                         is_heat ? fg_heat_color(shade) : fg_change_color(shade, negate));
    fg_xml_attribute(xml, name, fg_buffer_string(&ramp));
    fg_buffer_free(&ramp);
}

static void write_grid(struct fg_xml *xml, const struct fg_heat_grid *grid)
{
    fg_xml_open(xml, "heatmap");
    fg_xml_attribute(xml, "kind", grid->is_latency ? "latency" : "subsecond");
    write_whole(xml, "columns", grid->columns);
    write_whole(xml, "column-time", grid->column_time);
    write_whole(xml, "start", grid->start);
    fg_xml_attribute(xml, "value-unit", grid->value_unit);
    struct fg_buffer edges = {0};
    for (size_t i = 0; i <= grid->rows; i++)
        fg_buffer_printf(&edges, "%s%.17g", i ? " " : "", grid->edges[i]);
    fg_xml_attribute(xml, "edges", fg_buffer_string(&edges));
    fg_buffer_free(&edges);
    fg_xml_close_line(xml);
}

static void write_keys_and_links(struct fg_xml *xml, const struct fg_document *document)
{
    for (size_t i = 0; i < document->coloring.key_count; i++) {
        fg_xml_open(xml, "key");
        fg_xml_format(xml, "color", "#%06x", document->coloring.keys[i].color);
        fg_xml_attribute(xml, "label", document->coloring.keys[i].label);
        fg_xml_close_line(xml);
    }
    const struct fg_subject *subject = document->subject;
    for (size_t i = 0; i < document->used.frames.count; i++) {
        const struct fg_link *link = fg_links_find(
            subject->options->links, &subject->profile->frames, document->used.frames.items[i]);
        if (!link)
            continue;
        fg_xml_open(xml, "link");
        write_whole(xml, "frame", i);
        fg_xml_attribute(xml, "title", link->title);
        fg_xml_attribute(xml, "href", link->href);
        fg_xml_attribute(xml, "target", link->target);
        fg_xml_close_line(xml);
    }
}

static void write_view(struct fg_xml *xml, const struct fg_document *document, const char *title)
{
    const struct fg_render_options *options = document->subject->options;
    fg_xml_open(xml, "view");
    fg_xml_attribute(xml, "title", title);
    fg_xml_attribute(xml, "subtitle", options->subtitle);
    write_flag(xml, "icicle", options->icicle);
    write_flag(xml, "reverse", options->reverse);
    write_flag(xml, "chart", options->chart);
    write_flag(xml, "unfolded", options->min_width.given && !document->grid);
    write_flag(xml, "clock", fg_axis_clock(document->subject).epoch);
    write_flag(xml, "native", options->native && document->folding);
    fg_xml_attribute(xml, "count-name", options->count_name);
    fg_xml_attribute(xml, "name-type", options->name_type);
    write_real(xml, "factor", options->factor);
    write_real(xml, "total", options->total);
    write_whole(xml, "frame-height", options->frame_height);
    write_real(xml, "font-size", options->font_size);
    fg_xml_attribute(xml, "font-family", options->font_family);
    fg_color background[2];
    if (options->background && fg_background_parse(options->background, background))
        fg_xml_format(xml, "background", "#%06x #%06x", background[0], background[1]);
    if (document->subject->change) {
        fg_xml_attribute(xml, "widths", options->widths_after ? "after" : "both");
        fg_xml_attribute(xml, "change", "self");
    }
    if (document->subject->change || document->grid)
        write_ramp(xml, "ramp", document->grid, options->negate);
    if (document->subject->profile->timeline.count)
        write_ramp(xml, "selection-ramp", false, options->negate);
    if (document->grid)
        write_grid(xml, document->grid);
    write_keys_and_links(xml, document);
    fg_xml_close_line(xml);
}

void fg_metadata_write(struct fg_xml *xml, const struct fg_document *document,
                       const struct fg_payload *payload, const char *title)
{
    fg_xml_open(xml, "metadata");
    fg_xml_open(xml, "profile");
    fg_xml_attribute(xml, "xmlns", "urn:fgraph:profile");
    /* A file has the lowest version that describes it, so that earlier releases can read it. */
    fg_xml_attribute(xml, "version", document->subject->change ? "2" : "1");
    write_description(xml, document->subject, payload);
    for (size_t i = 0; i < payload->count; i++) {
        fg_xml_open(xml, "section");
        fg_xml_attribute(xml, "name", payload->sections[i].name);
        fg_xml_raw(xml, fg_buffer_text(&payload->sections[i].text));
        fg_xml_close_line(xml);
    }
    write_view(xml, document, title);
    fg_xml_close(xml);
    fg_xml_close_line(xml);
}
