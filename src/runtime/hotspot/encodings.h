/* encodings.h: HotSpot's compressed numbers and line tables, and the JVM's descriptors. */
#ifndef FG_HOTSPOT_ENCODINGS_H
#define FG_HOTSPOT_ENCODINGS_H

#include "base/buffer.h"
#include "base/cursor.h"

/* Takes a number in the UNSIGNED5 encoding. */
uint32_t fg_hotspot_take_number(struct fg_cursor *cursor, unsigned excluded_bytes);

/* Returns the line of a bytecode index, or 0. The table ends with a NUL, or with the text. */
unsigned fg_hotspot_line_at(struct fg_text table, unsigned excluded_bytes, uint32_t index);

/* Appends "java.util.Map$Entry" for "java/util/Map$Entry". A generated class loses the number that
 * differs from run to run. Returns whether Java's own stack traces hide such a class. */
bool fg_hotspot_add_class(struct fg_buffer *text, struct fg_text name);

/* Takes a type that is no array from a descriptor, and returns its name: "int" for "I". */
struct fg_text fg_hotspot_take_type(struct fg_text *descriptor);

/* Appends "(int, String[])" for "(I[Ljava/lang/String;)V". */
void fg_hotspot_add_arguments(struct fg_buffer *text, struct fg_text descriptor);

#endif
