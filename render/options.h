/* options.h: the options of all writers. A zeroed field means the default. */
#ifndef FG_RENDER_OPTIONS_H
#define FG_RENDER_OPTIONS_H

#include "diff/change.h"

enum fg_heat_kind { FG_HEAT_AUTO, FG_HEAT_LATENCY, FG_HEAT_SUBSECOND };

/* --axis gives the first three. The last is the default where --time has times of day. */
enum fg_axis { FG_AXIS_AUTO, FG_AXIS_SECONDS, FG_AXIS_CLOCK, FG_AXIS_CLOCK_IF_ANY };

struct fg_heat_options {
    enum fg_heat_kind kind;
    bool linear;
    unsigned rows, max_columns;
    double column_seconds;
    double min, max, row_step; /* in `value_unit` */
    const char *value_unit;
    unsigned box_size;
    bool grid, cumulative;
    /* The room on a screen of characters. Columns that the options above leave open never exceed
     * it, and rows only by a few, or as a histogram's buckets do. */
    unsigned fit_columns, fit_rows;
    bool spans_recording; /* the columns go on through a silence at either end */
};

enum fg_breakdown_key { FG_BY_FUNCTION, FG_BY_MODULE, FG_BY_THREAD, FG_BY_FILE };

/* What a table lists instead of the hottest functions. */
struct fg_table_options {
    const char *callers, *callees; /* the name of a function, as it is shown */
    const char *annotated;         /* the same */
    double percent_limit;          /* of that function, below which a line is cold; or negative */
    bool tree;
    enum fg_breakdown_key by;
};

struct fg_min_width {
    double value;
    bool given, is_percent;
};

struct fg_render_options {
    const char *title, *subtitle, *notes;
    const char *count_name, *name_type;
    double total, factor;

    unsigned width, frame_height;
    const char *font_family;
    double font_size, font_width;
    struct fg_min_width min_width;
    bool icicle, reverse, chart;
    enum fg_axis axis; /* how times are labelled */
    bool no_javascript;
    bool is_bitmap;     /* the SVG is only drawn, so nothing reads its profile or its boxes back */
    bool embeds_source; /* the text of lines and instructions */
    bool native;        /* the frames of interpreters are not folded away */

    const char *palette, *background;
    bool random_colors;
    struct fg_color_map *color_map; /* the writer adds new names to it */
    const struct fg_links *links;

    bool negate;
    bool widths_after; /* a comparison leaves out the code that was removed */

    bool is_heat_map;
    struct fg_heat_options heat;

    bool addresses; /* folded text shows the addresses of unnamed frames */
    unsigned limit; /* the maximum number of rows in a table */
    enum fg_extent sort_by;
    struct fg_table_options table;
    const char *gate_message; /* what --fail-above found, or NULL if there is no gate */
    bool has_gate_tripped;
    unsigned jobs;
};

static inline bool fg_render_has_viewer(const struct fg_render_options *options)
{
    return !options->no_javascript && !options->is_bitmap;
}

#endif
