/* embedded.h: the files of render/viewer, which the build packs. */
#ifndef FG_EMBEDDED_H
#define FG_EMBEDDED_H

#include "render/picture/xml.h"

/* Writes the viewer's style sheet, its compressed script, and the loader that runs that. */
void fg_embedded_write(struct fg_xml *xml);

#endif
