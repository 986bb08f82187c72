/* lines.h: iterating over the lines of a text, and counting those that cannot be parsed. */
#ifndef FG_LINES_H
#define FG_LINES_H

#include "base/error.h"
#include "base/memory.h"
#include "base/text.h"

#define FG_BYTE_ORDER_MARK "\xef\xbb\xbf"
#define FG_UTF_16_ADVICE                                                                           \
    "UTF-16 text, as PowerShell's > writes; convert it with iconv -f UTF-16 -t UTF-8"

/* The maximum size in bytes of one line, or of the lines of one sample. */
enum { FG_SAMPLE_SIZE_LIMIT = 64 << 20 };

enum { FG_DEPTH_LIMIT = 1000000 };
#define FG_TOO_DEEP "the stack is deeper than the limit of 1,000,000 frames"

struct fg_skipped {
    uint64_t count;
    size_t first_number;
    char first_text[81];
};

struct fg_lines {
    struct fg_text rest;
    size_t number; /* of the line last returned, from 1 */
    struct fg_skipped skipped;
};

static inline struct fg_lines fg_lines_of(struct fg_text text)
{
    return (struct fg_lines){.rest = text};
}

/* Yields the next line, without its ending or any blanks before that. */
static inline bool fg_lines_next(struct fg_lines *lines, struct fg_text *line)
{
    struct fg_text rest = lines->rest;
    if (!rest.length)
        return false;
    const char *newline = memchr(rest.data, '\n', rest.length);
    *line = fg_text_trim_end(newline ? fg_text_before(rest, newline) : rest);
    lines->rest = fg_text_from(rest, newline ? newline + 1 : fg_text_end(rest));
    lines->number++;
    return true;
}

/* The line that fg_lines_next would yield, or an empty one. */
static inline struct fg_text fg_lines_peek(const struct fg_lines *lines)
{
    struct fg_text rest = lines->rest;
    return fg_text_trim_end(fg_text_take_until(&rest, '\n'));
}

/* Counts the current line as not understood. */
static inline void fg_lines_skip(struct fg_lines *lines, struct fg_text line)
{
    struct fg_skipped *skipped = &lines->skipped;
    if (skipped->count++)
        return;
    skipped->first_number = lines->number;
    memcpy(skipped->first_text, line.data, FG_MIN(line.length, sizeof skipped->first_text - 1));
}

typedef bool fg_line_taker(void *context, struct fg_text line, struct fg_error *error);

/* Calls `take` for each non-blank line of a small file. An error names the file and the line. */
bool fg_lines_read_file(const char *path, fg_line_taker *take, void *context,
                        struct fg_error *error);

#endif
