#include "record/perf_events/pmu.h"

#include <glob.h>

struct fg_text fg_pmu_read(const struct fg_pmu *pmu, const char *prefix, struct fg_text name,
                           struct fg_buffer *buffer)
{
    return fg_proc_read(buffer, FG_PMU_DIRECTORY "/%s/%s%.*s", pmu->name, prefix, FG_PRINTED(name));
}

static void add_pmu(struct fg_pmus *pmus, struct fg_text name)
{
    struct fg_pmu pmu = {.name = fg_text_copy(name)};
    struct fg_buffer buffer = {0};
    uint64_t type;
    if (fg_text_to_decimal(fg_pmu_read(&pmu, "", FG_TEXT("type"), &buffer), &type)) {
        pmu.type = (uint32_t)type;
        fg_ids_parse(fg_pmu_read(&pmu, "", FG_TEXT("cpus"), &buffer), &pmu.cpus);
        fg_vector_push(pmus, pmu);
    } else {
        free(pmu.name);
    }
    fg_buffer_free(&buffer);
}

/* Frees the pattern. */
static void add_matches(struct fg_pmus *pmus, char *pattern)
{
    glob_t found;
    bool has_any = glob(pattern, 0, NULL, &found) == 0;
    for (size_t i = 0; has_any && i < found.gl_pathc; i++) {
        struct fg_text path = fg_text_of(found.gl_pathv[i]);
        fg_text_drop_prefix(&path, FG_PMU_DIRECTORY "/");
        add_pmu(pmus, fg_text_take_until(&path, '/'));
    }
    globfree(&found);
    free(pattern);
}

void fg_pmus_match(struct fg_pmus *pmus, struct fg_text pattern)
{
    add_matches(pmus, fg_format(FG_PMU_DIRECTORY "/%.*s/type", FG_PRINTED(pattern)));
}

void fg_pmus_find(struct fg_pmus *pmus, const char *prefix, struct fg_text name)
{
    add_matches(pmus, fg_format(FG_PMU_DIRECTORY "/*/%s%.*s", prefix, FG_PRINTED(name)));
}

void fg_pmus_free(struct fg_pmus *pmus)
{
    for (size_t i = 0; i < pmus->count; i++) {
        free(pmus->items[i].name);
        free(pmus->items[i].cpus.items);
    }
    free(pmus->items);
}

bool fg_pmu_format_store(struct fg_text format, uint64_t value, struct perf_event_attr *attr)
{
    struct fg_text name = fg_text_take_until(&format, ':');
    __u64 *field = fg_text_is(name, "config")    ? &attr->config
                   : fg_text_is(name, "config1") ? &attr->config1
                   : fg_text_is(name, "config2") ? &attr->config2
                                                 : NULL;
    struct fg_ids bits = {0};
    bool is_known = field && fg_ids_parse(format, &bits);
    for (int32_t bit = 0; is_known && bit < 64; bit++) {
        if (!fg_ids_contain(&bits, bit))
            continue;
        *field = (*field & ~(1ULL << bit)) | (value & 1) << bit;
        value >>= 1;
    }
    free(bits.items);
    return is_known && !value;
}

uint32_t fg_pmu_lbr_depth(void)
{
    struct fg_pmus pmus = {0};
    struct fg_buffer buffer = {0};
    uint64_t depth = 0;
    fg_pmus_find(&pmus, "caps/", FG_TEXT("branches"));
    if (pmus.count)
        fg_text_to_decimal(fg_pmu_read(pmus.items, "caps/", FG_TEXT("branches"), &buffer), &depth);
    fg_buffer_free(&buffer);
    fg_pmus_free(&pmus);
    return (uint32_t)depth;
}
