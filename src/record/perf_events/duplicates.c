#include "record/perf_events/duplicates.h"

static void free_thread(struct fg_map *kept)
{
    if (kept)
        fg_map_free(kept);
    free(kept);
}

void fg_duplicates_forget_thread(struct fg_duplicates *duplicates, int32_t tid)
{
    free_thread(fg_map_remove(&duplicates->threads, (uint32_t)tid).pointer);
}

bool fg_duplicates_check(struct fg_duplicates *duplicates, const struct fg_perf_record *record,
                         const struct fg_event *event)
{
    if (event->kind == FG_EVENT_FORK || event->kind == FG_EVENT_EXIT)
        fg_duplicates_forget_thread(duplicates, event->tid);
    if (record->type != PERF_RECORD_SAMPLE && record->type != PERF_RECORD_SWITCH)
        return false;
    union fg_value *thread = fg_map_at(&duplicates->threads, (uint32_t)event->tid);
    if (!thread->pointer)
        thread->pointer = FG_NEW(struct fg_map, 1);
    union fg_value *kept =
        fg_map_at(thread->pointer, fg_hash_pair((uintptr_t)record->evsel, (uint32_t)record->cpu));
    if (!kept->number)
        kept->number = record->id;
    return kept->number != record->id;
}

void fg_duplicates_free(struct fg_duplicates *duplicates)
{
    for (size_t i = 0; i < duplicates->threads.entries.count; i++)
        free_thread(duplicates->threads.entries.items[i].value.pointer);
    fg_map_free(&duplicates->threads);
}
