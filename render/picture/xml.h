/* xml.h: writing XML that is well-formed whatever bytes the text holds. */
#ifndef FG_PICTURE_XML_H
#define FG_PICTURE_XML_H

#include "base/buffer.h"

#include <libxml/xmlwriter.h>
#include <stdio.h>

struct fg_xml {
    xmlTextWriterPtr writer;
    struct fg_buffer printable;
};

void fg_xml_begin(struct fg_xml *xml, FILE *stream);
void fg_xml_end(struct fg_xml *xml);

void fg_xml_open(struct fg_xml *xml, const char *name);
void fg_xml_close(struct fg_xml *xml);
/* Also ends the line. */
void fg_xml_close_line(struct fg_xml *xml);

/* A NULL value is left out. */
void fg_xml_attribute(struct fg_xml *xml, const char *name, const char *value);
void fg_xml_format(struct fg_xml *xml, const char *name, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
/* A length, to a hundredth of a pixel. */
void fg_xml_pixels(struct fg_xml *xml, const char *name, double value);

void fg_xml_text(struct fg_xml *xml, struct fg_text text);
/* An element with nothing but text. */
void fg_xml_element(struct fg_xml *xml, const char *name, struct fg_text text);

/* These two are not escaped, and so are not for users' text. */
void fg_xml_raw(struct fg_xml *xml, struct fg_text markup);
void fg_xml_code(struct fg_xml *xml, const char *name, const char *code);

#endif
