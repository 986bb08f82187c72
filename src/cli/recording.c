#include "cli/recording.h"

#include "base/number.h"
#include "cli/option.h"

#define DEFAULT_LAST (30 * FG_SECOND)

static bool check_choices(const struct fg_settings *settings, struct fg_error *error)
{
    const struct fg_record_options *options = &settings->record;
    if (fg_record_launches(options) && !options->command)
        return fg_fail(error, "say what to record: a command, -p PID, or -a for the whole machine");
    if (fg_record_attaches(options) && (options->all_cpus || options->cgroups))
        return fg_fail(error, "-p and -t exclude -a and -G");
    if (options->excludes_children && fg_record_is_wide(options))
        return fg_fail(error, "--no-inherit needs a command or -p, and not whole CPUs or cgroups");
    if (settings->read.measure && options->cpus.count)
        return fg_fail(error, "-C cannot time waits, since a thread may come back on another CPU");
    if ((options->timed_count || options->keeps_wakers) &&
        (options->allocations || fg_record_needs_perf_events(options)))
        return fg_fail(error, "%s excludes -e, -C, --alloc, --switch-events and --call-graph lbr",
                       options->timed_count ? "--latency" : "--wakers");
    if (options->timed_count && settings->read.measure == FG_MEASURE_WAITS)
        return fg_fail(error, "--latency excludes --off-cpu; --wall shows the waits within calls");
    if (options->timed_count && !settings->read.measure && (options->frequency || options->period))
        return fg_fail(error, "--latency times every call, so -F and -c need --wall beside it");
    return fg_check_sampling(settings, error);
}

bool fg_complete_recording(struct fg_settings *settings, struct fg_error *error)
{
    struct fg_record_options *options = &settings->record;
    if (settings->operands.count) {
        fg_vector_push(&settings->operands, NULL);
        options->command = (char *const *)settings->operands.items;
    }
    options->events = settings->events.items;
    options->event_count = settings->events.count;
    options->timed = settings->timed.items;
    options->timed_count = settings->timed.count;
    if (!options->last && fg_record_has_trigger(options))
        options->last = DEFAULT_LAST;
    settings->render.is_heat_map = options->timed_count;
    return check_choices(settings, error);
}

bool fg_check_continuous(const struct fg_settings *settings, const struct fg_writer *writer,
                         struct fg_error *error)
{
    const struct fg_record_options *options = &settings->record;
    const struct fg_trigger_options *trigger = &options->trigger;
    enum fg_measure measure = settings->read.measure;
    if (trigger->wait && !measure)
        return fg_fail(error, "--trigger wait needs --off-cpu, --wall or --wakers");
    if (trigger->call && !options->timed_count)
        return fg_fail(error, "--trigger call needs --latency, to say which calls");
    if (trigger->cpu_percent > 0 &&
        (measure == FG_MEASURE_WAITS || options->allocations || options->timed_count))
        return fg_fail(error, "--trigger cpu needs all the CPU time, and so excludes --off-cpu, "
                              "--alloc and --latency; --wall has it");
    if (trigger->cpu_percent >= 100 && fg_record_is_wide(options) && !options->cgroups)
        return fg_fail(
            error, "with -a or -C, --trigger cpu is a share of all those CPUs, and so below 100%%");
    if (trigger->focus && !trigger->wait && !trigger->call)
        return fg_fail(error, "--trigger-focus needs --trigger wait=TIME or call=TIME");
    if (options->max_files && !fg_record_is_continuous(options))
        return fg_fail(error, "--switch-max-files needs --switch-output or --last");
    if (options->switch_size && (writer || options->last))
        return fg_fail(error, "only a .data that is written as it is recorded can be switched by "
                              "its size; give --switch-output a time");
    return true;
}

struct fg_session_config fg_session_config_of(const struct fg_settings *settings,
                                              const struct fg_read_options *reading,
                                              struct fg_child *child)
{
    const struct fg_read_options *given = &settings->read;
    return (struct fg_session_config){
        .options = &settings->record,
        .symbols = &reading->naming,
        .defaults = {.measure = given->measure,
                     .min_wait = given->min_wait,
                     .wait_state = given->wait_state},
        .weight_field = given->weight_field,
        .child = child,
        .jobs = given->jobs,
    };
}
