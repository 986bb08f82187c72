/* chunks.h: parsing a text on several threads, with the result that one thread would give.
 *
 * Threads take turns to read a chunk, small enough to stay in the CPU's cache, and parse it into
 * a profile of their own. The profiles are merged at the end. */
#ifndef FG_TEXT_CHUNKS_H
#define FG_TEXT_CHUNKS_H

#include "base/lines.h"
#include "collapse/format/reader.h"

/* A format's functions. Each `parser` is the format's own state for one thread. */
struct fg_chunk_format {
    /* Returns the length of a prefix of `lines` that can be parsed on its own, or 0. It may read
     * only the parser's immutable fields. NULL if the input can be cut after any line. */
    size_t (*cut)(const void *parser, struct fg_text lines);
    /* An error is reported as being on the current line. */
    bool (*parse)(void *parser, struct fg_lines *lines, struct fg_error *error);
    /* Returns a parser for another thread, or NULL while the input must still be read in order.
     * NULL if the format is always read on one thread. */
    void *(*fork)(const void *first, struct fg_profile *profile);
    /* Merges and frees a forked parser. `stacks` maps its stack ids to those of the first. */
    void (*join)(void *first, void *parser, const fg_stack_id *stacks);
};

/* Parses the whole input into the first parser's profile, and notes any skipped lines in it. */
bool fg_chunks_parse(struct fg_input *input, const struct fg_chunk_format *format, void *first,
                     struct fg_profile *profile, struct fg_error *error);

#endif
