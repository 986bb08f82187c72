#include "collapse/format/text/messages.h"

#include "base/memory.h"

/* Messages that can start in the middle of a line. A NULL `start` stands for a path. */
static const struct {
    const char *start, *end;
} interruptions[] = {
    {"Warning:", "Warning:"},
    {"Failed to open ", ", continuing without symbols"},
    {NULL, " not found, continuing without symbols"},
    {"no symbols found in ", "maybe install a debug package?"},
    {"cmd__addr2line ", "could not read first record"},
    {"addr2line ", "could not read first record"},
    {"addr2line: ", ""},
    {"BFD: ", ""},
};

/* Prefixes of messages that follow one of the above, or come before any output. */
static const char *const starts[] = {
    "Warning: ",        "WARNING: ",
    "warning: ",        "Error: ",
    "ERROR: ",          "error: ",
    "fgraph: ",         "[ perf record: ",
    "Check IO/CPU ",    "Unrecognized line:",
    "Failed to ",       "Filtering for events of type: ",
    "Is this an older", "If that is not the",
    "AUX data lost ",   "unwind: ",
};

/* Phrases of messages that begin with a count. */
static const char *const phrases[] = {
    " events and lost ", " samples and lost ",           " out of order events",
    " unknown events!",  " samples with id not present", " unprocessable samples",
};

static const char *find_path(struct fg_text line)
{
    const char *after = fg_text_find(line, " with build id ");
    if (!after || fg_text_starts(line, "/") || fg_text_starts(line, "["))
        return line.data;
    struct fg_text before = fg_text_before(line, after);
    struct fg_text word = fg_text_take_last_word(&before);
    const char *module_end = fg_text_last(word, ')');
    if (module_end)
        word = fg_text_from(word, module_end);
    const char *path = fg_text_ends(word, "]") ? fg_text_last(word, '[') : fg_text_first(word, '/');
    return path ? path : line.data;
}

const char *fg_message_find(struct fg_text line)
{
    for (size_t i = 0; i < FG_COUNT(interruptions); i++) {
        if (!fg_text_ends(line, interruptions[i].end))
            continue;
        const char *start = interruptions[i].start;
        const char *found = start ? fg_text_find(line, start) : find_path(line);
        if (found)
            return found;
    }
    if (fg_text_starts(line, "\t"))
        return NULL;
    for (size_t i = 0; i < FG_COUNT(starts); i++) {
        if (fg_text_starts(line, starts[i]))
            return line.data;
    }
    for (size_t i = 0; i < FG_COUNT(phrases); i++) {
        if (fg_text_find(line, phrases[i]))
            return line.data;
    }
    return NULL;
}
