/* census.h: deciding whether a text is a tool's output, from the role of each of its lines. */
#ifndef FG_DUMPS_CENSUS_H
#define FG_DUMPS_CENSUS_H

#include "base/text.h"

enum fg_line_role {
    FG_LINE_OTHER,
    FG_LINE_FRAMING, /* the tool prints it, but so might any other */
    FG_LINE_PENDING, /* the tool's, if a likely or certain line ends the run of such lines */
    FG_LINE_LIKELY,  /* identifies the tool, if most of the lines are its own */
    FG_LINE_CERTAIN, /* identifies it even within a log */
};

/* A line that is not blank, and its neighbours. */
struct fg_census_line {
    struct fg_text text;
    struct fg_text previous; /* the last line that was not blank */
    struct fg_text next;     /* may be blank */
    bool flag;               /* for the classifier, which finds it as it left it */
};

typedef enum fg_line_role fg_line_classifier(struct fg_census_line *line);

/* Whether the format accounts for most of the head's lines or, in a log, for most of the lines that
 * hold stacks. A binary head is never claimed. */
bool fg_census_claims(struct fg_text head, fg_line_classifier *classify);

#endif
