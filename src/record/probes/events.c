#include "record/probes/events.h"

#include "record/probes/instructions.h"

bool fg_is_probe_event(struct fg_text text)
{
    return fg_text_starts_any(fg_text_trim(text), "uprobe: usdt: kprobe:");
}

struct fg_text fg_take_probe_event(struct fg_text *list)
{
    size_t length = 0;
    for (size_t depth = 0; length < list->length && (depth || list->data[length] != ',');
         length++) {
        char c = list->data[length];
        struct fg_text before = {list->data, length};
        bool is_operator = fg_text_ends(before, "operator") || fg_text_ends(before, "operator<");
        if (c == '(' || c == '[' || (c == '<' && !is_operator))
            depth++;
        else if (depth && strchr(")]>", c))
            depth--;
    }
    struct fg_text event = {list->data, length};
    *list = fg_text_from(*list, list->data + FG_MIN(length + 1, list->length));
    return fg_text_trim(event);
}

static bool define_uprobes(struct fg_plan *plan, const char *tracepoint, bool is_usdt,
                           struct fg_text name, struct fg_error *error)
{
    struct fg_probe_sites sites = {0};
    fg_probe_files_list(&plan->files, plan->options);
    bool ok =
        (is_usdt ? fg_find_usdt_probes : fg_find_functions)(&plan->files, name, &sites, error);
    for (size_t i = 0; ok && i < sites.count; i++)
        ok = fg_define_uprobe(&plan->probes, &plan->tracefs, tracepoint,
                              is_usdt ? sites.items[i] : fg_cheapest_entry(sites.items[i]), false,
                              "", error);
    free(sites.items);
    return ok;
}

bool fg_define_probe_event(struct fg_plan *plan, struct fg_text event, uint64_t *id,
                           struct fg_error *error)
{
    struct fg_text kind = fg_text_take_until(&event, ':');
    char *tracepoint = fg_format("%.*s_%zu", FG_PRINTED(kind), plan->evlist.count);
    bool ok = fg_tracefs_open(&plan->tracefs, error) &&
              (fg_text_is(kind, "kprobe")
                   ? fg_define_kprobe(&plan->probes, &plan->tracefs, tracepoint, event, error)
                   : define_uprobes(plan, tracepoint, fg_text_is(kind, "usdt"), event, error)) &&
              fg_find_defined_probe(&plan->probes, &plan->tracefs, tracepoint, id, error);
    free(tracepoint);
    return ok;
}
