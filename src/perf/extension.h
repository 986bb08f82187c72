/* extension.h: the feature section that fgraph adds to a perf.data, and perf ignores.
 *
 * It holds the defaults for drawing, the recorder's notes and facts, and the saved symbols.
 * docs/data-format.md has the layout. */
#ifndef FG_PERF_EXTENSION_H
#define FG_PERF_EXTENSION_H

#include "process/pipeline.h"

enum { FG_DATA_VERSION = 2 };

/* `symbols` may be NULL. */
void fg_extension_encode(const struct fg_recording *recording,
                         const struct fg_saved_symbols *symbols, struct fg_buffer *bytes);

/* Replaces what the pipeline knows of its recording, and adds to its saved symbols. */
bool fg_extension_decode(struct fg_pipeline *pipeline, struct fg_text bytes,
                         struct fg_error *error);

#endif
