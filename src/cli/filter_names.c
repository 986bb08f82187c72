#include "cli/filter_names.h"

#include "cli/option.h"
#include "render/summary/description.h"

static bool is_filter(const struct fg_option *option)
{
    static const char *const names[] = {"comm",  "time",        "focus",      "ignore",
                                        "hide",  "show",        "skip-after", "min-wait",
                                        "state", "slower-than", "faster-than"};
    for (size_t i = 0; option->name && i < FG_COUNT(names); i++) {
        if (!strcmp(option->name, names[i]))
            return true;
    }
    return false;
}

static void add_to_fact(struct fg_profile *profile, const char *filters)
{
    for (size_t i = 0; i < profile->facts.count; i++) {
        struct fg_fact *fact = &profile->facts.items[i];
        if (strcmp(fact->label, FG_FILTERS_FACT) != 0)
            continue;
        char *earlier = fact->value;
        if (!fg_text_ends(fg_text_of(earlier), filters)) {
            fact->value = fg_format("%s, then %s", earlier, filters);
            free(earlier);
        }
        return;
    }
    fg_profile_add_fact(profile, FG_FILTERS_FACT, "%s", filters);
}

void fg_name_filters(const struct fg_settings *settings, struct fg_profile *profile)
{
    struct fg_buffer filters = {0};
    for (size_t i = 0; i < settings->each_given.count; i++) {
        struct fg_given_option given = settings->each_given.items[i];
        const struct fg_option *option = fg_option_primary(given.option);
        if (is_filter(option))
            fg_buffer_printf(&filters, "%s--%s %s", filters.count ? " " : "", option->name,
                             given.value);
    }
    if (filters.count)
        add_to_fact(profile, fg_buffer_string(&filters));
    fg_buffer_free(&filters);
}
