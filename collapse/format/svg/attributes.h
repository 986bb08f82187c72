/* attributes.h: the attributes of an XML element, as libxml2's SAX2 parser passes them. */
#ifndef FG_SVG_ATTRIBUTES_H
#define FG_SVG_ATTRIBUTES_H

#include "base/buffer.h"
#include "base/error.h"

#include <libxml/xmlstring.h>

struct fg_attributes {
    /* Five pointers each, to the name, prefix, namespace, value start and value end. */
    const xmlChar **fields;
    int count;
    struct fg_buffer *value; /* holds the latest result */
};

/* Returns NULL if there is no such attribute. The result is valid until the next call. */
const char *fg_attribute(struct fg_attributes attributes, const char *name);

/* For a missing or malformed attribute, these return "", `otherwise` and 0. */
const char *fg_attribute_text(struct fg_attributes attributes, const char *name);
uint64_t fg_attribute_whole(struct fg_attributes attributes, const char *name, uint64_t otherwise);
double fg_attribute_real(struct fg_attributes attributes, const char *name);

/* libxml2 before 2.12 takes quadratic time over an element's attributes, before it passes them on.
 * So they are counted in the text that it is about to get. Starts zeroed. */
struct fg_attribute_counter {
    bool is_in_tag;
    char quote;
    size_t count;
};

bool fg_attributes_count(struct fg_attribute_counter *counter, struct fg_text xml,
                         struct fg_error *error);

#endif
