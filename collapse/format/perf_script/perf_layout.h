/* perf_layout.h: which fields a perf script text has, and so which of its lines begin samples. */
#ifndef FG_PERF_SCRIPT_PERF_LAYOUT_H
#define FG_PERF_SCRIPT_PERF_LAYOUT_H

#include "base/lines.h"
#include "collapse/format/perf_script/perf_frame.h"
#include "collapse/format/perf_script/perf_header.h"

struct fg_perf_layout {
    unsigned fields; /* those that every header has */
    bool has_comms;  /* some header has a comm, so a missing comm is an empty one */
    bool no_ids;
    bool tabbed;     /* frames are indented with a tab, which pasting loses */
    bool headerless; /* -F chose fields of frames only */
    bool one_line;   /* and there are no call graphs, so each frame is a sample */
    bool has_switches;
};

/* Learns the layout from the start of a text, and tells whether it is perf script's at all. */
bool fg_perf_layout_learn(struct fg_perf_layout *layout, struct fg_text head);

/* Parses the line if it begins a sample or a record. `following` is the text after it. */
bool fg_perf_layout_header(const struct fg_perf_layout *layout, struct fg_text line,
                           struct fg_text following, struct fg_perf_header *header);

/* Whether the line has a thread name and a time, which perf's messages never have. */
bool fg_perf_layout_is_sample(const struct fg_perf_layout *layout, struct fg_text line);

/* Parses the line if it is a frame, and not a message that happens to start with hex digits. */
bool fg_perf_layout_frame(const struct fg_perf_layout *layout, struct fg_text line,
                          struct fg_perf_frame *frame);

/* Returns where the last sample begins, or 0. */
size_t fg_perf_layout_last_sample(const struct fg_perf_layout *layout, struct fg_text text);

#endif
