/* runs.h: what an SVG stores so that a comparison can be tested again: its runs and their noise. */
#ifndef FG_SVG_RUNS_H
#define FG_SVG_RUNS_H

#include "render/svg/document.h"

/* Fills the section `run-entries`. Weights are divided by `step`. */
/* Returns whether any entry has unobserved samples, without which that section is not needed. */
bool fg_runs_encode(struct fg_buffer *section, struct fg_buffer *unobserved,
                    const struct fg_document *document, uint64_t step);

/* Writes the element `noise`, for a change that was tested. */
void fg_runs_write_noise(struct fg_xml *xml, const struct fg_change *change);

#endif
