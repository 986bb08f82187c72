/* v8_profile.h: V8's CPU profile, which a .cpuprofile has whole and a trace has in chunks. */
#ifndef FG_JSON_V8_PROFILE_H
#define FG_JSON_V8_PROFILE_H

#include "collapse/format/json/importer.h"

/* A reader numbers its own fields from FG_V8_FIELD_COUNT. */
enum fg_v8_field {
    FG_V8_NODE,
    FG_V8_ID,
    FG_V8_NAME,
    FG_V8_URL,
    FG_V8_FIRST_LINE,
    FG_V8_HITS,
    FG_V8_CHILD,
    FG_V8_PARENT,
    FG_V8_TICK,
    FG_V8_TICK_LINE,
    FG_V8_TICK_COUNT,
    FG_V8_START,
    FG_V8_END,
    FG_V8_SAMPLE,
    FG_V8_DELTA,
    FG_V8_LINE,
    FG_V8_FIELD_COUNT
};

/* The paths of those fields, in a profile that is at the path `at`. */
#define FG_V8_PATHS(at)                                                                            \
    [FG_V8_NODE] = at ".nodes[]", [FG_V8_ID] = at ".nodes[].id",                                   \
    [FG_V8_NAME] = at ".nodes[].callFrame.functionName",                                           \
    [FG_V8_URL] = at ".nodes[].callFrame.url",                                                     \
    [FG_V8_FIRST_LINE] = at ".nodes[].callFrame.lineNumber",                                       \
    [FG_V8_HITS] = at ".nodes[].hitCount", [FG_V8_CHILD] = at ".nodes[].children[]",               \
    [FG_V8_PARENT] = at ".nodes[].parent", [FG_V8_TICK] = at ".nodes[].positionTicks[]",           \
    [FG_V8_TICK_LINE] = at ".nodes[].positionTicks[].line",                                        \
    [FG_V8_TICK_COUNT] = at ".nodes[].positionTicks[].ticks", [FG_V8_START] = at ".startTime",     \
    [FG_V8_END] = at ".endTime", [FG_V8_SAMPLE] = at ".samples[]",                                 \
    [FG_V8_DELTA] = at ".timeDeltas[]", [FG_V8_LINE] = at ".lines[]"

struct fg_v8_node {
    uint64_t id, hits;
    uint64_t first_line; /* from 1, or 0 if unknown */
    fg_name_id name, url;
};

struct fg_v8_link {
    uint64_t child, parent;
};

/* How many of a node's samples were at a line. */
struct fg_v8_ticks {
    uint64_t node, line, count;
};

/* A zeroed profile is empty. Its times are in nanoseconds. */
struct fg_v8_profile {
    FG_VECTOR(struct fg_v8_node) nodes;
    FG_VECTOR(struct fg_v8_link) links;
    FG_VECTOR(struct fg_v8_ticks) ticks; /* those of one node are together */
    FG_VECTOR(uint64_t) samples;         /* ids of nodes */
    FG_VECTOR(uint64_t) lines;           /* of the first samples, or 0 */
    FG_VECTOR(int64_t) deltas;           /* from the sample before, or from the start */
    int64_t start, end;
};

void fg_v8_profile_free(struct fg_v8_profile *profile);

/* Adds the next chunk, and takes its end. */
void fg_v8_profile_append(struct fg_v8_profile *profile, const struct fg_v8_profile *chunk);

/* Fails unless each sample has a time. */
bool fg_v8_profile_check_counts(const struct fg_v8_profile *profile, struct fg_error *error);

/* The same, and the times must be in range. Moves the end, if the last sample is after it. */
bool fg_v8_profile_check_times(struct fg_v8_profile *profile, struct fg_error *error);

/* A zeroed parser needs only `texts`, in which 0 must be the empty text. */
struct fg_v8_parser {
    struct fg_names *texts;
    struct fg_v8_profile profile;
    /* The node that is being read. Its id may come last. */
    struct fg_v8_node node;
    uint64_t parent;
    struct fg_v8_ticks tick;
    size_t first_link, first_tick;
};

bool fg_v8_parser_take(struct fg_v8_parser *parser, enum fg_v8_field field, struct fg_text value,
                       struct fg_error *error);

/* What an import found missing. */
struct fg_v8_losses {
    uint64_t samples;    /* of nodes that the profile lacks; they are drawn as unknown */
    uint64_t first_node; /* of those */
};

/* Adds the samples, with the start at `offset` on the timeline. Each lasts until the next, as in
 * DevTools. Without times it adds the nodes' hits. */
bool fg_v8_import(struct fg_importer *importer, const struct fg_v8_profile *profile,
                  const struct fg_names *texts, struct fg_track track, uint64_t offset,
                  struct fg_v8_losses *losses, struct fg_error *error);

#endif
