/* methods.h: one JVM, and the names and lines of its methods. */
#ifndef FG_HOTSPOT_METHODS_H
#define FG_HOTSPOT_METHODS_H

#include "runtime/hotspot/vm_structs.h"
#include "runtime/instance.h"

struct fg_hotspot {
    struct fg_runtime_instance *instance;
    struct fg_remote *memory;
    struct fg_hotspot_layout at;
    bool describes_all_code; /* and not only its calls and safepoints */
    struct fg_map names;     /* from the hash of a place in the code to its frame's number */
};

/* Adds a call of the method at a bytecode index. Fails if that is no method. */
bool fg_hotspot_add_call(struct fg_hotspot *jvm, uint64_t method, uint32_t index);

/* Returns the number of the frame of an interpreted method, or 0 if that is no method. `bytecode`
 * has two pointers, of which the first that is within the method counts. If neither is, it fails
 * unless `may_be_starting`. */
uint32_t fg_hotspot_name_interpreted(struct fg_hotspot *jvm, uint64_t address,
                                     const uint64_t bytecode[2], bool may_be_starting);

#endif
