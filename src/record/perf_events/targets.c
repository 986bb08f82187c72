#include "record/perf_events/targets.h"

#include "base/files.h"
#include "base/number.h"
#include "record/perf_events/errors.h"
#include "record/selection.h"

#include <errno.h>
#include <mntent.h>
#include <poll.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

/* Bounds the rescans when threads start faster than their events are opened. */
enum { MAX_SCANS = 8 };

/* The controller is in the unified hierarchy, unless a cgroup v1 hierarchy has it. */
static char *find_cgroup_root(void)
{
    char *root = NULL;
    FILE *mounts = setmntent("/proc/self/mounts", "re");
    for (const struct mntent *mount; mounts && (mount = getmntent(mounts));) {
        if ((!strcmp(mount->mnt_type, "cgroup") && hasmntopt(mount, "perf_event")) ||
            (!root && !strcmp(mount->mnt_type, "cgroup2"))) {
            free(root);
            root = fg_format("%s", mount->mnt_dir);
        }
    }
    if (mounts)
        endmntent(mounts);
    return root ? root : fg_format("/sys/fs/cgroup");
}

/* A name may also be given as its whole path. */
static struct fg_text take_cgroup(struct fg_text *list, const char *root)
{
    struct fg_text name = fg_text_take_until(list, ',');
    fg_text_drop_prefix(&name, root);
    fg_text_drop_prefix(&name, "/");
    fg_text_drop_suffix(&name, "/");
    return name;
}

static bool open_cgroups(struct fg_targets *targets, struct fg_error *error)
{
    char *root = find_cgroup_root();
    int directory = 0;
    for (struct fg_text list = fg_text_of(targets->options->cgroups);
         directory >= 0 && list.length;) {
        struct fg_text name = take_cgroup(&list, root);
        char *path = fg_format("%s/%.*s", root, FG_PRINTED(name));
        if ((directory = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC)) >= 0)
            fg_vector_push(&targets->ids, directory);
        else
            fg_error_set(
                error, "cannot open the cgroup %s: %s; find a process's with cat /proc/PID/cgroup",
                path, strerror(errno));
        free(path);
    }
    free(root);
    return directory >= 0;
}

bool fg_targets_cgroups_contain(const struct fg_targets *targets, int32_t pid)
{
    if (!targets->options->cgroups)
        return true;
    struct fg_buffer buffer = {0};
    char *root = find_cgroup_root();
    bool is_member = false;
    for (struct fg_text lines = fg_proc_read(&buffer, "/proc/%d/cgroup", pid); lines.length;) {
        struct fg_text line = fg_text_take_until(&lines, '\n');
        const char *slash = fg_text_first(line, '/');
        for (struct fg_text list = fg_text_of(targets->options->cgroups); slash && list.length;) {
            struct fg_text name = take_cgroup(&list, root), path = fg_text_from(line, slash + 1);
            is_member |=
                fg_text_common_prefix(path, name) == name.length &&
                (!name.length || path.length == name.length || path.data[name.length] == '/');
        }
    }
    free(root);
    fg_buffer_free(&buffer);
    return is_member;
}

static bool can_inherit_by_thread(void)
{
    struct perf_event_attr trial = fg_perf_attr(PERF_TYPE_SOFTWARE, PERF_COUNT_SW_DUMMY);
    trial.inherit = trial.inherit_thread = true;
    return fg_perf_event_is_accepted(&trial);
}

bool fg_targets_init(struct fg_targets *targets, struct fg_plan *plan,
                     struct fg_runtime_tracker *runtimes, struct fg_error *error)
{
    const struct fg_record_options *options = plan->options;
    *targets = (struct fg_targets){.options = options,
                                   .plan = plan,
                                   .runtimes = runtimes,
                                   .cpus = options->cpus.count ? &options->cpus : &targets->online};
    fg_list_online_cpus(&targets->online);
    for (size_t i = 0; i < options->cpus.count; i++) {
        if (!fg_ids_contain(&targets->online, options->cpus.items[i]))
            return fg_fail(error, "there is no CPU %d online; see /sys/devices/system/cpu/online",
                           options->cpus.items[i]);
    }
    if (options->excludes_children && !can_inherit_by_thread())
        return fg_fail(error, "--no-inherit needs Linux 5.13; name the threads with -t instead");
    return !options->cgroups || open_cgroups(targets, error);
}

void fg_targets_free(struct fg_targets *targets)
{
    for (size_t i = 0; i < targets->ids.count && targets->options->cgroups; i++)
        close(targets->ids.items[i]);
    fg_descriptors_close(&targets->events);
    free(targets->online.items);
    free(targets->ids.items);
    free(targets->denied.items);
}

int fg_targets_open_one(const struct fg_targets *targets, struct perf_event_attr attr, int32_t id,
                        int32_t cpu, int leader)
{
    const struct fg_record_options *options = targets->options;
    attr = fg_cores_address(&targets->plan->cores, attr, cpu);
    attr.inherit = !fg_record_is_wide(options) && !fg_ids_contain(&options->threads, id);
    attr.inherit_thread = attr.inherit && options->excludes_children;
    attr.enable_on_exec = targets->awaits_exec;
    return fg_perf_event_open_in(&attr, id, cpu, leader,
                                 options->cgroups && id >= 0 ? PERF_FLAG_PID_CGROUP : 0);
}

/* Zeroed if nothing failed. */
struct failure {
    int number; /* an errno */
    const struct fg_evsel *evsel;
    int32_t id;
};

/* The tracker is on every CPU. For cgroups it is opened once, on the whole machine. */
static bool is_wanted(const struct fg_targets *targets, const struct fg_evsel *evsel, int32_t id,
                      int32_t cpu)
{
    if (fg_evsel_is_tracker(evsel))
        return !targets->options->cgroups || id == targets->ids.items[0];
    return fg_ids_contain(targets->cpus, cpu) && fg_evsel_is_on_cpu(evsel, cpu);
}

/* A probe's BPF program runs for all of its events, and the kernel detaches it when any copy of the
 * event that it was attached to is freed. So it is attached to a holder, which no thread inherits.
 */
static bool needs_holder(const struct fg_targets *targets, const struct fg_evsel *evsel)
{
    return evsel->attr.type == PERF_TYPE_TRACEPOINT &&
           evsel->attr.sample_type & PERF_SAMPLE_STACK_USER && !fg_record_is_wide(targets->options);
}

static void open_holder(struct fg_targets *targets, const struct fg_evsel *evsel)
{
    struct perf_event_attr attr = fg_perf_attr(PERF_TYPE_TRACEPOINT, evsel->attr.config);
    attr.disabled = true;
    int holder = -1;
    for (size_t i = 0; holder < 0 && i < targets->ids.count; i++)
        holder = fg_perf_event_open_in(&attr, targets->ids.items[i], -1, -1, 0);
    if (holder < 0)
        return;
    fg_vector_push(&targets->events, holder);
    fg_runtime_tracker_watch(targets->runtimes, holder, &evsel->attr);
}

static struct failure open_on_cpu(struct fg_targets *targets, int32_t id, int32_t cpu,
                                  const struct fg_rings *rings)
{
    struct fg_evlist *evlist = &targets->plan->evlist;
    int leader = -1;
    for (size_t i = 0; i < evlist->count; i++) {
        struct fg_evsel *evsel = evlist->items[i];
        if (!evsel->is_group_member)
            leader = -1;
        if (!is_wanted(targets, evsel, id, cpu))
            continue;
        bool is_global = fg_evsel_is_tracker(evsel) && targets->options->cgroups;
        int descriptor =
            fg_targets_open_one(targets, evsel->attr, is_global ? -1 : id, cpu, leader);
        if (descriptor >= 0)
            fg_vector_push(&targets->events, descriptor);
        if (descriptor < 0 || !fg_rings_connect(rings, descriptor, cpu, evlist, evsel))
            return (struct failure){.number = errno, .evsel = evsel, .id = id};
        if (!needs_holder(targets, evsel))
            fg_runtime_tracker_watch(targets->runtimes, descriptor, &evsel->attr);
        if (leader < 0)
            leader = descriptor;
    }
    return (struct failure){0};
}

static struct failure open_events(struct fg_targets *targets, int32_t id,
                                  const struct fg_rings *rings)
{
    struct failure failure = {0};
    for (size_t i = 0; !failure.number && i < targets->online.count; i++)
        failure = open_on_cpu(targets, id, targets->online.items[i], rings);
    return failure;
}

static bool explain(const struct fg_targets *targets, struct failure failure,
                    struct fg_error *error)
{
    return fg_explain_open_error(failure.number, failure.evsel,
                                 fg_record_is_wide(targets->options) ? -1 : failure.id, error);
}

/* Opens the threads that have no events yet. Fails with ESRCH if no thread is alive. */
static struct failure open_process(struct fg_targets *targets, int32_t pid,
                                   const struct fg_rings *rings)
{
    struct failure result = {.number = ESRCH, .evsel = targets->plan->evlist.items[0], .id = pid};
    struct fg_ids threads = {0};
    fg_list_threads(pid, &threads);
    for (size_t i = 0; i < threads.count && (!result.number || result.number == ESRCH); i++) {
        int32_t tid = threads.items[i];
        bool is_new = !fg_ids_contain(&targets->ids, tid);
        struct failure failure = is_new ? open_events(targets, tid, rings) : (struct failure){0};
        if (is_new && !failure.number)
            fg_vector_push(&targets->ids, tid);
        if (failure.number != ESRCH)
            result = failure;
    }
    free(threads.items);
    return result;
}

/* A descendant, or a match of a name, may have exited or be another user's. That is an error only
 * if no process is left. */
static bool open_selection(struct fg_targets *targets, const struct fg_rings *rings,
                           struct fg_error *error)
{
    struct fg_ids processes = {0};
    struct failure fatal = {0}, skipped = {0};
    fg_selection_list(targets->options, &processes);
    for (size_t i = 0; !fatal.number && i < processes.count; i++) {
        int32_t pid = processes.items[i];
        struct failure failure = open_process(targets, pid, rings);
        bool is_denied = failure.number == EACCES || failure.number == EPERM;
        if (is_denied && !fg_ids_contain(&targets->denied, pid))
            fg_vector_push(&targets->denied, pid);
        if (is_denied || failure.number == ESRCH)
            skipped = failure;
        else
            fatal = failure;
    }
    free(processes.items);
    if (fatal.number)
        return explain(targets, fatal, error);
    if (targets->ids.count)
        return true;
    return skipped.number ? explain(targets, skipped, error)
                          : fg_fail(error, "the processes exited before they could be recorded");
}

/* Only threads and processes that start later inherit an event, so rescan until none is new. */
static bool open_processes(struct fg_targets *targets, const struct fg_rings *rings,
                           struct fg_error *error)
{
    const struct fg_ids *given = &targets->options->processes;
    for (size_t i = 0; i < given->count; i++) {
        struct failure failure = open_process(targets, given->items[i], rings);
        if (failure.number)
            return explain(targets, failure, error);
    }
    for (int scan = 0; scan < MAX_SCANS; scan++) {
        size_t before = targets->ids.count;
        if (!open_selection(targets, rings, error))
            return false;
        if (targets->ids.count == before)
            break;
        targets->may_overlap = true;
    }
    return true;
}

bool fg_targets_open(struct fg_targets *targets, int32_t child, const struct fg_rings *rings,
                     struct fg_error *error)
{
    const struct fg_record_options *options = targets->options;
    fg_ids_add_all(&targets->ids, &options->threads);
    if (!fg_record_attaches(options) && !targets->ids.count)
        fg_vector_push(&targets->ids, fg_record_is_wide(options) ? -1 : child);
    for (size_t i = 0; i < targets->ids.count; i++) {
        struct failure failure = open_events(targets, targets->ids.items[i], rings);
        if (failure.number)
            return explain(targets, failure, error);
    }
    if (!open_processes(targets, rings, error))
        return false;
    const struct fg_evlist *evlist = &targets->plan->evlist;
    for (size_t i = 0; i < evlist->count; i++) {
        if (needs_holder(targets, evlist->items[i]))
            open_holder(targets, evlist->items[i]);
    }
    return true;
}

void fg_targets_note_denied(const struct fg_targets *targets, struct fg_profile *description)
{
    const struct fg_ids *denied = &targets->denied;
    if (denied->count)
        fg_profile_note(description, FG_WARNING,
                        "left out %s process%s that fgraph may not record, such as pid %d; run it "
                        "with %sCAP_PERFMON and CAP_SYS_PTRACE",
                        fg_number_grouped(denied->count).text, denied->count > 1 ? "es" : "",
                        denied->items[0], fg_sudo_or());
}

void fg_descriptors_enable(const struct fg_descriptors *events, bool enabled)
{
    for (size_t i = 0; i < events->count; i++)
        ioctl(events->items[i], enabled ? PERF_EVENT_IOC_ENABLE : PERF_EVENT_IOC_DISABLE, 0);
}

void fg_descriptors_close(struct fg_descriptors *events)
{
    for (size_t i = 0; i < events->count; i++)
        close(events->items[i]);
    free(events->items);
    *events = (struct fg_descriptors){0};
}

bool fg_targets_have_exited(struct fg_targets *targets)
{
    for (; targets->first_alive < targets->events.count; targets->first_alive++) {
        struct pollfd event = {targets->events.items[targets->first_alive], 0};
        if (poll(&event, 1, 0) < 0 || !(event.revents & POLLHUP))
            return false;
    }
    return true;
}

uint64_t fg_targets_losses(const struct fg_targets *targets)
{
    uint64_t losses = 0;
    for (size_t i = 0; i < targets->events.count; i++) {
        struct fg_reading reading;
        if (fg_reading_take(targets->events.items[i], &reading))
            losses += reading.lost;
    }
    return losses;
}
