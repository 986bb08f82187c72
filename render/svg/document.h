/* document.h: the contents of one SVG. docs/svg-format.md specifies the file. */
#ifndef FG_DOCUMENT_H
#define FG_DOCUMENT_H

#include "render/picture/heat_grid.h"
#include "render/picture/palette.h"
#include "render/picture/shades.h"
#include "render/picture/xml.h"
#include "render/svg/folding.h"

struct fg_document {
    const struct fg_subject *subject;
    const struct fg_tree *tree;
    struct fg_numbering used;
    struct fg_coloring coloring;
    struct fg_shades shades;          /* in a comparison */
    const struct fg_heat_grid *grid;  /* in a heat map */
    const struct fg_folding *folding; /* if there are frames to fold away or rename */
};

enum { FG_MAX_SECTIONS = 32 };

struct fg_section {
    const char *name;
    struct fg_buffer text;
};

/* The profile as base64. */
struct fg_payload {
    struct fg_section sections[FG_MAX_SECTIONS];
    size_t count;
    uint64_t step, bucket, sample_weight;
    bool has_owners;
};

void fg_payload_build(struct fg_payload *payload, const struct fg_document *document);
void fg_payload_free(struct fg_payload *payload);

void fg_metadata_write(struct fg_xml *xml, const struct fg_document *document,
                       const struct fg_payload *payload, const char *title);

#endif
