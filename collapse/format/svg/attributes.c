#include "collapse/format/svg/attributes.h"

#include <math.h>

const char *fg_attribute(struct fg_attributes attributes, const char *name)
{
    for (const xmlChar **field = attributes.fields; attributes.count--; field += 5) {
        if (field[1] || strcmp((const char *)field[0], name) != 0)
            continue;
        /* With entity expansion off, libxml2 leaves an ampersand escaped. */
        struct fg_text rest = fg_text_between((const char *)field[3], (const char *)field[4]);
        attributes.value->count = 0;
        while (rest.length) {
            fg_vector_push(attributes.value, rest.data[0]);
            if (!fg_text_drop_prefix(&rest, "&#38;"))
                rest = fg_text_from(rest, rest.data + 1);
        }
        return fg_buffer_string(attributes.value);
    }
    return NULL;
}

const char *fg_attribute_text(struct fg_attributes attributes, const char *name)
{
    const char *value = fg_attribute(attributes, name);
    return value ? value : "";
}

uint64_t fg_attribute_whole(struct fg_attributes attributes, const char *name, uint64_t otherwise)
{
    fg_text_to_decimal(fg_text_of(fg_attribute_text(attributes, name)), &otherwise);
    return otherwise;
}

double fg_attribute_real(struct fg_attributes attributes, const char *name)
{
    double value = strtod(fg_attribute_text(attributes, name), NULL);
    return isfinite(value) ? value : 0;
}

bool fg_attributes_count(struct fg_attribute_counter *counter, struct fg_text xml,
                         struct fg_error *error)
{
    enum { MAX_ATTRIBUTES = 1000 };
    for (size_t i = 0; i < xml.length; i++) {
        char byte = xml.data[i];
        if (byte == '<')
            *counter = (struct fg_attribute_counter){.is_in_tag = true};
        else if (counter->quote && byte == counter->quote)
            counter->quote = 0;
        else if (counter->quote || !counter->is_in_tag)
            continue;
        else if (byte == '"' || byte == '\'')
            counter->quote = byte;
        else if (byte == '=' && ++counter->count > MAX_ATTRIBUTES)
            return fg_fail(error, "an element is over the limit of %d attributes", MAX_ATTRIBUTES);
        else /* These end a tag, or show that it is a comment or a script. */
            counter->is_in_tag = !strchr(">!;(", byte);
    }
    return true;
}
