#include "record/probes/near_names.h"

enum { MAX_LENGTH = 128, MIN_PART = 3 };

static int lower(char c)
{
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

/* Levenshtein's distance, ignoring case. `b` is at most MAX_LENGTH long. */
static size_t edit_distance(struct fg_text a, struct fg_text b)
{
    size_t row[MAX_LENGTH + 1];
    for (size_t k = 0; k <= b.length; k++)
        row[k] = k;
    for (size_t i = 0; i < a.length; i++) {
        size_t diagonal = row[0]++;
        for (size_t k = 0; k < b.length; k++) {
            size_t replaced = diagonal + (lower(a.data[i]) != lower(b.data[k]));
            diagonal = row[k + 1];
            row[k + 1] = FG_MIN(replaced, FG_MIN(row[k], diagonal) + 1);
        }
    }
    return row[b.length];
}

/* Whether `wanted` is the name with more of its scope, or with its parameters. */
static bool is_longer_form(struct fg_text wanted, struct fg_text name)
{
    wanted = fg_text_trim_end(fg_text_take_until(&wanted, '('));
    if (wanted.length < name.length || !name.length)
        return false;
    const char *start = fg_text_end(wanted) - name.length;
    return fg_text_equal(fg_text_from(wanted, start), name) &&
           (start == wanted.data || start[-1] == '.' || start[-1] == ':');
}

/* Shorter forms come first, then misspellings, and then the names that contain the wanted one. */
static size_t distance_between(struct fg_text wanted, struct fg_text name)
{
    if (is_longer_form(wanted, name))
        return 0;
    size_t limit = 1 + wanted.length / 4;
    if (wanted.length <= MAX_LENGTH && name.length <= wanted.length + limit &&
        wanted.length <= name.length + limit) {
        size_t distance = edit_distance(name, wanted);
        if (distance <= limit)
            return distance;
    }
    bool is_part =
        wanted.length >= MIN_PART && memmem(name.data, name.length, wanted.data, wanted.length);
    return is_part ? limit + name.length - wanted.length : SIZE_MAX;
}

void fg_near_names_consider(struct fg_near_names *near, struct fg_text name)
{
    size_t distance = distance_between(near->wanted, name);
    if (distance == SIZE_MAX)
        return;
    for (size_t i = 0; i < near->count; i++) {
        if (fg_text_is(name, near->items[i].name))
            return;
    }
    size_t place = near->count++;
    for (; place && near->items[place - 1].distance > distance; place--)
        near->items[place] = near->items[place - 1];
    near->items[place] = (struct fg_near_name){.name = fg_text_copy(name), .distance = distance};
    if (near->count > FG_MAX_NEAR_NAMES)
        free(near->items[--near->count].name);
}

void fg_near_names_suggest(const struct fg_near_names *near, struct fg_buffer *message)
{
    for (size_t i = 0; i < near->count; i++) {
        bool is_last = i + 1 == near->count;
        fg_buffer_printf(message, "%s", !i ? "; did you mean " : is_last ? " or " : ", ");
        fg_buffer_add_printable(message, fg_text_of(near->items[i].name));
        if (is_last)
            fg_vector_push(message, '?');
    }
}

void fg_near_names_free(struct fg_near_names *near)
{
    while (near->count)
        free(near->items[--near->count].name);
}
