/* svg.c: the reader of SVGs: fgraph's own, and those of flamegraph.pl and inferno. */
#include "base/number.h"
#include "collapse/format/reader.h"
#include "collapse/format/svg/attributes.h"
#include "collapse/format/svg/boxes.h"
#include "collapse/format/svg/decode.h"

#include <libxml/parser.h>
#include <math.h>

enum { FORMAT_VERSION = 2, BLOCK_SIZE = 256 * 1024, MAX_DECIMALS = 18, MAX_NESTING = 100 };

struct reading {
    struct fg_profile *profile;
    struct fg_error *error;
    bool failed;
    bool has_profile, has_picture;
    bool keeps_text;
    size_t depth;
    struct fg_buffer text, title, section_name, value;
    struct fg_sections sections;
    struct fg_drawn_boxes boxes;
    struct fg_budget budget;
};

static void charge(struct reading *reading, uint64_t cost)
{
    reading->failed = reading->failed || !fg_budget_charge(&reading->budget, cost, reading->error);
}

static void replace_string(char **string, const char *value)
{
    free(*string);
    *string = value ? fg_format("%s", value) : NULL;
}

static struct fg_change_options judgement_of(struct fg_attributes attributes)
{
    struct fg_change_options options = {
        .scale = fmax(fg_attribute_real(attributes, "scale"), 0),
        .alpha = fg_attribute_real(attributes, "alpha"),
        .period = fg_attribute_real(attributes, "period"),
        .drift = fmax(fg_attribute_real(attributes, "drift"), 0),
        .untested = !strcmp(fg_attribute_text(attributes, "test"), "none"),
    };
    while (options.scaling < FG_SCALE_GIVEN &&
           strcmp(fg_attribute_text(attributes, "scaling"), fg_scaling_name(options.scaling)) != 0)
        options.scaling++;
    for (enum fg_pairing pairing = 0; pairing < FG_PAIRING_COUNT; pairing++) {
        if (!strcmp(fg_attribute_text(attributes, "pairing"), fg_pairing_name(pairing)))
            options.pairing = pairing;
    }
    return options;
}

static void open_profile(struct reading *reading, struct fg_attributes attributes)
{
    struct fg_profile *profile = reading->profile;
    struct fg_origin *origin = &profile->origin;
    reading->has_profile = true;
    if (fg_attribute_whole(attributes, "version", 0) > FORMAT_VERSION)
        reading->failed = !fg_fail(reading->error, "a later fgraph wrote it; upgrade this one");
    for (enum fg_unit unit = 0; unit < FG_UNIT_COUNT; unit++)
        profile->unit = strcmp(fg_attribute_text(attributes, "unit"), fg_unit_name(unit))
                            ? profile->unit
                            : unit;
    profile->decimals =
        (unsigned)FG_MIN(fg_attribute_whole(attributes, "decimals", 0), MAX_DECIMALS);
    reading->sections.step = fg_attribute_whole(attributes, "step", 1);
    replace_string(&origin->event, fg_attribute(attributes, "event"));
    replace_string(&origin->command, fg_attribute(attributes, "command"));
    replace_string(&origin->host, fg_attribute(attributes, "host"));
    origin->waits = fg_attribute_whole(attributes, "waits", 0);
    origin->start =
        fg_time_of_day_of(fg_attribute_whole(attributes, "epoch", 0),
                          fg_time_zone_parse(fg_text_of(fg_attribute_text(attributes, "zone"))));
    origin->skipped = fg_attribute_whole(attributes, "skipped", 0);
    origin->joined = fg_attribute_whole(attributes, "joined", 0);
    origin->duration = fg_attribute_whole(attributes, "duration", 0);
    origin->bucket = fg_attribute_whole(attributes, "bucket", 0);
    origin->judged = judgement_of(attributes);
}

/* Skips the facts of a diff or a heat map that are recomputed when it is drawn. */
static void open_fact(struct reading *reading, struct fg_attributes attributes)
{
    static const char *const derived[] = {"the total", "scale", "noise", "p50", "p99", "max"};
    for (size_t i = 0; i < FG_COUNT(derived); i++) {
        if (!strcmp(fg_attribute_text(attributes, "label"), derived[i]))
            return;
    }
    if (reading->profile->origin.judged.pairing &&
        fg_text_ends(fg_text_of(fg_attribute_text(attributes, "label")), " time"))
        return;
    char *label = fg_format("%s", fg_attribute_text(attributes, "label"));
    fg_profile_add_fact(reading->profile, label, "%s", fg_attribute_text(attributes, "value"));
    free(label);
}

static void open_heatmap(struct reading *reading, struct fg_attributes attributes)
{
    struct fg_sections *sections = &reading->sections;
    sections->start = fg_attribute_whole(attributes, "start", 0);
    sections->column_time = fg_attribute_whole(attributes, "column-time", 1);
    char *end;
    for (const char *at = fg_attribute_text(attributes, "edges");; at = end) {
        double edge = strtod(at, &end);
        if (end == at || !isfinite(edge))
            break;
        fg_vector_push(&sections->edges, edge);
    }
    const char *unit = fg_attribute(attributes, "value-unit");
    fg_name_id id;
    /* Without stacks there is no event, so that field holds the unit of the values. */
    bool has_no_stacks = !fg_names_find(&sections->names, FG_TEXT("timeline"), &id);
    if (has_no_stacks)
        replace_string(&reading->profile->origin.event, unit ? unit : "ns");
}

static void open_rectangle(struct reading *reading, struct fg_attributes attributes)
{
    /* inferno gives positions in percent. Scale them to roughly pixels. */
    double scale = strchr(fg_attribute_text(attributes, "x"), '%') ? 1000 : 1;
    struct fg_drawn_box box = {scale * fg_attribute_real(attributes, "x"),
                               fg_attribute_real(attributes, "y"),
                               scale * fg_attribute_real(attributes, "width")};
    fg_drawn_boxes_add(&reading->boxes, reading->profile, fg_buffer_text(&reading->title), box);
    reading->title.count = 0;
}

/* Early versions of flamegraph.pl wrote no <title>, only a handler that shows the same text. It is
 * on the box or on its group. */
static void take_status_line(struct reading *reading, struct fg_attributes attributes)
{
    struct fg_text handler = fg_text_of(fg_attribute_text(attributes, "onmouseover"));
    if (fg_text_drop_prefix(&handler, "s('") && fg_text_drop_suffix(&handler, "')")) {
        reading->title.count = 0;
        fg_buffer_add(&reading->title, handler);
    }
}

static bool is_own(const xmlChar *namespace)
{
    return xmlStrEqual(namespace, BAD_CAST "urn:fgraph:profile");
}

static void open_element(void *context, const xmlChar *local_name, const xmlChar *prefix,
                         const xmlChar *namespace, int namespace_count, const xmlChar **namespaces,
                         int count, int defaulted, const xmlChar **fields)
{
    (void)prefix, (void)namespace_count, (void)namespaces;
    struct reading *reading = context;
    /* A DTD's defaults come last. One long default could be read again for every element. */
    struct fg_attributes attributes = {fields, count - defaulted, &reading->value};
    struct fg_text name = fg_text_of((const char *)local_name);
    charge(reading, is_own(namespace) && !fg_text_is(name, "link") ? FG_RECORD_COST : FG_ROW_COST);
    if (++reading->depth > MAX_NESTING && !reading->failed)
        reading->failed =
            !fg_fail(reading->error, "it is nested deeper than the limit of %d", MAX_NESTING);
    reading->text.count = 0;
    reading->keeps_text = is_own(namespace) || fg_text_is(name, "title");
    if (!is_own(namespace)) {
        reading->has_picture |= !strcmp(fg_attribute_text(attributes, "id"), "picture");
        if (fg_text_is(name, "g") || (fg_text_is(name, "rect") && !reading->title.count))
            take_status_line(reading, attributes);
        if (fg_text_is(name, "rect") && !reading->has_picture)
            open_rectangle(reading, attributes);
    } else if (fg_text_is(name, "profile")) {
        open_profile(reading, attributes);
    } else if (fg_text_is(name, "fact")) {
        open_fact(reading, attributes);
    } else if (fg_text_is(name, "heatmap")) {
        open_heatmap(reading, attributes);
    } else if (fg_text_is(name, "section")) {
        reading->section_name.count = 0;
        fg_buffer_add(&reading->section_name, fg_text_of(fg_attribute_text(attributes, "name")));
    }
}

static void close_element(void *context, const xmlChar *local_name, const xmlChar *prefix,
                          const xmlChar *namespace)
{
    (void)prefix;
    struct reading *reading = context;
    struct fg_text name = fg_text_of((const char *)local_name);
    const char *text = fg_buffer_string(&reading->text);
    reading->depth--;
    if (is_own(namespace) && fg_text_is(name, "section") && !reading->failed)
        reading->failed = !fg_sections_add(
            &reading->sections, fg_buffer_string(&reading->section_name), text, reading->error);
    if (is_own(namespace) && fg_text_is(name, "warning"))
        fg_profile_note(reading->profile, FG_WARNING, "%s", text);
    /* The document's own title does not belong to a box. */
    if (fg_text_is(name, "title") && reading->depth > 1) {
        reading->title.count = 0;
        fg_buffer_add(&reading->title, fg_text_trim(fg_text_of(text)));
    }
    reading->keeps_text = false;
}

static void take_text(void *context, const xmlChar *text, int length)
{
    struct reading *reading = context;
    if (!reading->keeps_text)
        return;
    charge(reading, (uint64_t)length);
    fg_buffer_add_bytes(&reading->text, text, (size_t)length);
}

/* The second argument became const in libxml2 2.12, so this is cast where it is installed. */
static void take_error(void *context, const xmlError *xml_error)
{
    struct reading *reading = context;
    if (reading->failed || xml_error->level != XML_ERR_FATAL)
        return;
    const char *message = xml_error->message ? xml_error->message : "";
    reading->failed =
        !fg_fail(reading->error, "line %d: the SVG is cut short or damaged (%.*s); copy it again",
                 xml_error->line, (int)strcspn(message, "\n"), message);
}

/* With no handler for them, entities are never declared, and nothing outside the file is loaded. */
static bool parse(struct reading *reading, struct fg_stream *stream)
{
    xmlSAXHandler handler = {
        .initialized = XML_SAX2_MAGIC,
        .startElementNs = open_element,
        .endElementNs = close_element,
        .characters = take_text,
        .cdataBlock = take_text,
        .serror = (xmlStructuredErrorFunc)take_error,
    };
    xmlInitParser();
    xmlParserCtxtPtr parser =
        fg_allocated(xmlCreatePushParserCtxt(&handler, reading, NULL, 0, NULL));
    xmlCtxtUseOptions(parser, XML_PARSE_NONET);
    struct fg_attribute_counter counter = {0};
    for (struct fg_text block = FG_TEXT(" "); block.length && !reading->failed;) {
        reading->failed = !fg_stream_peek(stream, BLOCK_SIZE, &block, reading->error) ||
                          !fg_attributes_count(&counter, block, reading->error);
        if (reading->failed)
            break;
        xmlParseChunk(parser, block.data, (int)block.length, !block.length);
        fg_stream_drop(stream, block.length);
    }
    xmlFreeDoc(parser->myDoc);
    xmlFreeParserCtxt(parser);
    return !reading->failed;
}

static bool decode(struct reading *reading)
{
    if (reading->has_profile)
        return fg_sections_decode(&reading->sections, reading->profile, &reading->budget,
                                  reading->error);
    if (reading->has_picture)
        return fg_fail(reading->error,
                       "it is only a picture, as --no-javascript makes; use the recording");
    return fg_drawn_boxes_stack(&reading->boxes, reading->profile, reading->error);
}

static bool read_svg(struct fg_input *input, struct fg_profile *profile, struct fg_error *error)
{
    struct reading reading = {.profile = profile, .error = error, .budget = {input->stream}};
    reading.sections.wants_timeline = input->options->keep_timeline || input->options->window.given;
    reading.sections.wants_lines = input->options->naming.positions;
    bool done = parse(&reading, input->stream) && decode(&reading);
    /* A profile without a unit came from folded text, which does not mark threads. */
    input->marks_threads = reading.has_profile && profile->unit != FG_UNIT_UNKNOWN;
    fg_buffer_free(&reading.text);
    fg_buffer_free(&reading.title);
    fg_buffer_free(&reading.section_name);
    fg_buffer_free(&reading.value);
    fg_sections_free(&reading.sections);
    free(reading.boxes.items);
    return done;
}

static bool probe_svg(struct fg_text head)
{
    return (fg_text_starts(head, "<?xml") || fg_text_starts(head, "<svg") ||
            fg_text_starts(head, "<!DOCTYPE svg")) &&
           fg_text_find(head, "<svg");
}

const struct fg_reader fg_svg_reader = {.name = "svg", .probe = probe_svg, .read = read_svg};
