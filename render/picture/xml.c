#include "render/picture/xml.h"

#include <math.h>

/* Always reports success, so that libxml2 prints nothing. The caller checks the stream. */
static int write_bytes(void *stream, const char *bytes, int length)
{
    fwrite_unlocked(bytes, 1, (size_t)length, stream);
    return length;
}

static void check(int status)
{
    if (status < 0)
        fg_memory_exhausted();
}

static const xmlChar *printable(struct fg_xml *xml, struct fg_text text)
{
    xml->printable.count = 0;
    fg_buffer_add_printable(&xml->printable, text);
    return BAD_CAST fg_buffer_string(&xml->printable);
}

void fg_xml_begin(struct fg_xml *xml, FILE *stream)
{
    xmlOutputBufferPtr output =
        fg_allocated(xmlOutputBufferCreateIO(write_bytes, NULL, stream, NULL));
    *xml = (struct fg_xml){.writer = fg_allocated(xmlNewTextWriter(output))};
    check(xmlTextWriterStartDocument(xml->writer, NULL, "UTF-8", NULL));
}

void fg_xml_end(struct fg_xml *xml)
{
    check(xmlTextWriterEndDocument(xml->writer));
    xmlFreeTextWriter(xml->writer);
    fg_buffer_free(&xml->printable);
}

void fg_xml_open(struct fg_xml *xml, const char *name)
{
    check(xmlTextWriterStartElement(xml->writer, BAD_CAST name));
}

void fg_xml_close(struct fg_xml *xml)
{
    check(xmlTextWriterEndElement(xml->writer));
}

void fg_xml_close_line(struct fg_xml *xml)
{
    fg_xml_close(xml);
    fg_xml_raw(xml, FG_TEXT("\n"));
}

void fg_xml_attribute(struct fg_xml *xml, const char *name, const char *value)
{
    if (value)
        check(xmlTextWriterWriteAttribute(xml->writer, BAD_CAST name,
                                          printable(xml, fg_text_of(value))));
}

void fg_xml_format(struct fg_xml *xml, const char *name, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *value = fg_format_list(format, arguments);
    va_end(arguments);
    fg_xml_attribute(xml, name, value);
    free(value);
}

void fg_xml_pixels(struct fg_xml *xml, const char *name, double value)
{
    fg_xml_format(xml, name, "%.12g", round(value * 100) / 100);
}

void fg_xml_text(struct fg_xml *xml, struct fg_text text)
{
    check(xmlTextWriterWriteString(xml->writer, printable(xml, text)));
}

void fg_xml_element(struct fg_xml *xml, const char *name, struct fg_text text)
{
    fg_xml_open(xml, name);
    fg_xml_text(xml, text);
    fg_xml_close(xml);
}

void fg_xml_raw(struct fg_xml *xml, struct fg_text markup)
{
    check(xmlTextWriterWriteRawLen(xml->writer, BAD_CAST markup.data, (int)markup.length));
}

void fg_xml_code(struct fg_xml *xml, const char *name, const char *code)
{
    fg_xml_open(xml, name);
    check(xmlTextWriterWriteCDATA(xml->writer, BAD_CAST code));
    fg_xml_close_line(xml);
}
