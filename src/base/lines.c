#include "base/lines.h"

#include "base/stream.h"

static bool take_lines(struct fg_text text, fg_line_taker *take, void *context,
                       struct fg_error *error)
{
    if (text.length >= FG_SAMPLE_SIZE_LIMIT)
        return fg_fail(error, "it is larger than the limit of %d MiB", FG_SAMPLE_SIZE_LIMIT >> 20);
    if (fg_text_starts(text, "\xff\xfe") || fg_text_starts(text, "\xfe\xff"))
        return fg_fail(error, "it is " FG_UTF_16_ADVICE);
    fg_text_drop_prefix(&text, FG_BYTE_ORDER_MARK);
    struct fg_lines lines = fg_lines_of(text);
    for (struct fg_text line; fg_lines_next(&lines, &line);) {
        if (line.length && !take(context, line, error)) {
            fg_error_locate(error, "line %zu", lines.number);
            return false;
        }
    }
    return true;
}

bool fg_lines_read_file(const char *path, fg_line_taker *take, void *context,
                        struct fg_error *error)
{
    struct fg_stream *stream = fg_stream_open(path, NULL, error);
    struct fg_text text;
    bool done = stream && fg_stream_peek(stream, FG_SAMPLE_SIZE_LIMIT, &text, error) &&
                take_lines(text, take, context, error);
    fg_stream_close(stream);
    if (!done)
        fg_error_locate(error, "%s", path);
    return done;
}
