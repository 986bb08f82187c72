#include "render/table/ascii.h"

void fg_ascii_convert(struct fg_buffer *text)
{
    struct fg_text rest = fg_buffer_text(text);
    text->count = 0; /* no replacement is longer than what it replaces */
    while (rest.length) {
        char byte = rest.data[0];
        if (fg_text_drop_prefix(&rest, "µ")) {
            fg_vector_push(text, 'u');
        } else if (fg_text_drop_prefix(&rest, " ·")) {
            fg_vector_push(text, ',');
        } else {
            rest = fg_text_from(rest, rest.data + 1);
            if (fg_starts_character(byte))
                fg_vector_push(text, (char)(byte >= ' ' && byte <= '~' ? byte : '?'));
        }
    }
}

void fg_ascii_write(struct fg_buffer *text, FILE *stream)
{
    fg_ascii_convert(text);
    struct fg_text rest = fg_text_trim_end(fg_buffer_text(text));
    while (rest.length > FG_LINE_WIDTH) {
        const char *limit = rest.data + FG_LINE_WIDTH;
        const char *space = fg_text_last(fg_text_before(rest, limit + 1), ' ');
        const char *end = space ? space : limit;
        fprintf(stream, "%.*s\n", FG_PRINTED(fg_text_before(rest, end)));
        rest = fg_text_trim(fg_text_from(rest, end));
    }
    fprintf(stream, "%.*s\n", FG_PRINTED(rest));
    text->count = 0;
}
