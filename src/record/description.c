#include "record/description.h"

#include "record/encoding.h"

#include <inttypes.h>
#include <sys/utsname.h>
#include <unistd.h>

void fg_name_origin(const struct fg_record_options *options, struct fg_origin *origin)
{
    struct fg_buffer text = {0}, name = {0};
    for (size_t i = 0; fg_record_launches(options) && options->command[i]; i++)
        fg_buffer_add_words(&text, fg_text_of(options->command[i]));
    for (size_t i = 0; i < options->processes.count + options->threads.count; i++) {
        bool is_process = i < options->processes.count;
        int32_t id = is_process ? options->processes.items[i]
                                : options->threads.items[i - options->processes.count];
        fg_buffer_printf(&text, "%s%s (%s %d)", i ? ", " : "",
                         fg_system_read(&name, "/proc/%d/comm", id).data,
                         is_process ? "pid" : "tid", id);
    }
    if (fg_record_is_wide(options))
        fg_buffer_printf(&text, options->cgroups ? "cgroup %s" : "all processes%s",
                         options->cgroups ? options->cgroups : "");
    for (size_t i = 0; i < options->cpus.count; i++)
        fg_buffer_printf(&text, i ? ",%d" : " on CPU %d", options->cpus.items[i]);
    origin->command = fg_text_copy(fg_buffer_text(&text));
    struct utsname system;
    if (uname(&system) == 0)
        origin->host = fg_format("%s", system.nodename);
    fg_buffer_free(&text);
    fg_buffer_free(&name);
}

static void put_build_id(struct fg_buffer *list, uint16_t mode, const struct fg_build_id *id,
                         const char *path)
{
    struct {
        struct perf_event_header header;
        int32_t pid;
        struct fg_build_id id;
        uint8_t padding[3];
    } entry = {{0, mode | FG_MISC_BUILD_ID_LENGTH,
                (uint16_t)(sizeof entry + fg_padded_length(fg_text_of(path)))},
               -1,
               *id};
    if (!id->length)
        return;
    fg_buffer_add_bytes(list, &entry, sizeof entry);
    fg_put_padded(list, fg_text_of(path));
}

static const struct fg_build_id *id_of(const struct fg_dso *dso)
{
    return dso->binary ? &fg_binary_file(dso->binary)->id : &dso->identity.id;
}

/* The list goes by path, so it must leave out one that stands for several files, as in containers.
 */
static bool is_only_file(const struct fg_dsos *dsos, const struct fg_dso *dso)
{
    for (size_t i = 0; i < dsos->list.count; i++) {
        const struct fg_dso *other = dsos->list.items[i];
        if (!strcmp(other->path, dso->path) && !fg_build_id_equal(id_of(other), id_of(dso)))
            return false;
    }
    return true;
}

static void list_build_ids(struct fg_buffer *list, const struct fg_dsos *dsos)
{
    struct fg_build_id kernel = fg_running_kernel_id();
    put_build_id(list, PERF_RECORD_MISC_KERNEL, &kernel, "[kernel.kallsyms]");
    for (size_t i = 0; i < dsos->list.count; i++) {
        const struct fg_dso *dso = dsos->list.items[i];
        if (dso->binary && dso->sites.entries.count && is_only_file(dsos, dso))
            put_build_id(list, PERF_RECORD_MISC_USER, id_of(dso), dso->path);
    }
}

static void describe_machine(struct fg_data_file *file)
{
    struct utsname system;
    if (uname(&system) == 0) {
        fg_put_string(fg_data_file_feature(file, FG_FEATURE_HOST), fg_text_of(system.nodename));
        fg_put_string(fg_data_file_feature(file, FG_FEATURE_RELEASE), fg_text_of(system.release));
        fg_put_string(fg_data_file_feature(file, FG_FEATURE_ARCHITECTURE),
                      fg_text_of(system.machine));
    }
    fg_put_string(fg_data_file_feature(file, FG_FEATURE_VERSION), FG_TEXT("fgraph " FG_VERSION));
    fg_put_u32(fg_data_file_feature(file, FG_FEATURE_CPU_COUNT),
               (uint32_t)sysconf(_SC_NPROCESSORS_CONF));
    fg_put_u32(fg_data_file_feature(file, FG_FEATURE_CPU_COUNT),
               (uint32_t)sysconf(_SC_NPROCESSORS_ONLN));
}

static void put_entry(struct fg_buffer *entries, enum fg_entry_kind kind, struct fg_text value)
{
    fg_buffer_add_varint(entries, kind);
    fg_buffer_add_varint(entries, value.length);
    fg_buffer_add(entries, value);
}

/* Takes the text, which the caller allocated. */
static void put_text(struct fg_buffer *entries, enum fg_entry_kind kind, char *text)
{
    put_entry(entries, kind, fg_text_of(text));
    free(text);
}

static void put_choices(struct fg_buffer *entries, const struct fg_read_options *options)
{
    if (options->measure)
        put_entry(entries, FG_ENTRY_MEASURE,
                  fg_text_of(options->measure == FG_MEASURE_WALL ? "wall" : "off-cpu"));
    if (options->event)
        put_entry(entries, FG_ENTRY_EVENT, fg_text_of(options->event));
    if (options->min_wait)
        put_text(entries, FG_ENTRY_MIN_WAIT, fg_format("%" PRIu64, options->min_wait));
    if (options->wait_state)
        put_entry(entries, FG_ENTRY_WAIT_STATE,
                  fg_text_of(options->wait_state == FG_WAIT_BLOCKED ? "blocked" : "preempted"));
}

static void put_own(struct fg_buffer *entries, const struct fg_consumer *consumer, size_t own_notes)
{
    const struct fg_profile *profile = consumer->profile;
    fg_buffer_add_bytes(entries, "fgraph", sizeof "fgraph");
    fg_buffer_add_varint(entries, FG_DATA_VERSION);
    put_choices(entries, &consumer->options);
    put_entry(entries, FG_ENTRY_COMMAND, fg_text_of(profile->origin.command));
    put_text(entries, FG_ENTRY_START_TIME, fg_format("%" PRIu64, consumer->start_time));
    put_text(entries, FG_ENTRY_END_TIME, fg_format("%" PRIu64, consumer->end_time));
    for (size_t i = 0; i < own_notes; i++) {
        if (profile->notes.items[i].severity == FG_WARNING)
            put_entry(entries, FG_ENTRY_WARNING, fg_text_of(profile->notes.items[i].text));
    }
    for (size_t i = 0; i < profile->facts.count; i++)
        put_text(entries, FG_ENTRY_FACT,
                 fg_format("%s\t%s", profile->facts.items[i].label, profile->facts.items[i].value));
    struct fg_buffer names = {0};
    fg_saved_names_encode(&consumer->sites.saved, &names);
    put_entry(entries, FG_ENTRY_NAMES, fg_buffer_text(&names));
    fg_buffer_free(&names);
}

void fg_describe_recording(struct fg_data_file *file, const struct fg_plan *plan,
                           const struct fg_consumer *consumer, size_t own_notes)
{
    if (plan->tracefs.format_count && !plan->options->allocations)
        fg_tracefs_describe(&plan->tracefs, fg_data_file_feature(file, FG_FEATURE_TRACING_DATA));
    list_build_ids(fg_data_file_feature(file, FG_FEATURE_BUILD_IDS), &consumer->dsos);
    describe_machine(file);
    put_own(fg_data_file_feature(file, FG_FEATURE_FGRAPH), consumer, own_notes);
}
