#include "render/picture/abbreviation.h"

#include "profile/v8.h"
#include "render/picture/scopes.h"

enum { MAX_OUTER_SCOPES = 4 };

/* Each form of a name is offered in turn, and replaces the one before unless that fits. */
struct choice {
    struct fg_buffer *text;
    size_t room;
};

static bool is_made(struct choice choice)
{
    return fg_text_characters(fg_buffer_text(choice.text)) <= choice.room;
}

static void offer_joined(struct choice choice, struct fg_text start, const char *middle,
                         struct fg_text end)
{
    if (is_made(choice) || !(start.length + end.length))
        return;
    choice.text->count = 0;
    fg_buffer_add(choice.text, start);
    fg_buffer_add(choice.text, fg_text_of(middle));
    fg_buffer_add(choice.text, end);
}

static void offer(struct choice choice, struct fg_text form)
{
    offer_joined(choice, form, "", FG_TEXT(""));
}

/* Offers "vector::at" for "vector<…>::at(…)". */
static void offer_without_lists(struct choice choice, struct fg_text form)
{
    struct fg_buffer bare = {0};
    while (form.length) {
        if (bare.count && fg_is_word_character(fg_vector_last(&bare)) &&
            (fg_text_drop_prefix(&form, "<…>") || fg_text_drop_prefix(&form, "(…)")))
            continue;
        fg_vector_push(&bare, form.data[0]);
        form = fg_text_from(form, form.data + 1);
    }
    offer(choice, fg_buffer_text(&bare));
    fg_buffer_free(&bare);
}

static void offer_scopes(struct choice choice, struct fg_text name)
{
    struct fg_scopes scopes;
    fg_scopes_split(&scopes, name);
    offer(choice, fg_scopes_from(&scopes, 0));
    for (size_t outer = FG_MIN(scopes.own, MAX_OUTER_SCOPES) + 1; outer--;) {
        offer(choice, fg_scopes_from(&scopes, scopes.own - outer));
        if (outer <= 1)
            offer_without_lists(choice, fg_scopes_from(&scopes, scopes.own - outer));
    }
    fg_scopes_free(&scopes);
}

static bool ends_in_line(struct fg_text text)
{
    const char *colon = fg_text_last(text, ':');
    uint64_t line;
    return colon && fg_text_to_decimal(fg_text_from(text, colon + 1), &line);
}

/* Drops "app.py" from "handle (app.py)", and "/srv/app.js:3:9" from "parse /srv/app.js:3:9". */
static struct fg_text take_location(struct fg_text *name)
{
    const char *open = fg_text_last(*name, '('), *space = fg_text_last(*name, ' ');
    if (open && open > name->data && open[-1] == ' ') {
        struct fg_text file = fg_text_from(*name, open + 1);
        if (fg_text_drop_suffix(&file, ")") && file.length && !fg_text_first(file, ')')) {
            *name = fg_text_before(*name, open - 1);
            return file;
        }
    }
    if (!space || !ends_in_line(*name) || fg_text_last(*name, ':') <= space + 1)
        return FG_TEXT("");
    struct fg_text place = fg_text_from(*name, space + 1);
    *name = fg_text_before(*name, space);
    return place;
}

/* Drops "shares.c:42" from "holder:shares.c:42", as --srcline writes it. */
static struct fg_text take_source_line(struct fg_text *name)
{
    const char *last = fg_text_last(*name, ':');
    const char *first = last ? fg_text_last(fg_text_before(*name, last), ':') : NULL;
    if (!first || first == name->data || !ends_in_line(*name))
        return FG_TEXT("");
    struct fg_text place = fg_text_from(*name, first + 1);
    if (!fg_text_first(place, '.') || fg_text_first(place, ' ') || fg_text_first(place, '/'))
        return FG_TEXT("");
    *name = fg_text_before(*name, first);
    return place;
}

/* Offers "libz…+0x4970" for "libz.so.1+0x4970". Returns false for any other kind of name. */
static bool offer_offset(struct choice choice, struct fg_text name)
{
    const char *offset = fg_text_find(name, "+0x");
    if (!offset || !fg_text_find(fg_text_before(name, offset), ".so"))
        return false;
    offer_joined(choice, fg_text_before(name, fg_text_first(name, '.')), "…",
                 fg_text_from(name, offset));
    return true;
}

void fg_abbreviate(struct fg_buffer *shorter, struct fg_text name, size_t room)
{
    struct choice choice = {shorter, room};
    shorter->count = 0;
    fg_buffer_add(shorter, name);
    struct fg_text source_line = take_source_line(&name);
    if (source_line.length && fg_text_is(name, "(anonymous)")) {
        offer(choice, source_line);
        return;
    }
    offer(choice, name);
    if (is_made(choice) || offer_offset(choice, name))
        return;
    struct fg_text function = name, location = take_location(&function), bare = function;
    if (location.length && fg_text_drop_prefix(&bare, "<anonymous>") &&
        (!bare.length || bare.data[0] == ':')) {
        offer_joined(choice, location, "", ends_in_line(location) ? FG_TEXT("") : bare);
        return;
    }
    bare = function;
    fg_v8_drop_tag(&bare);
    const char *slash = fg_text_last(location, '/');
    if (bare.length) {
        if (slash && location.data[-1] == '(')
            offer_joined(choice, function, " (", fg_text_from(name, slash + 1));
        offer(choice, function);
        offer_scopes(choice, bare);
        return;
    }
    offer_joined(choice, FG_TEXT("(anonymous)"), " ",
                 slash ? fg_text_from(location, slash + 1) : location);
    offer(choice, FG_TEXT("(anonymous)"));
}
