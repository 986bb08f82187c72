/* frame_builder.h: from symbols to the frames that are shown, the same way for every input. */
#ifndef FG_SYMBOL_FRAME_BUILDER_H
#define FG_SYMBOL_FRAME_BUILDER_H

#include "base/buffer.h"
#include "base/map.h"
#include "profile/locations.h"
#include "symbol/options.h"
#include "symbol/symbols.h"

/* A zeroed builder needs only its first two fields. */
struct fg_frame_builder {
    struct fg_frames *frames;
    const struct fg_symbol_options *options;
    struct fg_buffer name, demangled;
    struct fg_frame_list list;
    struct fg_map known; /* from the hash of a symbol, module and kind to its one frame */
};

void fg_frame_builder_free(struct fg_frame_builder *builder);

/* Whether a module holds the kernel, JIT code or ordinary code. */
enum fg_kind fg_module_kind(struct fg_text module);

/* Appends the symbol's frame: demangled, by default without its argument list, and safe in folded
 * text. A JIT compiler's name for an inlined chain, "outer->inner", gives several. */
void fg_frame_builder_add(struct fg_frame_builder *builder, struct fg_text symbol,
                          struct fg_text module, enum fg_kind kind, struct fg_frame_list *list);

/* The frame of code without a symbol. An empty module is an unknown one. */
fg_frame_id fg_frame_builder_unnamed(struct fg_frame_builder *builder, struct fg_text module,
                                     enum fg_kind kind, uint64_t address);

/* Adds a location for the function at an address and for each call inlined there, and returns the
 * innermost. */
fg_location_id fg_frame_builder_locate(struct fg_frame_builder *builder,
                                       const struct fg_symbols *symbols, struct fg_text module,
                                       enum fg_kind kind, uint64_t address,
                                       struct fg_locations *locations);

/* The same for the functions of an interpreter or a VM. Their module is their source file, and an
 * inlined call has the same frame as any other. */
fg_location_id fg_frame_builder_locate_runtime(struct fg_frame_builder *builder,
                                               const struct fg_symbols *symbols,
                                               struct fg_locations *locations);

#endif
