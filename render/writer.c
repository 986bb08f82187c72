#include "render/writer.h"

static const struct fg_writer *const writers[] = {
    &fg_svg_writer,        &fg_png_writer,  &fg_folded_writer,   &fg_pprof_writer,
    &fg_speedscope_writer, &fg_text_writer, &fg_markdown_writer, &fg_json_writer,
};

const struct fg_writer *fg_writer_at(size_t index)
{
    return index < FG_COUNT(writers) ? writers[index] : NULL;
}
