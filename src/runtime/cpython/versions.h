/* versions.h: the layouts of CPython's structures, by version. */
#ifndef FG_CPYTHON_VERSIONS_H
#define FG_CPYTHON_VERSIONS_H

#include "runtime/cpython/frames.h"
#include "symbol/elf_file.h"

/* These offsets are the same in all versions. */
enum {
    FG_PY_TYPE = 8,
    FG_PY_SIZE = 16,
    FG_PY_BYTES_DATA = 32,
    FG_PY_UNICODE_STATE = 32,
};

enum fg_cpython_line_format { FG_PY_LNOTAB, FG_PY_LINETABLE, FG_PY_LOCATIONS };

struct fg_cpython_layout {
    struct fg_cpython_offsets offsets;
    uint16_t name, first_line, line_table; /* in PyCodeObject; the name is qualified from 3.11 */
    uint16_t bytecode_object;              /* there too, before 3.11 */
    enum fg_cpython_line_format line_format;
    uint16_t ascii_data, unicode_data; /* in a compact string */
};

/* Finds the layout of the file that has _PyRuntime at this address. Otherwise it returns false, and
 * says which Python it is. */
bool fg_cpython_find_layout(const struct fg_elf_file *file, uint64_t runtime,
                            struct fg_cpython_layout *layout, struct fg_buffer *description);

#endif
