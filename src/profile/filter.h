/* filter.h: choosing and trimming stacks by the names in them. */
#ifndef FG_FILTER_H
#define FG_FILTER_H

#include "base/pattern.h"
#include "profile/view.h"

/* A zeroed filter changes nothing. Stacks are chosen before any frame is left out. */
struct fg_filter {
    struct fg_pattern *focus;  /* keep only the stacks with a matching frame */
    struct fg_pattern *ignore; /* drop the stacks with a matching frame */
    struct fg_pattern *hide;   /* leave out matching frames */
    struct fg_pattern *show;   /* leave out the functions whose name and module do not match */
    const char **skip_after;   /* leave out the callers of the functions with these names */
    size_t skip_after_count;
    /* For input that does not say which frames are threads, and has them at the root: */
    const struct fg_pattern *roots; /* keep only the stacks whose first frame matches */
    bool drop_roots;
    /* Keep the timed calls that last `min_duration` or more, and less than any `duration_limit`. */
    uint64_t min_duration, duration_limit;
    bool fold_recursion; /* merge direct recursion into one frame */
    bool drop_inlined;
    bool mark_kernel, mark_jit;
    /* How the result will be shown. The filter does not apply this view, but a frame also matches
     * by its name there, and recursion is direct if only frames that it folds away are between. */
    enum fg_view view;
};

static inline bool fg_filter_chooses_calls(const struct fg_filter *filter)
{
    return filter->min_duration || filter->duration_limit;
}

void fg_profile_filter(struct fg_profile *profile, const struct fg_filter *filter);

#endif
