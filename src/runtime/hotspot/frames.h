/* frames.h: walking the frames of generated code, from where C code called it.
 *
 * Compiled methods keep no frame pointer, but their blobs know their frame sizes. Only the first
 * frame is in doubt, since it may be half built. Each way that it could be is tried, the likeliest
 * first, and one is accepted only if every frame up to the call stub then passes its checks. */
#ifndef FG_HOTSPOT_FRAMES_H
#define FG_HOTSPOT_FRAMES_H

#include "runtime/hotspot/code_cache.h"

/* As fg_stepper's `step`, for a program counter within the code cache. */
enum fg_step fg_hotspot_walk(struct fg_hotspot_code_cache *cache, struct fg_walk *walk);

#endif
