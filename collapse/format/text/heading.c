#include "collapse/format/text/heading.h"

#include "base/number.h"

static bool is_small(char c)
{
    return (c >= 'a' && c <= 'z') || c & 0x80;
}

static bool is_capital(char c)
{
    return c >= 'A' && c <= 'Z';
}

/* A word starts after a sign or a blank, and where the case changes. In "TIMEus" and "TIMEMs" that
 * is at either of two letters, but "CPUs" and "IOs" are plurals. "MB/s" is a rate, unlike
 * "time/ms". */
static bool starts_word(struct fg_text heading, size_t at)
{
    enum { MAX_ACRONYM_LENGTH = 3 };
    const char *letter = heading.data + at;
    if (at && is_small(letter[-1]))
        return is_capital(letter[0]);
    size_t capitals = 0, length = heading.length - at;
    while (capitals < at && is_capital(heading.data[at - capitals - 1]))
        capitals++;
    if (!capitals)
        return !at || letter[-1] != '/' || length > 1;
    if (is_small(letter[0]) && length > 1)
        return capitals > 1;
    return capitals > MAX_ACRONYM_LENGTH && is_small(letter[length > 1]);
}

struct fg_unit_name fg_heading_unit(struct fg_text heading)
{
    bool in_brackets = fg_text_drop_suffix(&heading, ")") || fg_text_drop_suffix(&heading, "]");
    for (size_t start = 0; start < heading.length; start++) {
        struct fg_text word = fg_text_from(heading, heading.data + start);
        struct fg_unit_name unit = {0};
        if (word.length >= sizeof unit.text || !starts_word(heading, start))
            continue;
        for (size_t i = 0; i < word.length; i++)
            unit.text[i] = (char)(is_capital(word.data[i]) ? word.data[i] | 0x20 : word.data[i]);
        /* "Latency Min" is a minimum, and "Size M" is in millions. */
        bool is_ambiguous = fg_text_is(word, "M") ||
                            (!in_brackets && (fg_text_is(word, "Min") || fg_text_is(word, "MIN")));
        if (fg_time_unit(fg_text_of(unit.text)) > 0 && !is_ambiguous)
            return unit;
    }
    return (struct fg_unit_name){0};
}
