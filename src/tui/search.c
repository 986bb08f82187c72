#include "tui/search.h"

#include "base/pattern.h"

static bool is_capital(char byte)
{
    return byte >= 'A' && byte <= 'Z';
}

static bool has_capital(struct fg_text text)
{
    for (size_t i = 0; i < text.length; i++) {
        if (is_capital(text.data[i]))
            return true;
    }
    return false;
}

/* Uses the pattern if there is one. Returns whether anything matched. */
static bool mark(bool *matches, const struct fg_frames *frames, const char *text,
                 const struct fg_pattern *pattern)
{
    bool ignores_case = !has_capital(fg_text_of(text)), has_match = false;
    struct fg_buffer name = {0};
    for (fg_frame_id id = 1; id < frames->rows.count; id++) {
        name.count = 0;
        fg_buffer_add(&name, fg_frames_name(frames, id));
        for (size_t i = 0; ignores_case && i < name.count; i++)
            name.items[i] = (char)(name.items[i] + (is_capital(name.items[i]) ? 'a' - 'A' : 0));
        matches[id] = pattern ? fg_pattern_matches(pattern, fg_buffer_text(&name))
                              : fg_text_find(fg_buffer_text(&name), text) != NULL;
        has_match |= matches[id];
    }
    fg_buffer_free(&name);
    return has_match;
}

bool *fg_search_frames(const struct fg_frames *frames, struct fg_text text)
{
    if (!text.length)
        return NULL;
    bool *matches = FG_NEW(bool, frames->rows.count);
    char *string = fg_text_copy(text);
    struct fg_pattern *pattern = NULL;
    if (!mark(matches, frames, string, NULL) &&
        fg_pattern_add(&pattern, string, &(struct fg_error){0}))
        mark(matches, frames, string, pattern);
    fg_pattern_free(pattern);
    free(string);
    return matches;
}

bool *fg_search_stacks(const struct fg_profile *profile, const bool *frames)
{
    bool *matches = FG_NEW(bool, fg_profile_stack_count(profile));
    for (fg_stack_id id = 1; id < fg_profile_stack_count(profile); id++) {
        struct fg_stack stack = fg_stacks_get(&profile->stacks, id);
        matches[id] = matches[stack.parent] || frames[stack.frame];
    }
    return matches;
}
