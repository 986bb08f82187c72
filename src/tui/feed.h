/* feed.h: a running recording, as the screens of fgraph live see it. */
#ifndef FG_TUI_FEED_H
#define FG_TUI_FEED_H

#include "profile/profile.h"

enum fg_feed_state {
    FG_FEED_RUNNING,
    FG_FEED_ENDED,       /* its last snapshot can still be taken, once, and looked at */
    FG_FEED_INTERRUPTED, /* a signal asks fgraph to quit */
};

/* A zeroed request is for all that is held. Stacks are most of the cost of a snapshot. */
struct fg_feed_request {
    uint64_t latest; /* only about so much of the latest time */
    bool is_outline; /* without stacks; this fails if a filter needs them */
};

/* Its owner embeds this as its first member. */
struct fg_feed {
    /* Waits for at most 50 ms, or until `keyboard` is readable. It must be called all the time,
     * even while the view is paused and after the end. Signals to quit come only through this. */
    enum fg_feed_state (*poll)(struct fg_feed *feed, int keyboard);

    /* Fills an empty profile, which is filtered, has a timeline that ends now, and has the time of
     * day of its start. It fails while there is nothing to show, saying why. */
    bool (*snapshot)(struct fg_feed *feed, struct fg_feed_request request,
                     struct fg_profile *profile, struct fg_error *error);

    uint64_t interval; /* between snapshots, in nanoseconds */
    int output;        /* a file that has the command's output so far, or 0 */
    int status;        /* the command's exit status, once it has ended */
};

#endif
