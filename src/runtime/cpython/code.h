/* code.h: one Python process, and the code objects in it. */
#ifndef FG_CPYTHON_CODE_H
#define FG_CPYTHON_CODE_H

#include "runtime/cpython/build.h"
#include "runtime/instance.h"

struct fg_cpython {
    struct fg_runtime_instance *instance;
    struct fg_cpython_build *build;
    uint64_t bias;       /* of the build's addresses */
    struct fg_map names; /* from the hash of a code object and an offset to its frame's number */
};

/* An fg_cpython_reader, whose context is an fg_remote. */
void fg_cpython_read(void *memory, __u64 address, void *bytes, __u32 size);

/* Whether the object's type is at this address in the build. */
bool fg_cpython_is_a(struct fg_cpython *python, uint64_t object, uint64_t type);

/* Whether the address is within the bytecode of a code object. If so, it gives the offset. */
bool fg_cpython_is_in_code(struct fg_cpython *python, uint64_t code, uint64_t address,
                           uint32_t *offset);

#define FG_CPYTHON_NO_FUNCTION UINT32_MAX

/* Returns the number of a runtime frame, or 0 if the code object is gone. Code that the interpreter
 * made for its own use gives FG_CPYTHON_NO_FUNCTION. */
uint32_t fg_cpython_name(struct fg_cpython *python, struct fg_cpython_frame frame);

#endif
