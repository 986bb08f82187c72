/* stack_builder.h: from raw frames to the stacks of a profile.
 *
 * The stacks hold raw frames, and stay unresolved while events flow. A copy of the profile is
 * symbolized whenever one is needed. */
#ifndef FG_AGGREGATE_STACK_BUILDER_H
#define FG_AGGREGATE_STACK_BUILDER_H

#include "process/event.h"
#include "symbol/symbolizer.h"

struct fg_stack_caches;

/* A zeroed builder needs only its first two fields. */
struct fg_stack_builder {
    struct fg_profile *profile;
    struct fg_symbolizer *symbolizer;
    FG_VECTOR(fg_frame_id) frames; /* by raw id; 0 until it is needed */
    struct fg_stack_caches *caches;
};

void fg_stack_builder_free(struct fg_stack_builder *builder);

/* Returns `base` extended by the sample's stack. */
fg_stack_id fg_stack_builder_add(struct fg_stack_builder *builder, fg_stack_id base,
                                 const struct fg_event *sample);

/* Gives an empty profile the symbolized stacks and their numbers. Returns, for
 * the caller to free, the id that each of the builder's stacks has there. */
fg_stack_id *fg_stack_builder_symbolize(const struct fg_stack_builder *builder,
                                        struct fg_profile *symbolized);

#endif
