/* next.h: the definitions that the program would have called without this library. */
#ifndef FG_LIBRARY_NEXT_H
#define FG_LIBRARY_NEXT_H

#include "record/preload/library/system.h"

/* clang-format off */
#define C_FUNCTIONS(X)                                                                             \
    X(malloc) X(free) X(calloc) X(realloc) X(aligned_alloc) X(memalign) X(posix_memalign)          \
    X(valloc) X(pvalloc) X(mmap) X(mremap) X(munmap)

/* The ends of the mangled names, with the parameters and arguments after the first. */
#define NEW_VARIANTS(X, prefix)                                                                    \
    X(prefix##m, (), ())                                                                           \
    X(prefix##mRKSt9nothrow_t, (, const void *tag), (, tag))                                       \
    X(prefix##mSt11align_val_t, (, size_t alignment), (, alignment))                               \
    X(prefix##mSt11align_val_tRKSt9nothrow_t, (, size_t alignment, const void *tag), (, alignment, tag))

#define DELETE_VARIANTS(X, prefix)                                                                 \
    X(prefix##Pv, (), ())                                                                          \
    X(prefix##Pvm, (, size_t size), (, size))                                                      \
    X(prefix##PvRKSt9nothrow_t, (, const void *tag), (, tag))                                      \
    X(prefix##PvSt11align_val_t, (, size_t alignment), (, alignment))                              \
    X(prefix##PvmSt11align_val_t, (, size_t size, size_t alignment), (, size, alignment))          \
    X(prefix##PvSt11align_val_tRKSt9nothrow_t, (, size_t alignment, const void *tag), (, alignment, tag))

#define NEW_OPERATORS(X) NEW_VARIANTS(X, _Znw) NEW_VARIANTS(X, _Zna)
#define DELETE_OPERATORS(X) DELETE_VARIANTS(X, _Zdl) DELETE_VARIANTS(X, _Zda)

#define FUNCTION_ID(name) ID_##name,
#define OPERATOR_ID(name, parameters, arguments) ID_##name,

enum function_id {
    C_FUNCTIONS(FUNCTION_ID)
    NEW_OPERATORS(OPERATOR_ID)
    DELETE_OPERATORS(OPERATOR_ID)
    FUNCTION_COUNT
};
/* clang-format on */

extern void *next_functions[FUNCTION_COUNT];

/* Whether the allocator defines C++'s new, which then does not go through malloc. */
extern bool allocator_has_operators;

/* Other libraries' constructors may allocate before this one's has run, so the first call starts
 * the library. Returns NULL to a call that the search itself makes, which the loader can cope with.
 */
void *find_next(enum function_id id);

#define NEXT(name)                                                                                 \
    ((__typeof__(&(name)))(next_functions[ID_##name] ? next_functions[ID_##name]                   \
                                                     : find_next(ID_##name)))

/* Whether the code is in the library that defines malloc. */
bool is_in_allocator(const void *code);

#endif
