/* scene.h: a profile, the user's choices, and all that follows from the two.
 *
 * Whoever changes the state says how much that makes stale, and the next update rebuilds only that.
 */
#ifndef FG_TUI_SCENE_H
#define FG_TUI_SCENE_H

#include "render/summary/amount.h"
#include "render/summary/ranking.h"
#include "tui/baseline.h"
#include "tui/contrast.h"
#include "tui/forest.h"

/* Each includes those before it. */
enum fg_staleness { FG_FRESH, FG_STALE_SEARCH, FG_STALE_SELECTION, FG_STALE_SHAPE };

/* What the search found in one profile. The arrays are NULL without a search. */
struct fg_hits {
    bool *frames, *stacks;
    uint64_t weight, weight_before;
};

struct fg_scene {
    struct fg_view_state state;
    struct fg_render_options options;
    struct fg_model model;
    const struct fg_change *whole; /* the analysis of the model, if that is a comparison */
    struct fg_baseline baseline;
    enum fg_staleness staleness;

    /* The filtered profile over all of its time, which the time strip and the heat map show. */
    struct fg_excerpt timed;
    struct fg_model outline; /* shown there instead, if the model has only the latest seconds */
    struct fg_hits timed_hits;
    uint64_t timed_version; /* changes with those three */

    /* What the graph and the tables show. The subject has a change in a comparison. */
    struct fg_subject subject;
    struct fg_amount_format format;
    struct fg_forest forest;
    struct fg_hits hits; /* in the forest's profile; borrowed */
    bool *is_queued;     /* as from fg_run_queue_find, of the same */

    struct fg_excerpt selected;
    struct fg_contrast contrast;
    struct fg_hits own_hits;
    struct fg_ranking ranking; /* see fg_scene_ranking */
    enum fg_extent ranked_by;
};

/* The scene must not move. It needs a profile before it is updated. */
void fg_scene_init(struct fg_scene *scene, const struct fg_render_options *options);
void fg_scene_free(struct fg_scene *scene);

/* Takes the profiles in place of the last, and leaves them zeroed. `outline` may be NULL. */
void fg_scene_take(struct fg_scene *scene, struct fg_profile *profile, struct fg_profile *outline);

static inline bool fg_scene_has_outline(const struct fg_scene *scene)
{
    return scene->outline.end;
}

static inline void fg_scene_outdate(struct fg_scene *scene, enum fg_staleness staleness)
{
    scene->staleness = FG_MAX(scene->staleness, staleness);
}

void fg_scene_select(struct fg_scene *scene, struct fg_selection selection);

void fg_scene_update(struct fg_scene *scene);

/* It is built when it is first wanted, in the order that the state gives. */
const struct fg_ranking *fg_scene_ranking(struct fg_scene *scene);
const struct fg_functions *fg_scene_functions(struct fg_scene *scene);

/* Of the selection before any filter, or in a comparison, of the scaled baseline. */
double fg_scene_percent(const struct fg_scene *scene, uint64_t weight);

static inline bool fg_scene_has_times(const struct fg_scene *scene)
{
    return scene->model.end > scene->model.start;
}

/* Its epoch is 0 if times are to count from the start. */
static inline struct fg_time_of_day fg_scene_clock(const struct fg_scene *scene)
{
    return scene->state.shows_clock ? scene->model.profile.origin.start
                                    : (struct fg_time_of_day){0};
}

#endif
