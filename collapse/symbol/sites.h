/* sites.h: the frames of each place in an dso, worked out once. */
#ifndef FG_SITES_H
#define FG_SITES_H

#include "collapse/symbol/saved_names.h"
#include "process/address_space.h"
#include "profile/profile.h"
#include "symbol/frame_builder.h"

struct fg_pending_site;

struct fg_sites {
    struct fg_dsos *dsos;
    struct fg_profile *profile;
    struct fg_frame_builder builder;
    struct fg_saved_names saved;
    bool saves;                  /* what is named goes into `saved` */
    bool vary;                   /* some address has had different names at different times */
    struct fg_frame_list frames; /* those of all sites */
    struct fg_map unmapped[2];   /* the sites of user space and the kernel that are in no dso */
    struct fg_symbols location;
    FG_VECTOR(struct fg_pending_site) pending;
};

void fg_sites_init(struct fg_sites *sites, struct fg_dsos *dsos, struct fg_profile *profile);
void fg_sites_free(struct fg_sites *sites);

/* Returns the stack extended by the frames at an address. `mapping` is NULL if nothing is there.
 *
 * While processes run, their frames are only placeholders: naming would take time from them, and a
 * JIT compiler has not yet written its map. */
fg_stack_id fg_sites_extend(struct fg_sites *sites, fg_stack_id stack,
                            const struct fg_mapping *mapping, uint64_t address, bool in_kernel,
                            uint64_t time);

/* Names the placeholders, and notes in the profile what has no name, and why. */
void fg_sites_finish(struct fg_sites *sites);

/* Appends the frames of a location. */
void fg_name_location(struct fg_frame_builder *builder, const struct fg_symbols *location,
                      struct fg_text module, enum fg_kind kind, uint64_t place,
                      struct fg_frame_list *list);

#endif
