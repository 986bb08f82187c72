/* vector.h: growing arrays. A zeroed vector is empty; free(vector.items) releases it. */
#ifndef FG_VECTOR_H
#define FG_VECTOR_H

#include "base/memory.h"

#include <string.h>

#define FG_VECTOR(type)                                                                            \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count, capacity;                                                                    \
    }

/* These evaluate `vector` more than once. */
#define fg_vector_reserve(vector, wanted)                                                          \
    ((void)((wanted) > (vector)->capacity &&                                                       \
            ((vector)->items = fg_vector_grow((vector)->items, &(vector)->capacity, wanted,        \
                                              sizeof *(vector)->items))))

#define fg_vector_push(vector, ...)                                                                \
    (fg_vector_reserve(vector, (vector)->count + 1),                                               \
     (void)((vector)->items[(vector)->count] = (__VA_ARGS__)), (void)(vector)->count++)

/* Lengthens the vector with zeroed items, if it has fewer than `wanted`. */
#define fg_vector_extend(vector, wanted)                                                           \
    do {                                                                                           \
        size_t wanted_count = (wanted);                                                            \
        if (wanted_count > (vector)->count) {                                                      \
            fg_vector_reserve(vector, wanted_count);                                               \
            memset((vector)->items + (vector)->count, 0,                                           \
                   (wanted_count - (vector)->count) * sizeof *(vector)->items);                    \
            (vector)->count = wanted_count;                                                        \
        }                                                                                          \
    } while (0)

#define fg_vector_last(vector) ((vector)->items[(vector)->count - 1])

#define fg_vector_sort(vector, compare)                                                            \
    do {                                                                                           \
        if ((vector)->count > 1)                                                                   \
            qsort((vector)->items, (vector)->count, sizeof *(vector)->items, compare);             \
    } while (0)

/* The order of two numbers, as qsort wants it. */
#define FG_COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

static inline void *fg_vector_grow(void *items, size_t *capacity, size_t wanted, size_t size)
{
    *capacity = FG_MAX(wanted, *capacity * 2 + 8);
    return fg_reallocate(items, *capacity, size);
}

#endif
