/* frame_builder.h: from a symbol and its module to frames, the same way for every input. */
#ifndef FG_SYMBOL_FRAME_BUILDER_H
#define FG_SYMBOL_FRAME_BUILDER_H

#include "base/buffer.h"
#include "profile/frames.h"
#include "symbol/options.h"

/* Frames from the outermost in. */
struct fg_frame_list {
    fg_frame_id *items;
    size_t count, capacity;
};

struct fg_frame_builder {
    struct fg_frames *frames;
    const struct fg_symbol_options *options;
    struct fg_buffer name, demangled;
};

void fg_frame_builder_free(struct fg_frame_builder *builder);

/* Whether a module holds the kernel, JIT code or ordinary code. */
enum fg_kind fg_module_kind(struct fg_text module);

/* Appends the symbol's frame: demangled, without its argument list, and fit for folded text. A JIT
 * compiler's name for an inlined chain, "outer->inner", gives several. */
void fg_frame_builder_add(struct fg_frame_builder *builder, struct fg_text symbol,
                          struct fg_text module, enum fg_kind kind, struct fg_frame_list *list);

/* The frame of code without a symbol. An empty module is an unknown one. */
fg_frame_id fg_frame_builder_unnamed(struct fg_frame_builder *builder, struct fg_text module,
                                     enum fg_kind kind, uint64_t address);

/* The frame of an unnamed function that is known to start at `offset`. */
fg_frame_id fg_frame_builder_unnamed_function(struct fg_frame_builder *builder,
                                              struct fg_text module, uint64_t offset);

/* The same frame with ":place" after its name. */
fg_frame_id fg_frame_builder_locate(struct fg_frame_builder *builder, fg_frame_id frame,
                                    struct fg_text place);

/* The same frame with ":file:line" after its name, and no directory in that. */
fg_frame_id fg_frame_builder_locate_line(struct fg_frame_builder *builder, fg_frame_id frame,
                                         struct fg_text file, uint64_t line);

#endif
