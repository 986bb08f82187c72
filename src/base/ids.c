#include "base/ids.h"

enum { MAX_RANGE = 1 << 16 };

bool fg_ids_parse(struct fg_text list, struct fg_ids *ids)
{
    do {
        struct fg_text range = fg_text_trim(fg_text_take_until(&list, ','));
        bool has_end = fg_text_first(range, '-');
        uint64_t first, last;
        if (!fg_text_to_decimal(fg_text_take_until(&range, '-'), &first))
            return false;
        last = first;
        if ((has_end && !fg_text_to_decimal(range, &last)) || last >= INT32_MAX ||
            last - first > MAX_RANGE)
            return false;
        for (; first <= last; first++) {
            if (!fg_ids_contain(ids, (int32_t)first))
                fg_vector_push(ids, (int32_t)first);
        }
    } while (list.length);
    return true;
}

void fg_ids_add_all(struct fg_ids *ids, const struct fg_ids *more)
{
    for (size_t i = 0; i < more->count; i++)
        fg_vector_push(ids, more->items[i]);
}

bool fg_ids_contain(const struct fg_ids *ids, int32_t id)
{
    for (size_t i = 0; i < ids->count; i++) {
        if (ids->items[i] == id)
            return true;
    }
    return false;
}
