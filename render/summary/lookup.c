#include "render/summary/lookup.h"

static int by_total(const void *left, const void *right)
{
    const struct fg_function *a = left, *b = right;
    int order = FG_COMPARE(b->total[FG_WEIGHTS], a->total[FG_WEIGHTS]);
    order = order ? order : fg_text_compare(a->module, b->module);
    return order ? order : fg_text_compare(a->name, b->name);
}

bool fg_function_is_named(const struct fg_function *function, const char *name)
{
    struct fg_buffer shown = {0};
    fg_buffer_add_printable(&shown, function->name);
    bool is_named = fg_text_is(function->name, name) || fg_text_is(fg_buffer_text(&shown), name);
    fg_buffer_free(&shown);
    return is_named && (function->total[FG_WEIGHTS] || function->total[FG_BASELINE_WEIGHTS]);
}

void fg_lookup_functions(struct fg_matches *matches, const struct fg_functions *functions,
                         const char *name)
{
    *matches = (struct fg_matches){0};
    for (size_t i = 0; i < functions->count; i++) {
        if (fg_function_is_named(&functions->items[i], name))
            fg_vector_push(matches, functions->items[i]);
    }
    fg_vector_sort(matches, by_total);
}

const char *fg_frame_trait(struct fg_frame frame)
{
    bool is_waiting = frame.flags & FG_FRAME_WAITING;
    switch (frame.kind) {
    case FG_KIND_THREAD:
        return "thread";
    case FG_KIND_WAKER:
        return "waker";
    case FG_KIND_STATE:
        return NULL;
    case FG_KIND_INLINED:
        return is_waiting ? "inlined, waiting" : "inlined";
    default:
        return is_waiting ? "waiting" : NULL;
    }
}
