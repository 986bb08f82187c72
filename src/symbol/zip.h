/* zip.h: the members of a zip archive that are stored without compression, and so can be mapped. */
#ifndef FG_SYMBOL_ZIP_H
#define FG_SYMBOL_ZIP_H

#include "base/buffer.h"

/* Joins the path of an archive and the name of a member, as on Android. */
#define FG_ZIP_SEPARATOR "!/"

/* Finds the member whose contents hold the offset. Appends its name, and sets where they start. */
bool fg_zip_find(int descriptor, uint64_t offset, struct fg_buffer *name, uint64_t *start);

/* Appends the contents of a member. */
bool fg_zip_read(int descriptor, struct fg_text name, struct fg_buffer *contents);

#endif
