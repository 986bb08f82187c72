/* svg.c: the writer of SVGs: the profile, the viewer, and a static picture as a fallback. */
#include "base/number.h"
#include "base/parallel.h"
#include "profile/rewrite.h"
#include "render/limits.h"
#include "render/picture/flame.h"
#include "render/picture/heat.h"
#include "render/svg/document.h"
#include "render/svg/embedded.h"

/* What the static picture draws: the profile, or its folding. With --reverse it is a reversed copy
 * of that, and only the scale and the test of the subject's change apply to it. */
struct scene {
    struct fg_subject subject;
    struct fg_profile reversed;
    struct fg_tree tree; /* unless the document's will do */
    struct fg_shades shades;
    struct fg_flame flame;
};

static void write_head(struct fg_xml *xml, const struct fg_canvas *canvas)
{
    fg_xml_open(xml, "svg");
    fg_xml_attribute(xml, "xmlns", "http://www.w3.org/2000/svg");
    fg_xml_pixels(xml, "width", canvas->width);
    fg_xml_pixels(xml, "height", fg_canvas_height(canvas));
    fg_xml_format(xml, "viewBox", "0 0 %.12g %.12g", canvas->width, fg_canvas_height(canvas));
    fg_xml_element(xml, "title", fg_text_of(canvas->title));
    if (canvas->options->notes)
        fg_xml_element(xml, "desc", fg_text_of(canvas->options->notes));
    fg_xml_raw(xml, FG_TEXT("\n"));
}

static void write_viewer(struct fg_xml *xml, const struct fg_document *document,
                         const struct fg_payload *payload, const char *title)
{
    if (payload->bucket > document->subject->profile->origin.bucket)
        fg_notes_add(document->subject->notes, FG_HINT,
                     "the timeline has over a million entries, so the SVG keeps times to %s; "
                     "--time picks a shorter part",
                     fg_number_duration((double)payload->bucket).text);
    fg_metadata_write(xml, document, payload, title);
    fg_embedded_write(xml);
}

static void plan_flame(struct scene *scene, struct fg_canvas *canvas,
                       const struct fg_document *document)
{
    const struct fg_profile *unreversed = scene->subject.profile;
    const struct fg_shades *shades = &document->shades;
    const struct fg_tree *tree = document->tree;
    if (document->subject->options->reverse) {
        fg_profile_reverse(&scene->reversed, unreversed);
        if (document->subject->change)
            fg_shades_reverse(&scene->shades, &scene->reversed, document->subject->change);
        scene->subject.profile = &scene->reversed;
        shades = &scene->shades;
    }
    if (scene->subject.profile != document->subject->profile) {
        fg_tree_build(&scene->tree, scene->subject.profile);
        tree = &scene->tree;
    }
    fg_flame_plan(&scene->flame, canvas, &scene->subject, unreversed, tree, shades);
}

/* The picture is planned while the profile is packed. */
struct drafting {
    const struct fg_document *document;
    struct fg_profile *profile; /* a heat map adds its facts to it */
    struct fg_xml *xml;
    struct fg_canvas canvas;
    struct scene scene;
    struct fg_payload payload;
};

static void plan_picture(void *context)
{
    struct drafting *drafting = context;
    const struct fg_document *document = drafting->document;
    fg_canvas_init(&drafting->canvas, drafting->xml, &drafting->scene.subject);
    if (document->subject->change)
        fg_flame_note_change(&drafting->canvas, document->subject);
    if (document->grid)
        fg_heat_plan(document->grid, &drafting->canvas, drafting->profile);
    else
        plan_flame(&drafting->scene, &drafting->canvas, document);
}

static void pack_profile(void *context)
{
    struct drafting *drafting = context;
    if (fg_render_has_viewer(drafting->document->subject->options))
        fg_payload_build(&drafting->payload, drafting->document);
}

static void write_document(struct fg_document *document, struct fg_working_copy *copy, FILE *stream)
{
    const struct fg_subject *subject = document->subject;
    struct fg_xml xml;
    struct drafting drafting = {
        .document = document, .profile = &copy->profile, .xml = &xml, .scene.subject = *subject};
    struct fg_canvas *canvas = &drafting.canvas;
    struct scene *scene = &drafting.scene;
    if (document->folding && !subject->options->native && !document->grid)
        scene->subject.profile = &document->folding->profile;
    fg_parallel_both(subject->options->jobs, plan_picture, pack_profile, &drafting);

    fg_xml_begin(&xml, stream);
    write_head(&xml, canvas);
    if (fg_render_has_viewer(subject->options))
        write_viewer(&xml, document, &drafting.payload, canvas->title);
    if (document->grid)
        fg_heat_draw(document->grid, canvas);
    else
        fg_flame_draw(&scene->flame, canvas, &scene->subject, &document->coloring);
    fg_xml_end(&xml);

    fg_payload_free(&drafting.payload);
    fg_canvas_free(canvas);
    free(scene->flame.layout.boxes.items);
    fg_shades_free(&scene->shades);
    fg_tree_free(&scene->tree);
    fg_profile_free(&scene->reversed);
}

/* The profile's tree is built while the profile is folded. */
struct trees {
    const struct fg_profile *profile;
    struct fg_tree native;
    struct fg_folding folding;
    bool is_folded;
};

static void build_native_tree(void *context)
{
    struct trees *trees = context;
    fg_tree_build(&trees->native, trees->profile);
}

static void build_folding(void *context)
{
    struct trees *trees = context;
    trees->is_folded = fg_folding_build(&trees->folding, trees->profile);
}

/* The subject's profile is that of the copy. */
static bool write_copy(const struct fg_subject *subject, struct fg_working_copy *copy, FILE *stream,
                       struct fg_error *error)
{
    const struct fg_profile *profile = subject->profile;
    const struct fg_render_options *options = subject->options;
    fg_working_copy_sort_timeline(copy);
    struct fg_heat_grid grid = {0};
    if (options->is_heat_map && !fg_heat_grid_build(&grid, copy, &options->heat, error)) {
        fg_heat_grid_free(&grid);
        return false;
    }
    struct trees trees = {.profile = profile};
    if (!subject->change)
        fg_parallel_both(options->jobs, build_folding, build_native_tree, &trees);
    if (trees.is_folded)
        copy->profile.frames = trees.folding.profile.frames; /* One table serves both profiles. */
    struct fg_document document = {
        .subject = subject,
        .tree = subject->change ? &subject->change->tree : &trees.native,
        .grid = options->is_heat_map ? &grid : NULL,
        .folding = trees.is_folded ? &trees.folding : NULL,
    };
    fg_numbering_build(&document.used, profile, document.tree);
    if (document.folding)
        fg_folding_number(document.folding, &document.used);
    for (size_t i = 0; i < profile->calls.count; i++)
        fg_numbering_add(&document.used, profile->calls.items[i].function);
    fg_coloring_build(&document.coloring, subject, document.used.frames.items,
                      document.used.frames.count);
    if (subject->change)
        fg_shades_build(&document.shades, profile, subject->change);
    write_document(&document, copy, stream);

    fg_shades_free(&document.shades);
    free(document.coloring.of_frame);
    fg_numbering_free(&document.used);
    fg_folding_free(&trees.folding);
    fg_tree_free(&trees.native);
    fg_heat_grid_free(&grid);
    return true;
}

static bool write_svg(const struct fg_subject *subject, FILE *stream, struct fg_error *error)
{
    if (subject->options->chart && !subject->profile->timeline.count)
        return fg_fail(error, "a flame chart needs the order of the samples, which %s",
                       subject->profile->is_comparison ? "a comparison does not have"
                                                       : "the input has lost; use the recording");
    if (subject->options->axis == FG_AXIS_CLOCK && !subject->profile->origin.start.epoch)
        return fg_fail(error, "--axis clock needs the time of day, which %s",
                       subject->profile->is_comparison
                           ? "a comparison does not have"
                           : "the input lacks; fgraph record and perf record -k mono keep it, "
                             "and so does a merge of files of one host");
    if ((subject->options->chart && !fg_check_chart(subject->profile, error)) ||
        (subject->options->reverse && !fg_check_reversal(subject->profile, NULL, error)))
        return false;
    struct fg_working_copy copy;
    fg_working_copy_init(&copy, subject->profile);
    struct fg_subject drawn = *subject;
    drawn.profile = &copy.profile;
    bool written = write_copy(&drawn, &copy, stream, error);
    fg_working_copy_finish(&copy, subject->notes);
    return written;
}

const struct fg_writer fg_svg_writer = {
    .name = "svg",
    .extension = ".svg",
    .write = write_svg,
    .is_picture = true,
    .shows_change = true,
    .has_times = true,
    .lines = FG_LINES_IN_TABLE,
    .is_for_people = true,
    .applies_view = true,
};
