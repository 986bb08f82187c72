#include "collapse/format/json/path.h"

static struct fg_json_path extend(struct fg_json_paths wanted, struct fg_json_path parent,
                                  const char *separator, struct fg_text key)
{
    struct fg_json_path child = {.match = (uint32_t)wanted.count, .field = FG_JSON_NO_FIELD};
    for (uint32_t i = parent.match; i < wanted.count && child.field == FG_JSON_NO_FIELD; i++) {
        if (strncmp(wanted.items[i], wanted.items[parent.match], parent.length) != 0)
            continue;
        struct fg_text rest = fg_text_of(wanted.items[i] + parent.length);
        if (!fg_text_drop_prefix(&rest, separator) || fg_text_common_prefix(rest, key) < key.length)
            continue;
        if (i < child.match) {
            child.match = i;
            child.length = parent.length + (uint32_t)(strlen(separator) + key.length);
        }
        if (rest.length == key.length)
            child.field = i;
    }
    return child;
}

struct fg_json_path fg_json_path_of(struct fg_json_paths wanted, const char *text)
{
    return extend(wanted, FG_JSON_ROOT, "", fg_text_of(text));
}

struct fg_json_path fg_json_path_member(struct fg_json_paths wanted, struct fg_json_path object,
                                        struct fg_text key)
{
    return extend(wanted, object, ".", key);
}

struct fg_json_path fg_json_path_item(struct fg_json_paths wanted, struct fg_json_path array)
{
    return extend(wanted, array, "[]", FG_TEXT(""));
}
