#include "collapse/format/jfr/choice.h"

#include "base/number.h"

enum { MAX_LISTED = 20 };

static bool wants_all_waits(const struct fg_read_options *options)
{
    return !options->event && options->measure == FG_MEASURE_WAITS;
}

/* Returns NULL for the default. */
static const char *wanted_event(const struct fg_read_options *options)
{
    return !options->event && options->measure == FG_MEASURE_WALL ? FG_JFR_WALL : options->event;
}

/* A type can be named as for jfr print, with or without "jdk.". */
static bool is_called(const struct fg_jfr_group *group, const char *name)
{
    struct fg_text type = group->type->name;
    return fg_text_is(group->name, name) || fg_text_is(type, name) ||
           (fg_text_drop_prefix(&type, "jdk.") && fg_text_is(type, name));
}

static struct fg_jfr_tally *tally_of(struct fg_jfr_choice *choice, const struct fg_jfr_group *group)
{
    fg_name_id id = fg_names_intern(&choice->names, group->name);
    if (id == choice->tallies.count)
        fg_vector_push(&choice->tallies, (struct fg_jfr_tally){.rank = fg_jfr_rank_of(group)});
    return &choice->tallies.items[id];
}

/* The tally of the lowest rank, among that which is kept and those of the groups; or NULL. */
static const struct fg_jfr_tally *find_default(struct fg_jfr_choice *choice,
                                               const struct fg_jfr_groups *groups)
{
    const struct fg_jfr_tally *best = choice->meaning ? &choice->tallies.items[choice->name] : NULL;
    for (size_t i = 0; i < groups->count; i++) {
        const struct fg_jfr_tally *tally =
            groups->items[i].count ? tally_of(choice, &groups->items[i]) : NULL;
        if (tally && tally->rank < (best ? best->rank : SIZE_MAX))
            best = tally;
    }
    return best;
}

static void keep(struct fg_jfr_choice *choice, struct fg_jfr_group *group,
                 const struct fg_jfr_settings *settings)
{
    struct fg_jfr_tally *tally = tally_of(choice, group);
    group->is_kept = tally->is_kept = true;
    if (!choice->meaning) {
        choice->meaning = group->meaning;
        choice->name = (fg_name_id)(tally - choice->tallies.items);
    }
    if (!choice->filter.count)
        fg_jfr_add_filter(&choice->filter, group, settings);
}

bool fg_jfr_choose(struct fg_jfr_choice *choice, struct fg_jfr_groups *groups,
                   const struct fg_jfr_settings *settings)
{
    for (size_t i = 0; i < groups->count; i++) {
        if (groups->items[i].count)
            tally_of(choice, &groups->items[i])->count += groups->items[i].count;
    }
    choice->undeclared += groups->undeclared;
    const char *wanted = wanted_event(choice->options);
    bool all_waits = wants_all_waits(choice->options);
    const struct fg_jfr_tally *best = wanted || all_waits ? NULL : find_default(choice, groups);
    bool replaces = best && choice->meaning && !best->is_kept;
    if (replaces) {
        choice->tallies.items[choice->name].is_kept = false;
        choice->meaning = NULL;
        choice->filter.count = 0;
    }
    for (size_t i = 0; i < groups->count; i++) {
        struct fg_jfr_group *group = &groups->items[i];
        if (group->count && (wanted      ? is_called(group, wanted)
                             : all_waits ? group->meaning->is_in_jvm
                                         : tally_of(choice, group) == best))
            keep(choice, group, settings);
    }
    return replaces;
}

static int compare_tallies(const void *left, const void *right, void *context)
{
    const struct fg_jfr_choice *choice = context;
    fg_name_id a = *(const fg_name_id *)left, b = *(const fg_name_id *)right;
    int order = FG_COMPARE(choice->tallies.items[a].rank, choice->tallies.items[b].rank);
    return order ? order
                 : fg_text_compare(fg_names_text(&choice->names, a),
                                   fg_names_text(&choice->names, b));
}

/* Lists the events that were kept or were not, with their counts. Those that go by the name of
 * their type are many, and are listed only if `all`. The caller frees the result. */
static char *list_events(const struct fg_jfr_choice *choice, bool kept, bool all)
{
    fg_name_id *ids = FG_NEW(fg_name_id, choice->tallies.count);
    size_t count = 0;
    for (fg_name_id id = 0; id < choice->tallies.count; id++) {
        struct fg_jfr_tally tally = choice->tallies.items[id];
        if (tally.is_kept == kept && (all || tally.rank != SIZE_MAX))
            ids[count++] = id;
    }
    qsort_r(ids, count, sizeof *ids, compare_tallies, (void *)choice);
    struct fg_buffer list = {0};
    for (size_t i = 0; i < FG_MIN(count, MAX_LISTED); i++)
        fg_buffer_printf(&list, "%s%s (%s)", i ? ", " : "",
                         fg_names_text(&choice->names, ids[i]).data,
                         fg_number_grouped(choice->tallies.items[ids[i]].count).text);
    if (count > MAX_LISTED)
        fg_buffer_printf(&list, " and %zu more", count - MAX_LISTED);
    free(ids);
    fg_buffer_string(&list);
    return list.items;
}

static bool refuse(const struct fg_jfr_choice *choice, struct fg_error *error)
{
    const char *wanted = wanted_event(choice->options);
    char *others = list_events(choice, false, true);
    if (!*others)
        fg_error_set(error, "it has no events with stack traces; record a busier or a longer run");
    else if (wanted)
        fg_error_set(error, "it has no event '%s', only %s", wanted, others);
    else
        fg_error_set(error, "it has no %s; record a longer run, or choose with --event among %s",
                     wants_all_waits(choice->options) ? "locks, parks, waits or sleeps" : "samples",
                     others);
    free(others);
    return false;
}

static void note_others(const struct fg_jfr_choice *choice, struct fg_profile *profile)
{
    char *kept = list_events(choice, true, true), *others = list_events(choice, false, false);
    if (*others)
        fg_profile_note(profile, FG_HINT, "kept %s and left out %s; choose with --event", kept,
                        others);
    free(kept);
    free(others);
}

bool fg_jfr_choice_describe(const struct fg_jfr_choice *choice, struct fg_profile *profile,
                            struct fg_error *error)
{
    if (!choice->meaning)
        return refuse(choice, error);
    profile->unit = choice->meaning->unit;
    profile->origin.waits = choice->meaning->is_wait;
    profile->origin.event = fg_text_copy(wants_all_waits(choice->options)
                                             ? FG_TEXT("off-cpu")
                                             : fg_names_text(&choice->names, choice->name));
    if (!wanted_event(choice->options))
        note_others(choice, profile);
    if (choice->filter.count)
        fg_profile_note(profile, FG_WARNING,
                        "it was recorded with %.*s, so it has only some of the %s",
                        FG_PRINTED(fg_buffer_text(&choice->filter)),
                        profile->origin.waits ? "waits" : "events");
    return true;
}

void fg_jfr_choice_free(struct fg_jfr_choice *choice)
{
    fg_names_free(&choice->names);
    free(choice->tallies.items);
    fg_buffer_free(&choice->filter);
}
