/* ids.h: lists of process, thread or CPU numbers. */
#ifndef FG_BASE_IDS_H
#define FG_BASE_IDS_H

#include "base/text.h"
#include "base/vector.h"

struct fg_ids {
    int32_t *items;
    size_t count, capacity;
};

/* Appends the numbers of a list such as "0-3,8". */
bool fg_ids_parse(struct fg_text list, struct fg_ids *ids);
void fg_ids_add_all(struct fg_ids *ids, const struct fg_ids *more);
bool fg_ids_contain(const struct fg_ids *ids, int32_t id);

#endif
