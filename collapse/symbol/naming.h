/* naming.h: from a symbol and its module to frames, the same way for every input. */
#ifndef FG_NAMING_H
#define FG_NAMING_H

#include "base/buffer.h"
#include "collapse/options.h"
#include "profile/frames.h"

/* Frames from the outermost in. */
struct fg_frame_list {
    fg_frame_id *items;
    size_t count, capacity;
};

struct fg_namer {
    struct fg_frames *frames;
    const struct fg_naming *options;
    struct fg_buffer name, demangled;
};

void fg_namer_free(struct fg_namer *namer);

/* Whether a module holds the kernel, JIT code or ordinary code. */
enum fg_kind fg_module_kind(struct fg_text module);

/* Appends the symbol's frame: demangled, without its argument list, and fit for folded text. A JIT
 * compiler's name for an inlined chain, "outer->inner", gives several. */
void fg_namer_add(struct fg_namer *namer, struct fg_text symbol, struct fg_text module,
                  enum fg_kind kind, struct fg_frame_list *list);

/* The frame of code without a symbol. An empty module is an unknown one. */
fg_frame_id fg_namer_unnamed(struct fg_namer *namer, struct fg_text module, enum fg_kind kind,
                             uint64_t address);

/* The frame of an unnamed function that is known to start at `offset`. */
fg_frame_id fg_namer_unnamed_function(struct fg_namer *namer, struct fg_text module,
                                      uint64_t offset);

/* The same frame with ":place" after its name. */
fg_frame_id fg_namer_locate(struct fg_namer *namer, fg_frame_id frame, struct fg_text place);

/* The same frame with ":file:line" after its name, and no directory in that. */
fg_frame_id fg_namer_locate_line(struct fg_namer *namer, fg_frame_id frame, struct fg_text file,
                                 uint64_t line);

#endif
