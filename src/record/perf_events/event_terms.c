#include "record/perf_events/event_terms.h"

#include "perf/evlist.h"

struct term {
    struct fg_text key, value; /* a term without a value has "1" */
    bool has_value;
};

struct fg_text fg_event_list_take(struct fg_text *list)
{
    bool in_slashes = false, in_braces = false, in_quotes = false;
    size_t length = 0;
    for (; length < list->length; length++) {
        char c = list->data[length];
        in_quotes ^= c == '\'';
        in_slashes ^= c == '/' && !in_quotes;
        in_braces = c == '{' || (in_braces && c != '}');
        if (c == ',' && !in_slashes && !in_braces && !in_quotes)
            break;
    }
    struct fg_text item = {list->data, length};
    *list = fg_text_from(*list, list->data + FG_MIN(length + 1, list->length));
    return fg_text_trim(item);
}

static struct term take_term(struct fg_text *terms)
{
    struct fg_text text = fg_event_list_take(terms);
    bool has_value = fg_text_first(text, '=');
    struct fg_text key = fg_text_trim(fg_text_take_until(&text, '='));
    return (struct term){
        .key = key, .value = has_value ? fg_text_trim(text) : FG_TEXT("1"), .has_value = has_value};
}

static bool read_number(struct term term, uint64_t *number, struct fg_error *error)
{
    struct fg_text digits = term.value;
    return (fg_text_drop_prefix(&digits, "0x") ? fg_text_to_hex(digits, number)
                                               : fg_text_to_decimal(digits, number)) ||
           fg_fail(error, "the term %.*s needs a number, and not '%.*s'", FG_PRINTED(term.key),
                   FG_PRINTED(term.value));
}

static bool set_rate(struct term term, struct perf_event_attr *attr, struct fg_error *error)
{
    uint64_t rate;
    if (!read_number(term, &rate, error))
        return false;
    attr->freq = fg_text_is(term.key, "freq");
    attr->sample_period = rate;
    return rate || fg_fail(error, "the term %.*s must be more than 0", FG_PRINTED(term.key));
}

static bool set_name(struct term term, struct fg_text *name, struct fg_error *error)
{
    *name = term.value;
    if (fg_text_drop_prefix(name, "'"))
        fg_text_drop_suffix(name, "'");
    return (term.has_value && name->length) || fg_fail(error, "the term name needs a value");
}

/* Returns the bits that a term stands for, or nothing. */
static struct fg_text find_format(const struct fg_pmu *pmu, struct fg_text key,
                                  struct fg_buffer *buffer)
{
    if (!fg_text_is(key, "config") && !fg_text_is(key, "config1") && !fg_text_is(key, "config2"))
        return pmu ? fg_pmu_read(pmu, "format/", key, buffer) : FG_TEXT("");
    fg_buffer_printf(buffer, "%.*s:0-63", FG_PRINTED(key));
    return fg_buffer_text(buffer);
}

static bool refuse_term(struct term term, const struct fg_pmu *pmu, struct fg_error *error)
{
    if (!pmu)
        return fg_fail(error,
                       "the term '%.*s' is not supported; use period, freq, name, config, config1 "
                       "or config2",
                       FG_PRINTED(term.key));
    return fg_fail(error,
                   "the term '%.*s' is not supported; use period, freq, name, config, config1, "
                   "config2, or a name in " FG_PMU_DIRECTORY "/%s/{format,events}",
                   FG_PRINTED(term.key), pmu->name);
}

static bool set_number(struct term term, const struct fg_pmu *pmu, struct perf_event_attr *attr,
                       struct fg_error *error)
{
    if (fg_text_is(term.key, "period") || fg_text_is(term.key, "freq"))
        return set_rate(term, attr, error);
    struct fg_buffer buffer = {0};
    struct fg_text format = find_format(pmu, term.key, &buffer);
    uint64_t value;
    bool ok = format.length ? read_number(term, &value, error) : refuse_term(term, pmu, error);
    if (ok && !fg_pmu_format_store(format, value, attr))
        ok = fg_fail(error, "%.*s=%.*s does not fit in %.*s", FG_PRINTED(term.key),
                     FG_PRINTED(term.value), FG_PRINTED(format));
    fg_buffer_free(&buffer);
    return ok;
}

/* The PMU of the cores also takes raw codes and the generic hardware events. */
static bool set_generic_event(struct fg_text name, const struct fg_pmu *pmu,
                              struct perf_event_attr *attr)
{
    struct perf_event_attr generic = *attr;
    bool is_core = pmu->type == PERF_TYPE_RAW || pmu->cpus.count;
    if (!is_core || !fg_perf_attr_parse(name, &generic) || generic.type == PERF_TYPE_SOFTWARE)
        return false;
    attr->type = generic.type == PERF_TYPE_RAW ? pmu->type : generic.type;
    attr->config = generic.config;
    return true;
}

/* A bare word is one of the PMU's events, which stands for other terms, or else a flag. */
static bool set_word(struct term term, const struct fg_pmu *pmu, struct perf_event_attr *attr,
                     struct fg_error *error)
{
    struct fg_buffer buffer = {0};
    struct fg_text terms = fg_pmu_read(pmu, "events/", term.key, &buffer);
    bool ok = terms.length || set_generic_event(term.key, pmu, attr) ||
              set_number(term, pmu, attr, error);
    while (ok && terms.length)
        ok = set_number(take_term(&terms), pmu, attr, error);
    fg_buffer_free(&buffer);
    return ok;
}

bool fg_event_terms_apply(struct fg_text terms, const struct fg_pmu *pmu,
                          struct perf_event_attr *attr, struct fg_text *name,
                          struct fg_error *error)
{
    bool ok = true;
    while (ok && terms.length) {
        struct term term = take_term(&terms);
        ok = fg_text_is(term.key, "name") ? set_name(term, name, error)
             : pmu && !term.has_value     ? set_word(term, pmu, attr, error)
                                          : set_number(term, pmu, attr, error);
    }
    return ok;
}
