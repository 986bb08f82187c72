/* perf_chain.h: builds a sample's stack from its frame lines. Each distinct line is parsed once,
 * and then cached by its text. */
#ifndef FG_PERF_SCRIPT_PERF_CHAIN_H
#define FG_PERF_SCRIPT_PERF_CHAIN_H

#include "base/lines.h"
#include "collapse/format/perf_script/perf_frame.h"
#include "profile/profile.h"
#include "symbol/frame_builder.h"

struct fg_known_line;
struct fg_inline_finder;

struct fg_perf_chain {
    struct fg_frame_builder builder;
    struct fg_inline_finder *inline_finder; /* NULL unless inlined calls are to be looked up */
    struct fg_names texts;
    FG_VECTOR(struct fg_known_line) known; /* by id in `texts` */
    struct fg_frame_list frames;           /* those of all known lines */
    FG_VECTOR(fg_name_id) lines;           /* the sample's, from the leaf */
    uint64_t cut_count;                    /* stacks that perf could not follow to the root */
    bool saw_source_lines;
};

void fg_perf_chain_init(struct fg_perf_chain *chain, struct fg_frames *frames,
                        const struct fg_symbol_options *naming);
void fg_perf_chain_free(struct fg_perf_chain *chain);

/* Starts on a new sample. */
void fg_perf_chain_clear(struct fg_perf_chain *chain);

/* Consumes cached lines up to the first uncached one. Returns whether it consumed any. */
bool fg_perf_chain_take_known(struct fg_perf_chain *chain, struct fg_lines *lines);

/* Adds the line if it is cached. The next two functions add and cache new lines. */
bool fg_perf_chain_add_known(struct fg_perf_chain *chain, struct fg_text line);
void fg_perf_chain_add_frame(struct fg_perf_chain *chain, struct fg_text line,
                             const struct fg_perf_frame *frame);
void fg_perf_chain_add_source_line(struct fg_perf_chain *chain, struct fg_text line,
                                   struct fg_text position, bool inlined);

/* Returns `base` extended by the sample's frames. */
fg_stack_id fg_perf_chain_build(struct fg_perf_chain *chain, struct fg_stacks *stacks,
                                fg_stack_id base);

#endif
