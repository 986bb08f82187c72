#include "record/sampling/short_tasks.h"

#include "record/perf_events/errors.h"

#include <errno.h>

enum {
    FAST_FREQUENCY = 15991,
    MIN_EXITS = 8,
    /* With this much CPU time for each task, a twentieth is lost. */
    MIN_PERIODS_PER_TASK = 10,
    WINDOW = 200 * 1000 * 1000,
};

static bool add_event(struct fg_short_tasks *tasks, struct fg_sampler *sampler, int32_t id,
                      int32_t cpu)
{
    struct fg_evsel *standby = fg_vector_last(&sampler->plan.evlist);
    struct perf_event_attr attr = fg_cores_address(&sampler->plan.cores, standby->attr, cpu);
    attr.inherit = id >= 0;
    attr.inherit_thread = attr.inherit && sampler->context->options->excludes_children;
    int descriptor = fg_perf_event_open(&attr, id, cpu, 0);
    if (descriptor < 0)
        return errno == ESRCH;
    fg_vector_push(&tasks->events, descriptor);
    if (!fg_rings_connect(&sampler->rings, descriptor, cpu, &sampler->plan.evlist, standby))
        return false;
    fg_runtime_tracker_watch(sampler->context->runtimes, descriptor, &attr);
    return true;
}

static bool open_standby(struct fg_short_tasks *tasks, struct fg_sampler *sampler,
                         const int32_t *ids, size_t id_count)
{
    const struct fg_ids *cpus = sampler->targets.cpus;
    bool is_open = true;
    for (size_t i = 0; is_open && i < id_count * cpus->count; i++)
        is_open = add_event(tasks, sampler, ids[i / cpus->count], cpus->items[i % cpus->count]);
    if (!is_open)
        fg_descriptors_close(&tasks->events);
    return is_open;
}

/* A ring buffer must last for some milliseconds. */
static uint64_t fast_frequency(const struct fg_sampler *sampler, const struct perf_event_attr *attr)
{
    const uint64_t fills_per_second = 250;
    uint64_t fitting = sampler->rings.size / (attr->sample_stack_user + 1024) * fills_per_second;
    return FG_MIN(FG_MIN(FAST_FREQUENCY, fitting), (uint64_t)fg_perf_setting("max_sample_rate"));
}

static struct fg_evsel *add_standby(struct fg_evlist *evlist, const struct fg_evsel *usual)
{
    struct perf_event_attr attr = usual->attr;
    attr.mmap = attr.mmap2 = attr.comm = attr.comm_exec = attr.task = false;
    attr.ksymbol = attr.build_id = attr.context_switch = false;
    struct fg_evsel *standby = fg_evlist_add(evlist, &attr);
    fg_evsel_rename(standby, fg_text_of(usual->name));
    standby->lbr_depth = usual->lbr_depth;
    return standby;
}

static bool measures_cpu_time(const struct perf_event_attr *attr)
{
    return fg_perf_attr_is_clock(attr) ||
           (attr->type == PERF_TYPE_HARDWARE && attr->config == PERF_COUNT_HW_CPU_CYCLES);
}

/* An event for each thread and CPU costs descriptors, so a process with many threads gets none. */
void fg_short_tasks_open(struct fg_short_tasks *tasks, struct fg_sampler *sampler)
{
    enum { MAX_EVENTS = 4096 };
    const struct fg_record_options *options = sampler->context->options;
    const struct fg_targets *targets = &sampler->targets;
    const struct fg_evsel *usual = sampler->plan.evlist.items[0];
    if (fg_record_is_wide(options) || options->threads.count || !usual->attr.freq ||
        usual->cpus.count || !measures_cpu_time(&usual->attr))
        return;
    tasks->usual = usual;
    struct fg_evsel *standby = add_standby(&sampler->plan.evlist, usual);
    standby->attr.exclude_idle = fg_perf_attr_is_clock(&usual->attr);
    tasks->is_by_cpu = open_standby(tasks, sampler, (const int32_t[]){-1}, 1);
    if (!tasks->is_by_cpu)
        standby->attr.sample_freq = fast_frequency(sampler, &usual->attr);
    bool may_be_faster = !options->frequency &&
                         standby->attr.sample_freq > 2 * usual->attr.sample_freq &&
                         targets->ids.count * targets->cpus->count <= MAX_EVENTS;
    if (tasks->is_by_cpu ||
        (may_be_faster && open_standby(tasks, sampler, targets->ids.items, targets->ids.count)))
        tasks->standby = standby;
}

static bool was_on_standby(const struct fg_short_tasks *tasks, uint64_t time)
{
    size_t switches = tasks->switch_times.count;
    while (switches && tasks->switch_times.items[switches - 1] > time)
        switches--;
    return switches % 2;
}

/* A task that exits is sampled for a little longer, while the kernel takes it apart. */
static bool is_recorded(const struct fg_processes *processes, const struct fg_perf_record *sample)
{
    const union fg_value *found = fg_map_find(&processes->threads, (uint32_t)sample->tid);
    const struct fg_thread *thread = found ? found->pointer : NULL;
    return thread && thread->process && thread->process->pid == sample->pid &&
           (!thread->has_exited || sample->time < thread->last_time + FG_SECOND / 10);
}

bool fg_short_tasks_admit(const struct fg_short_tasks *tasks, const struct fg_processes *processes,
                          const struct fg_perf_record *sample)
{
    if (sample->evsel == tasks->usual)
        return !was_on_standby(tasks, sample->time);
    return sample->evsel != tasks->standby ||
           (was_on_standby(tasks, sample->time) &&
            (!tasks->is_by_cpu || is_recorded(processes, sample)));
}

/* The usual event stays on, because it also reports the tasks and their mappings. */
static void use_standby(struct fg_short_tasks *tasks, bool is_wanted)
{
    if (!tasks->standby || is_wanted == tasks->switch_times.count % 2)
        return;
    uint64_t before = fg_now();
    fg_descriptors_enable(&tasks->events, is_wanted);
    fg_vector_push(&tasks->switch_times, is_wanted ? fg_now() : before);
}

/* A pool of threads that all exit at the end is no reason to change anything. */
static void count_task(struct fg_short_tasks *tasks, const struct fg_event *event)
{
    if (event->kind == FG_EVENT_FORK)
        fg_map_at(&tasks->start_times, (uint32_t)event->tid)->number = event->time;
    if (event->kind != FG_EVENT_EXIT)
        return;
    uint64_t start = fg_map_remove(&tasks->start_times, (uint32_t)event->tid).number;
    tasks->window_exits += event->time - start < WINDOW;
    tasks->exits++;
    if (!tasks->spells.count || event->time >= fg_vector_last(&tasks->spells).start + WINDOW / 2)
        fg_vector_push(&tasks->spells, (struct fg_exit_spell){.start = event->time});
    fg_vector_last(&tasks->spells).end = event->time;
    fg_vector_last(&tasks->spells).exits++;
}

/* A higher rate is no help while fgraph loses records, or lags behind them. */
static void end_window(struct fg_short_tasks *tasks, const struct fg_event *event)
{
    bool is_overloaded = event->kind == FG_EVENT_LOST || fg_now() > event->time + WINDOW;
    if (is_overloaded && !tasks->is_by_cpu)
        tasks->barred_until = fg_now() + FG_SECOND;
    use_standby(tasks, event->time >= tasks->barred_until && event->time < tasks->needed_until);
    tasks->window_start = event->time;
    tasks->window_periods = 0;
    tasks->window_exits = 0;
}

void fg_short_tasks_see(struct fg_short_tasks *tasks, const struct fg_perf_record *record,
                        const struct fg_event *event)
{
    if (!tasks->usual)
        return;
    if (fg_event_is_sample(event) &&
        (record->evsel == tasks->usual || record->evsel == tasks->standby)) {
        tasks->samples++;
        tasks->sampled_weight += event->weight;
        tasks->window_periods +=
            (double)tasks->usual->attr.sample_freq / (double)record->evsel->attr.sample_freq;
    }
    count_task(tasks, event);
    bool is_needed = tasks->window_exits >= MIN_EXITS &&
                     tasks->window_periods < (double)(MIN_PERIODS_PER_TASK * tasks->window_exits);
    if (is_needed)
        tasks->needed_until = event->time + FG_SECOND;
    if (is_needed || event->kind == FG_EVENT_LOST || event->time >= tasks->window_start + WINDOW)
        end_window(tasks, event);
}

/* The time belongs to no thread that is known. It is spread over the times at which tasks exited,
 * in samples as heavy as the real ones, so that any selection or count of samples has its share. */
static void emit_unsampled(const struct fg_short_tasks *tasks, struct fg_pipeline *pipeline,
                           uint64_t weight)
{
    const unsigned ids = FG_HAS_PID | FG_HAS_TID;
    fg_pipeline_emit(pipeline, &(struct fg_event){.kind = FG_EVENT_COMM,
                                                  .fields = ids,
                                                  .comm = FG_TEXT("[other]"),
                                                  .pid = -1,
                                                  .tid = -1});
    uint64_t period = tasks->samples ? tasks->sampled_weight / tasks->samples
                                     : FG_SECOND / tasks->usual->attr.sample_freq;
    for (size_t i = 0; i < tasks->spells.count; i++) {
        struct fg_exit_spell spell = tasks->spells.items[i];
        uint64_t share = (uint64_t)((double)weight * (double)spell.exits / (double)tasks->exits);
        uint64_t count = share / FG_MAX(period, 1) + 1;
        for (uint64_t k = 0; k < count; k++)
            fg_pipeline_emit(pipeline,
                             &(struct fg_event){
                                 .kind = FG_EVENT_SAMPLE,
                                 .fields = ids | FG_HAS_CPU | FG_HAS_TIME | FG_HAS_WEIGHT |
                                           FG_HAS_NAME | FG_HAS_CHAIN,
                                 .pid = -1,
                                 .tid = -1,
                                 .time = spell.start + (spell.end - spell.start) * k / count,
                                 .count = 1,
                                 .name = fg_text_of(tasks->usual->name),
                                 .weight = share / count,
                                 .stack = {&(struct fg_raw_frame){.kind = FG_RAW_UNSAMPLED}, 1},
                             });
    }
}

/* Only a clock's weights can be held against the CPU time. */
static bool is_much_missing(const struct fg_short_tasks *tasks, uint64_t charged)
{
    const uint64_t min_percent = 3;
    uint64_t negligible = charged / 100 * min_percent;
    return tasks->exits >= 4 * MIN_EXITS && fg_perf_attr_is_clock(&tasks->usual->attr) &&
           tasks->exits * (FG_SECOND / tasks->usual->attr.sample_freq / 2) >= negligible &&
           tasks->sampled_weight + negligible < charged;
}

void fg_short_tasks_settle(struct fg_short_tasks *tasks, struct fg_sampler *sampler)
{
    enum { KEPT_SWITCHES = 16 };
    struct fg_pipeline *pipeline = sampler->context->pipeline;
    uint64_t charged = sampler->cpu_time - FG_MIN(tasks->charged, sampler->cpu_time);
    if (is_much_missing(tasks, charged)) {
        tasks->missing += charged - tasks->sampled_weight;
        if (!pipeline->recording.defaults.measure)
            emit_unsampled(tasks, pipeline, charged - tasks->sampled_weight);
    }
    tasks->charged += charged;
    tasks->exits = tasks->samples = tasks->sampled_weight = tasks->spells.count = 0;
    size_t count = tasks->switch_times.count,
           old = count > KEPT_SWITCHES ? (count - KEPT_SWITCHES) / 2 * 2 : 0;
    if (old)
        memmove(tasks->switch_times.items, tasks->switch_times.items + old,
                (tasks->switch_times.count -= old) * sizeof(uint64_t));
}

void fg_short_tasks_report(const struct fg_short_tasks *tasks, const struct fg_sampler *sampler,
                           struct fg_profile *description)
{
    if (tasks->switch_times.count && tasks->is_by_cpu)
        fg_profile_add_fact(description, "short tasks", "sampled by CPU");
    else if (tasks->switch_times.count)
        fg_profile_add_fact(description, "short tasks", "%s Hz",
                            fg_number_grouped(tasks->standby->attr.sample_freq).text);
    if (tasks->missing)
        fg_profile_note(
            description, FG_WARNING,
            "%s of the CPU time (%s%s) was not sampled, since tasks were short%s%s%s",
            fg_number_share(tasks->missing, tasks->charged).text,
            fg_number_duration((double)tasks->missing).text,
            fg_record_is_continuous(sampler->context->options) ? " since fgraph started" : "",
            sampler->plan.sees_kernel ? "" : " or in the kernel",
            sampler->context->pipeline->recording.defaults.measure
                ? ""
                : ", and is drawn as " FG_UNSAMPLED,
            tasks->is_by_cpu || !*fg_sudo() ? "" : "; with sudo, whole CPUs are sampled");
}

void fg_short_tasks_free(struct fg_short_tasks *tasks)
{
    fg_descriptors_close(&tasks->events);
    free(tasks->switch_times.items);
    free(tasks->spells.items);
    fg_map_free(&tasks->start_times);
}
