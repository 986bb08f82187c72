#include "tui/list.h"

void fg_list_place(struct fg_list *list, struct fg_area area, size_t count)
{
    size_t rows = (size_t)FG_MAX(area.height, 1);
    list->area = area;
    list->count = count;
    list->cursor = FG_MIN(list->cursor, count ? count - 1 : 0);
    list->first = FG_MIN(list->first, FG_MIN(list->cursor, count - FG_MIN(rows, count)));
    list->first = FG_MAX(list->first, list->cursor + 1 - FG_MIN(rows, list->cursor + 1));
}

bool fg_list_handle(struct fg_list *list, struct fg_keystroke stroke)
{
    ptrdiff_t page = list->area.height, all = (ptrdiff_t)list->count;
    ptrdiff_t to_pointer = (ptrdiff_t)(list->first - list->cursor) + stroke.row - list->area.top;
    bool is_on_row =
        fg_area_has_row(list->area, stroke.row) && (ptrdiff_t)list->cursor + to_pointer < all;
    const struct {
        int key;
        ptrdiff_t rows;
    } steps[] = {
        {FG_KEY_UP, -1},
        {FG_KEY_DOWN, 1},
        {FG_KEY_WHEEL_UP, -3},
        {FG_KEY_WHEEL_DOWN, 3},
        {FG_KEY_PAGE_UP, -page},
        {FG_KEY_PAGE_DOWN, page},
        {FG_KEY_HOME, -all},
        {FG_KEY_END, all},
        {is_on_row ? FG_KEY_PRESS : FG_KEY_NONE, to_pointer},
        {is_on_row ? FG_KEY_RIGHT_PRESS : FG_KEY_NONE, to_pointer},
    };
    for (size_t i = 0; i < FG_COUNT(steps); i++) {
        if (steps[i].key == stroke.key) {
            list->cursor =
                (size_t)FG_MAX(FG_MIN((ptrdiff_t)list->cursor + steps[i].rows, all - 1), 0);
            return true;
        }
    }
    return false;
}
