#include "tui/scene.h"

#include "profile/run_queue.h"
#include "tui/search.h"

void fg_scene_init(struct fg_scene *scene, const struct fg_render_options *options)
{
    *scene = (struct fg_scene){
        .options = *options,
        .state = {.shape.folds_interpreter = !options->native,
                  .is_icicle = options->icicle,
                  .is_reversed = options->reverse,
                  .widths = options->widths_after ? FG_WIDTHS_AFTER : FG_WIDTHS_BOTH},
    };
}

static void free_hits(struct fg_hits *hits)
{
    free(hits->frames);
    free(hits->stacks);
    *hits = (struct fg_hits){0};
}

static void free_ranking(struct fg_scene *scene)
{
    fg_ranking_free(&scene->ranking);
    scene->ranking = (struct fg_ranking){0};
}

static void free_shown(struct fg_scene *scene)
{
    free_ranking(scene);
    free(scene->is_queued);
    fg_forest_free(&scene->forest);
    fg_contrast_free(&scene->contrast);
    fg_excerpt_free(&scene->selected);
    scene->selected = (struct fg_excerpt){0};
}

void fg_scene_free(struct fg_scene *scene)
{
    free_hits(&scene->own_hits);
    free_hits(&scene->timed_hits);
    free_shown(scene);
    fg_excerpt_free(&scene->timed);
    fg_baseline_forget(&scene->baseline);
    fg_model_free(&scene->outline);
    fg_model_free(&scene->model);
    for (size_t i = 0; i < scene->state.shape.rules.count; i++)
        free(scene->state.shape.rules.items[i].name);
    free(scene->state.shape.rules.items);
    fg_buffer_free(&scene->state.search);
}

void fg_scene_take(struct fg_scene *scene, struct fg_profile *profile, struct fg_profile *outline)
{
    fg_model_free(&scene->outline);
    if (outline)
        fg_model_init(&scene->outline, outline);
    fg_model_free(&scene->model);
    fg_model_init(&scene->model, profile);
    fg_scene_outdate(scene, FG_STALE_SHAPE);
}

void fg_scene_select(struct fg_scene *scene, struct fg_selection selection)
{
    scene->state.selection = selection;
    fg_scene_outdate(scene, FG_STALE_SELECTION);
}

static bool compares_selections(const struct fg_scene *scene)
{
    struct fg_selection now = scene->state.selection, then = scene->baseline.selection;
    const struct fg_origin *origin = &scene->model.profile.origin;
    bool is_same = now.from == then.from && now.to == then.to &&
                   now.min_latency == then.min_latency && now.max_latency == then.max_latency &&
                   origin->start.epoch == scene->baseline.profile.origin.start.epoch;
    return scene->baseline.is_kept && now.to && !is_same;
}

static void contrast_selections(struct fg_scene *scene)
{
    struct fg_profile comparison;
    struct fg_change change;
    struct fg_model pair;
    fg_baseline_compare(&scene->baseline, &scene->model, scene->state.selection,
                        scene->state.shape.folds_interpreter ? FG_VIEW_RENAMED : FG_VIEW_NATIVE,
                        &comparison, &change);
    fg_model_init(&pair, &comparison);
    fg_contrast_build(&scene->contrast, &pair, &change, &scene->state);
    fg_change_free(&change);
    fg_model_free(&pair);
}

static void build_shown(struct fg_scene *scene)
{
    const struct fg_view_state *state = &scene->state;
    struct fg_contrast *contrast = &scene->contrast;
    struct fg_subject *subject = &scene->subject;
    *subject = (struct fg_subject){.profile = &scene->timed.profile, .options = &scene->options};
    if (scene->whole) {
        fg_contrast_build(contrast, &scene->model, scene->whole, state);
    } else if (compares_selections(scene)) {
        contrast_selections(scene);
    } else if (state->selection.to) {
        fg_excerpt_build(&scene->selected, &scene->model, &state->shape, state->selection);
        subject->profile = &scene->selected.profile;
    }
    if (contrast->profile.is_comparison) {
        subject->profile = &contrast->profile;
        subject->change = &contrast->change;
        fg_forest_build(&scene->forest,
                        state->is_reversed ? &contrast->reversed : &contrast->profile, false);
    } else {
        fg_forest_build(&scene->forest, subject->profile, state->is_reversed);
    }
    /* A unit that has to be guessed is guessed from all of the profile. */
    scene->format = fg_amount_format_of(&(struct fg_subject){
        .profile = &scene->model.profile, .change = scene->whole, .options = &scene->options});
    scene->format.profile = subject->profile;
    scene->is_queued =
        subject->profile->origin.waits ? fg_run_queue_find(scene->forest.profile) : NULL;
}

static void find_hits(struct fg_hits *hits, const struct fg_profile *profile, struct fg_text text)
{
    free_hits(hits);
    if (!(hits->frames = fg_search_frames(&profile->frames, text)))
        return;
    hits->stacks = fg_search_stacks(profile, hits->frames);
    for (fg_stack_id id = 1; id < fg_profile_stack_count(profile); id++) {
        hits->weight += hits->stacks[id] * fg_column_get(&profile->columns[FG_WEIGHTS], id);
        hits->weight_before +=
            hits->stacks[id] * fg_column_get(&profile->columns[FG_BASELINE_WEIGHTS], id);
    }
}

void fg_scene_update(struct fg_scene *scene)
{
    enum fg_staleness staleness = scene->staleness;
    struct fg_text search = fg_buffer_text(&scene->state.search);
    scene->staleness = FG_FRESH;
    if (staleness >= FG_STALE_SHAPE && !scene->whole) {
        fg_excerpt_free(&scene->timed);
        fg_excerpt_build(&scene->timed, &scene->model, &scene->state.shape,
                         (struct fg_selection){0});
    }
    if (staleness >= FG_STALE_SELECTION) {
        free_shown(scene);
        build_shown(scene);
    }
    if (staleness == FG_FRESH)
        return;
    if (!scene->whole &&
        (staleness == FG_STALE_SHAPE || search.length || scene->timed_hits.frames)) {
        find_hits(&scene->timed_hits, &scene->timed.profile, search);
        scene->timed_version++;
    }
    bool shows_all = scene->forest.profile == &scene->timed.profile;
    if (!shows_all)
        find_hits(&scene->own_hits, scene->forest.profile, search);
    scene->hits = shows_all ? scene->timed_hits : scene->own_hits;
}

/* The stacks are in preorder already, and the sums do not depend on the order of siblings. The
 * table shows no sample counts, so those are not summed. */
static void rank_functions(struct fg_scene *scene)
{
    struct fg_profile weights = *scene->subject.profile;
    struct fg_subject subject = scene->subject;
    size_t count = fg_profile_stack_count(&weights);
    struct fg_tree tree = {FG_NEW(struct fg_node, count), count, scene->model.ranks};
    for (fg_stack_id id = 1; id < count; id++) {
        fg_stack_id parent = fg_stacks_get(&weights.stacks, id).parent;
        tree.nodes[id] = (struct fg_node){id, tree.nodes[parent].depth + 1};
    }
    weights.columns[FG_SAMPLES] = weights.columns[FG_UNOBSERVED] = (struct fg_column){0};
    subject.profile = &weights;
    free_ranking(scene);
    fg_ranking_build_from(&scene->ranking, &subject, &tree, scene->state.extent);
    fg_ranking_prefer_owners(&scene->ranking, scene->state.extent);
    free(tree.nodes);
}

/* Where there are owners, the order also decides which rows there are. */
const struct fg_ranking *fg_scene_ranking(struct fg_scene *scene)
{
    bool is_in_order = scene->ranked_by == scene->state.extent;
    if (!scene->ranking.items || (!is_in_order && scene->ranking.owned))
        rank_functions(scene);
    else if (!is_in_order)
        fg_ranking_sort(&scene->ranking, scene->state.extent);
    scene->ranked_by = scene->state.extent;
    return &scene->ranking;
}

const struct fg_functions *fg_scene_functions(struct fg_scene *scene)
{
    const struct fg_change *change = scene->subject.change;
    return change ? &change->functions : &fg_scene_ranking(scene)->functions;
}

double fg_scene_percent(const struct fg_scene *scene, uint64_t weight)
{
    if (scene->subject.change)
        return fg_contrast_percent(&scene->contrast, weight);
    uint64_t whole = scene->state.selection.to ? scene->selected.whole : scene->timed.whole;
    return 100 * (double)weight / (double)FG_MAX(whole, 1);
}
