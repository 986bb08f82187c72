/* details.h: the sections that only some profiles have. Each function fills one. */
#ifndef FG_SVG_DETAILS_H
#define FG_SVG_DETAILS_H

#include "profile/owners.h"
#include "render/svg/document.h"

void fg_encode_owners(struct fg_buffer *section, const struct fg_document *document,
                      const struct fg_ownership *owners);

/* The profile's calls must be sorted. */
void fg_encode_calls(struct fg_buffer *section, const struct fg_document *document);

void fg_encode_levels(struct fg_buffer *section, const struct fg_profile *profile);

#endif
