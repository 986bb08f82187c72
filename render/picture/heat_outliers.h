/* heat_outliers.h: the percentiles of a heat map, and the times at which it stands out. */
#ifndef FG_PICTURE_HEAT_OUTLIERS_H
#define FG_PICTURE_HEAT_OUTLIERS_H

#include "render/picture/heat_grid.h"
#include "render/summary/latency.h"

enum fg_outlier_kind {
    FG_OUTLIER_SLOW,  /* in a latency map: values at or above p99, and far above the median */
    FG_OUTLIER_BUSY,  /* in a subsecond map: consecutive cells that hold far more than is usual */
    FG_OUTLIER_QUIET, /* or far less */
};

struct fg_outlier {
    enum fg_outlier_kind kind;
    /* The range for --time, in nanoseconds. It holds the whole of a wait or a call. */
    uint64_t from, to;
    uint64_t count; /* of the slow values, or of all that the cells hold */
    double value;   /* the highest slow value, or the count that is usual for so many cells */
};

struct fg_heat_summary {
    /* As in fg_percentile_names: of a latency map's values, or of a subsecond map's cells. */
    double percentiles[FG_PERCENTILE_COUNT];
    FG_VECTOR(struct fg_outlier) outliers; /* the most extreme first; free(outliers.items) */
    bool has_more;                         /* there are more than were asked for */
};

/* `profile` is the one that the grid was built of. */
void fg_heat_summarize(struct fg_heat_summary *summary, const struct fg_heat_grid *grid,
                       const struct fg_profile *profile, size_t max_outliers);

#endif
