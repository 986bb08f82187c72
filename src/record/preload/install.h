/* install.h: putting the embedded library where the command and its descendants can load it.
 *
 * The file stays after the recording, since processes that outlive fgraph still name it in
 * LD_PRELOAD. Its directory is named by its hash, so later recordings use it again. */
#ifndef FG_PRELOAD_INSTALL_H
#define FG_PRELOAD_INSTALL_H

#include "base/error.h"
#include "record/preload/protocol.h"

/* Whether the user has a safe directory for it, or could be given one. */
bool fg_preload_can_install(struct fg_error *error);

/* Returns the value for LD_PRELOAD, with the user's own libraries, for the caller to free; or NULL.
 */
char *fg_preload_install(const struct fg_preload_settings *settings, struct fg_error *error);

#endif
