/* perf_frame.h: the lines of a call graph in perf script text:
 *
 *         ADDRESS SYMBOL+0xOFFSET (MODULE)
 *       FILE:LINE
 *
 * Only the address is always there. Symbols and modules may hold blanks and parentheses. */
#ifndef FG_PERF_SCRIPT_PERF_FRAME_H
#define FG_PERF_SCRIPT_PERF_FRAME_H

#include "base/text.h"

struct fg_perf_frame {
    uint64_t address, offset;
    struct fg_text symbol, module; /* empty if missing or unknown */
    bool has_offset, has_module;   /* the field is there, even if as "[unknown]" */
    bool inlined;
};

bool fg_perf_frame_parse(struct fg_text line, struct fg_perf_frame *frame);

/* Finds where the fields begin that -F +iregs, +insn and the like put after a sample's frames. */
const char *fg_perf_find_trailer(struct fg_text line);

/* Reads the line that -F +srcline adds. `position` is "file:line", a module's name, or empty. */
bool fg_perf_source_line_parse(struct fg_text line, struct fg_text *position, bool *inlined);

#endif
