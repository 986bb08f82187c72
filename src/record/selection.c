#include "record/selection.h"

#include "base/number.h"
#include "base/proc.h"

#include <unistd.h>

enum { MAX_LISTED = 3 };

/* Leaves out fgraph itself, and what the list already has. */
static void add_new(struct fg_ids *processes, const struct fg_ids *found)
{
    for (size_t i = 0; i < found->count; i++) {
        if (found->items[i] != getpid() && !fg_ids_contain(processes, found->items[i]))
            fg_vector_push(processes, found->items[i]);
    }
}

static void add_named(struct fg_ids *processes, const char *name)
{
    struct fg_ids all = {0}, own = {0}, found = {0};
    fg_list_processes(&all);
    fg_list_children(getpid(), &own);
    for (size_t i = 0; i < all.count; i++) {
        if (fg_proc_has_name(all.items[i], name) && !fg_ids_contain(&own, all.items[i]))
            fg_vector_push(&found, all.items[i]);
    }
    add_new(processes, &found);
    free(all.items);
    free(own.items);
    free(found.items);
}

static void add_descendants(struct fg_ids *processes)
{
    struct fg_ids children = {0};
    for (size_t i = 0; i < processes->count; i++) {
        children.count = 0;
        fg_list_children(processes->items[i], &children);
        add_new(processes, &children);
    }
    free(children.items);
}

bool fg_selection_check(const struct fg_record_options *options, struct fg_error *error)
{
    for (size_t i = 0; i < options->process_names.count; i++) {
        const char *name = options->process_names.items[i];
        struct fg_ids found = {0};
        add_named(&found, name);
        free(found.items);
        if (!found.count)
            return fg_fail(error, "no process is named '%s'; list the names with ps -e", name);
    }
    return true;
}

void fg_selection_list(const struct fg_record_options *options, struct fg_ids *processes)
{
    for (size_t i = 0; i < options->processes.count; i++) {
        int32_t pid = fg_proc_pid_of_thread(options->processes.items[i]);
        if (!fg_ids_contain(processes, pid))
            fg_vector_push(processes, pid);
    }
    for (size_t i = 0; i < options->process_names.count; i++)
        add_named(processes, options->process_names.items[i]);
    if (!options->excludes_children)
        add_descendants(processes);
}

static void describe_tasks(const struct fg_ids *ids, const char *id_name, const char *plural,
                           struct fg_buffer *text)
{
    struct fg_buffer comm = {0};
    size_t listed = ids->count > MAX_LISTED ? 1 : ids->count;
    for (size_t i = 0; i < listed; i++)
        fg_buffer_printf(text, "%s%s (%s %d)", text->count ? ", " : "",
                         fg_proc_read(&comm, "/proc/%d/comm", ids->items[i]).data, id_name,
                         ids->items[i]);
    if (listed < ids->count)
        fg_buffer_printf(text, " and %s more %s", fg_number_grouped(ids->count - listed).text,
                         plural);
    fg_buffer_free(&comm);
}

void fg_selection_describe(const struct fg_record_options *options, struct fg_buffer *text)
{
    struct fg_ids processes = {0};
    fg_selection_list(options, &processes);
    describe_tasks(&processes, "pid", "processes", text);
    describe_tasks(&options->threads, "tid", "threads", text);
    free(processes.items);
}
