/* operators.c: C++'s new and delete, for allocators whose own do not call malloc and free. */
#include "record/preload/library/blocks.h"
#include "record/preload/library/next.h"

#define UNWRAP(...) __VA_ARGS__

/* An exception may pass through, and a new_handler may allocate, so the thread is not marked as
 * busy. If the allocator ended with a jump to malloc, that has counted the block. */
#define DEFINE_NEW(name, parameters, arguments)                                                    \
    EXPORTED void *name(size_t size UNWRAP parameters);                                            \
    void *name(size_t size UNWRAP parameters)                                                      \
    {                                                                                              \
        __typeof__(&(name)) next = NEXT(name);                                                     \
        if (!allocator_has_operators)                                                              \
            return next(size UNWRAP arguments);                                                    \
        thread.last_block = IN_OPERATOR_NEW;                                                       \
        void *block = next(size UNWRAP arguments);                                                 \
        bool is_counted = block == thread.last_block;                                              \
        thread.last_block = NULL;                                                                  \
        if (!is_counted)                                                                           \
            count_block(block, size, __builtin_return_address(0));                                 \
        return block;                                                                              \
    }

#define DEFINE_DELETE(name, parameters, arguments)                                                 \
    EXPORTED void name(void *block UNWRAP parameters);                                             \
    void name(void *block UNWRAP parameters)                                                       \
    {                                                                                              \
        if (allocator_has_operators)                                                               \
            count_free(block);                                                                     \
        NEXT(name)(block UNWRAP arguments);                                                        \
    }

NEW_OPERATORS(DEFINE_NEW)
DELETE_OPERATORS(DEFINE_DELETE)
