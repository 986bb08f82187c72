/* excerpt.h: the part of a model that is selected and passes the viewer's filters.
 *
 * fg_profile_filter hashes every stack, which takes too long for a key on a large profile. An
 * excerpt does not merge the stacks that become equal: sums by function do not need that, and the
 * graph merges only what it draws. */
#ifndef FG_TUI_EXCERPT_H
#define FG_TUI_EXCERPT_H

#include "tui/model.h"

/* A part of the timeline. A zeroed selection is all of it. */
struct fg_selection {
    uint64_t from, to;
    double min_latency, max_latency; /* with a maximum, only the waits or calls in this range */
    bool is_of_map;                  /* a wait counts in full where it began, and is not clipped */
};

enum fg_rule_kind { FG_FOCUS, FG_IGNORE, FG_HIDE };

struct fg_rule {
    enum fg_rule_kind kind;
    char *name; /* a frame's, exactly */
};

enum { FG_MAX_FOCUS_RULES = 7 };

/* A zeroed shape changes nothing. A stack must pass every rule. */
struct fg_shape {
    bool folds_interpreter, merges_threads, folds_recursion;
    FG_VECTOR(struct fg_rule) rules;
};

struct fg_excerpt {
    /* In preorder. It borrows its frames and its description from the model. */
    struct fg_profile profile;
    uint64_t whole; /* the weight of the selection, before any rule */
};

void fg_excerpt_build(struct fg_excerpt *excerpt, const struct fg_model *model,
                      const struct fg_shape *shape, struct fg_selection selection);
void fg_excerpt_free(struct fg_excerpt *excerpt);

/* Makes an ordinary profile of one that is borrowed or in preorder. Frames keep their ids. */
void fg_excerpt_copy(struct fg_profile *copy, const struct fg_profile *excerpt);

/* How much of the recording's time is selected, in nanoseconds. */
uint64_t fg_selection_length(struct fg_selection selection, const struct fg_model *model);

#endif
