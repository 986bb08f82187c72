#include "base/pattern.h"

#include "base/memory.h"

#include <regex.h>

struct fg_pattern {
    regex_t compiled;
    struct fg_pattern *next;
};

bool fg_pattern_add(struct fg_pattern **pattern, const char *expression, struct fg_error *error)
{
    /* regcomp would take this for a plain "d". */
    if (strstr(expression, "\\d") && !strstr(expression, "\\\\d"))
        return fg_fail(error, "POSIX patterns have no \\d; write [0-9]");
    struct fg_pattern *added = FG_NEW(struct fg_pattern, 1);
    int status = regcomp(&added->compiled, expression, REG_EXTENDED | REG_NOSUB);
    if (status == 0) {
        added->next = *pattern;
        *pattern = added;
        return true;
    }
    char cause[128];
    regerror(status, &added->compiled, cause, sizeof cause);
    free(added);
    return fg_fail(error, "'%s' is not a regular expression: %s", expression, cause);
}

bool fg_pattern_matches(const struct fg_pattern *pattern, struct fg_text text)
{
    char *string = fg_text_copy(text);
    while (pattern && regexec(&pattern->compiled, string, 0, NULL, 0) != 0)
        pattern = pattern->next;
    free(string);
    return pattern;
}

void fg_pattern_free(struct fg_pattern *pattern)
{
    for (struct fg_pattern *next; pattern; pattern = next) {
        next = pattern->next;
        regfree(&pattern->compiled);
        free(pattern);
    }
}
