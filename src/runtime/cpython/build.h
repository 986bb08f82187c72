/* build.h: what is known about one file that holds CPython, for all the processes that run it. */
#ifndef FG_CPYTHON_BUILD_H
#define FG_CPYTHON_BUILD_H

#include "runtime/cpython/versions.h"
#include "symbol/dso.h"
#include "symbol/split_function.h"

/* Addresses are the file's own. */
struct fg_cpython_build {
    struct fg_dso *dso;
    char *unsupported; /* which Python it is, if its layout is not known; otherwise NULL */
    struct fg_cpython_layout layout;
    uint64_t runtime, code_type, unicode_type, bytes_type;
    struct fg_split_function evaluator;
    struct fg_split_function collector; /* known only where the file has no symbol for it */
    struct fg_map roles;                /* by offset */
};

enum fg_cpython_role { FG_PY_OTHER = 1, FG_PY_EVALUATOR, FG_PY_COLLECTOR };

/* The DSO must have its binary. */
struct fg_cpython_build *fg_cpython_build_new(struct fg_dso *dso);
void fg_cpython_build_free(struct fg_cpython_build *build);

enum fg_cpython_role fg_cpython_role_of(struct fg_cpython_build *build,
                                        const struct fg_raw_frame *frame);

#endif
