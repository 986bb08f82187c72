/* scopes.h: which methods were inlined at an address of a compiled method.
 *
 * By default HotSpot records that only at calls and safepoints. Code between them gets the scope of
 * the next one that it leads to, so a small inlined method without either counts for another. */
#ifndef FG_HOTSPOT_SCOPES_H
#define FG_HOTSPOT_SCOPES_H

#include "runtime/hotspot/code_cache.h"

/* Returns the number of the frame of a compiled method, with its inlined calls. It is 0 if a return
 * address is not one of the method's. */
uint32_t fg_hotspot_name_compiled(struct fg_hotspot *jvm, const struct fg_hotspot_blob *blob,
                                  uint64_t pc, bool is_return_address);

#endif
