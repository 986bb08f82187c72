#include "record/preload/coverage.h"

#include "record/preload/program.h"

#include <stdio.h>

enum { MAX_NAMED = 3, TIME_TO_LOAD = 200 * 1000 * 1000 };

struct start {
    const struct fg_dso *program; /* NULL until it is mapped */
    uint64_t time;
    char comm[16 + 1];
};

static const char *obstacle_of(const struct fg_dso *program)
{
    return program && program->binary ? fg_preload_obstacle(fg_binary_file(program->binary)) : NULL;
}

static void add_missed(struct fg_preload_coverage *coverage, const char *name, const char *reason)
{
    char *phrase = fg_format("%s %s", name, reason);
    fg_names_intern(&coverage->missed, fg_text_of(phrase));
    free(phrase);
}

static void end_program(struct fg_preload_coverage *coverage, int32_t pid)
{
    struct start *start = fg_map_remove(&coverage->starting, (uint32_t)pid).pointer;
    if (!start)
        return;
    const struct fg_dso *program = start->program;
    const char *obstacle = obstacle_of(program);
    uint64_t address;
    if (obstacle && fg_binary_find_function(program->binary, FG_TEXT("malloc"), &address))
        obstacle = "has a malloc of its own";
    add_missed(coverage, program ? program->path : start->comm,
               obstacle ? obstacle : "ran without fgraph's library in LD_PRELOAD");
    free(start);
}

void fg_preload_coverage_take(struct fg_preload_coverage *coverage, const struct fg_event *event)
{
    if (event->kind == FG_EVENT_EXEC || event->ends_process)
        end_program(coverage, event->pid);
    if (event->kind == FG_EVENT_EXEC) {
        struct start *start = FG_NEW(struct start, 1);
        start->time = event->time;
        snprintf(start->comm, sizeof start->comm, "%.*s", FG_PRINTED(event->comm));
        fg_map_at(&coverage->starting, (uint32_t)event->pid)->pointer = start;
    }
    const union fg_value *slot = fg_map_find(&coverage->starting, (uint32_t)event->pid);
    if (slot && event->kind == FG_EVENT_MMAP && !event->mmap.in_kernel)
        ((struct start *)slot->pointer)->program = event->process->program;
    /* The library's report may be among the records that were lost. */
    while (event->kind == FG_EVENT_LOST && coverage->starting.entries.count)
        free(fg_map_remove(&coverage->starting, coverage->starting.entries.items[0].key).pointer);
}

/* A program's own malloc comes before the library's. A sanitizer's library comes after it. */
void fg_preload_coverage_confirm(struct fg_preload_coverage *coverage,
                                 const struct fg_event *report)
{
    free(fg_map_remove(&coverage->starting, (uint32_t)report->pid).pointer);
    const struct fg_dso *program = report->process->program;
    if (!program || fg_map_at(&coverage->checked, program->index)->number++)
        return;
    if (program->binary && fg_program_defines_malloc(fg_binary_file(program->binary)))
        add_missed(coverage, program->path, "has a malloc of its own");
}

void fg_preload_coverage_report(struct fg_preload_coverage *coverage, uint64_t now,
                                struct fg_profile *description)
{
    for (size_t i = coverage->starting.entries.count; i--;) {
        struct fg_map_entry entry = coverage->starting.entries.items[i];
        if (((struct start *)entry.value.pointer)->time + TIME_TO_LOAD < now)
            end_program(coverage, (int32_t)entry.key);
    }
    size_t count = coverage->missed.texts.count;
    struct fg_buffer list = {0};
    for (fg_name_id id = 0; id < FG_MIN(count, MAX_NAMED); id++)
        fg_buffer_printf(&list, "%s%s", id ? ", " : "", fg_names_text(&coverage->missed, id).data);
    if (count > MAX_NAMED)
        fg_buffer_printf(&list, ", and %zu more", count - MAX_NAMED);
    if (count)
        fg_profile_note(description, FG_WARNING,
                        "the allocations of %s are missing: %s; give such a program as the command "
                        "itself, or with -p",
                        count > 1 ? "some programs" : "a program", fg_buffer_string(&list));
    fg_buffer_free(&list);
}

void fg_preload_coverage_free(struct fg_preload_coverage *coverage)
{
    for (size_t i = 0; i < coverage->starting.entries.count; i++)
        free(coverage->starting.entries.items[i].value.pointer);
    fg_map_free(&coverage->starting);
    fg_map_free(&coverage->checked);
    fg_names_free(&coverage->missed);
}
