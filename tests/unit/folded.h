/* folded.h: a profile as folded text, for tests to compare. */
#ifndef FG_UNIT_FOLDED_H
#define FG_UNIT_FOLDED_H

#include "render/writer.h"
#include "tests/unit/unit.h"

/* Returns the text for the caller to free. */
static inline char *folded_text(const struct fg_profile *profile)
{
    char *text;
    size_t size;
    struct fg_error error;
    FILE *stream = open_memstream(&text, &size);
    struct fg_subject subject = {.profile = profile,
                                 .options = &(struct fg_render_options){.addresses = true}};
    assert_true(fg_folded_writer.write(&subject, stream, &error));
    fclose(stream);
    return text;
}

#endif
