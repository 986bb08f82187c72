#include "base/pattern.h"

#include "base/buffer.h"

#include <regex.h>

/* regexec starts again at each byte of a text, so "x.*y" takes quadratic time. "^.*(x.*y)" matches
 * the same texts in one pass, but is slower on short ones, where it cannot skip to an "x". */
enum { MAX_SHORT_TEXT = 128, FLAGS = REG_EXTENDED | REG_NOSUB };

struct fg_pattern {
    regex_t plain, anchored;
    bool has_anchored;
    struct fg_pattern *next;
};

static bool compiles(const char *expression)
{
    regex_t compiled;
    if (regcomp(&compiled, expression, FLAGS) != 0)
        return false;
    regfree(&compiled);
    return true;
}

/* Fails for a back-reference, whose group would get another number. */
static bool compile_anchored(regex_t *compiled, const char *expression)
{
    struct fg_buffer anchored = {0};
    bool is_valid = true;
    fg_buffer_add(&anchored, FG_TEXT("^.*("));
    for (const char *at = expression; *at; at++) {
        fg_vector_push(&anchored, *at);
        if (*at == '\\' && at[1]) {
            is_valid &= !fg_is_digit(*++at);
            fg_vector_push(&anchored, *at);
        } else if (*at == ')' && compiles(fg_buffer_string(&anchored))) {
            /* It has no "(" of its own, so it stands for itself and must not close the group. */
            anchored.count--;
            fg_buffer_add(&anchored, FG_TEXT("\\)"));
        }
    }
    fg_vector_push(&anchored, ')');
    is_valid = is_valid && regcomp(compiled, fg_buffer_string(&anchored), FLAGS) == 0;
    fg_buffer_free(&anchored);
    return is_valid;
}

bool fg_pattern_add(struct fg_pattern **pattern, const char *expression, struct fg_error *error)
{
    /* regcomp would take this for a plain "d". */
    if (strstr(expression, "\\d") && !strstr(expression, "\\\\d"))
        return fg_fail(error, "POSIX patterns have no \\d; write [0-9]");
    struct fg_pattern *added = FG_NEW(struct fg_pattern, 1);
    int status = regcomp(&added->plain, expression, FLAGS);
    if (status == 0) {
        bool is_unbounded = strpbrk(expression, "*+") || strstr(expression, ",}");
        added->has_anchored = is_unbounded && compile_anchored(&added->anchored, expression);
        added->next = *pattern;
        *pattern = added;
        return true;
    }
    char cause[128];
    regerror(status, &added->plain, cause, sizeof cause);
    free(added);
    return fg_fail(error, "'%s' is not a regular expression: %s", expression, cause);
}

/* glibc lets "^" match after a newline that ".*" took. And in the terminal's locale, "." does not
 * match invalid UTF-8. */
static bool forms_agree_on(const char *string)
{
    return !strchr(string, '\n') && (MB_CUR_MAX == 1 || mbstowcs(NULL, string, 0) != (size_t)-1);
}

bool fg_pattern_matches(const struct fg_pattern *pattern, struct fg_text text)
{
    char *string = fg_text_copy(text);
    bool is_long = text.length > MAX_SHORT_TEXT && forms_agree_on(string);
    for (; pattern; pattern = pattern->next) {
        const regex_t *form =
            is_long && pattern->has_anchored ? &pattern->anchored : &pattern->plain;
        if (regexec(form, string, 0, NULL, 0) == 0)
            break;
    }
    free(string);
    return pattern;
}

void fg_pattern_free(struct fg_pattern *pattern)
{
    for (struct fg_pattern *next; pattern; pattern = next) {
        next = pattern->next;
        regfree(&pattern->plain);
        if (pattern->has_anchored)
            regfree(&pattern->anchored);
        free(pattern);
    }
}
