#include "record/perf_events/targets.h"

#include "base/files.h"
#include "record/perf_events/errors.h"

#include <errno.h>
#include <mntent.h>
#include <poll.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

/* Bounds the rescans of a process that starts threads faster than their events are opened. */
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

bool fg_targets_init(struct fg_targets *targets, const struct fg_record_options *options,
                     struct fg_error *error)
{
    *targets = (struct fg_targets){.options = options,
                                   .cpus = options->cpus.count ? &options->cpus : &targets->online};
    fg_list_online_cpus(&targets->online);
    for (size_t i = 0; i < options->cpus.count; i++) {
        if (!fg_ids_contain(&targets->online, options->cpus.items[i]))
            return fg_fail(error, "there is no CPU %d online; see /sys/devices/system/cpu/online",
                           options->cpus.items[i]);
    }
    return !options->cgroups || open_cgroups(targets, error);
}

void fg_targets_free(struct fg_targets *targets)
{
    for (size_t i = 0; i < targets->ids.count && targets->options->cgroups; i++)
        close(targets->ids.items[i]);
    fg_descriptors_close(&targets->events);
    free(targets->online.items);
    free(targets->ids.items);
}

int fg_targets_open_one(const struct fg_targets *targets, struct perf_event_attr attr, int32_t id,
                        int32_t cpu)
{
    const struct fg_record_options *options = targets->options;
    attr.inherit = !fg_record_is_wide(options) && !fg_ids_contain(&options->threads, id);
    attr.enable_on_exec = fg_record_launches(options);
    return fg_perf_event_open(&attr, id, cpu,
                              options->cgroups && id >= 0 ? PERF_FLAG_PID_CGROUP : 0);
}

/* Returns 0 or an errno. An event of one type of core does not exist on the others. */
static int open_on_cpus(struct fg_targets *targets, int32_t id, struct fg_plan *plan,
                        struct fg_evsel *evsel, const struct fg_rings *rings)
{
    const struct fg_ids *cpus = fg_evsel_is_tracker(evsel) ? &targets->online : targets->cpus;
    if (fg_evsel_is_tracker(evsel) && targets->options->cgroups && id != targets->ids.items[0])
        return 0;
    size_t before = targets->events.count;
    for (size_t i = 0; i < cpus->count; i++) {
        int descriptor = fg_targets_open_one(
            targets, evsel->attr, fg_evsel_is_tracker(evsel) && targets->options->cgroups ? -1 : id,
            cpus->items[i]);
        if (descriptor < 0 && errno == ENOENT && plan->core_types.count)
            continue;
        if (descriptor < 0)
            return errno;
        fg_vector_push(&targets->events, descriptor);
        uint64_t event_id;
        if (!fg_rings_connect(rings, descriptor, cpus->items[i]) ||
            ioctl(descriptor, PERF_EVENT_IOC_ID, &event_id) != 0)
            return errno;
        fg_evlist_add_id(&plan->evlist, evsel, event_id);
    }
    return targets->events.count > before || targets->options->cpus.count ? 0 : ENOENT;
}

/* `is_gone` is set for a thread that has exited, which is no failure. */
static bool open_events(struct fg_targets *targets, int32_t id, struct fg_plan *plan,
                        const struct fg_rings *rings, bool *is_gone, struct fg_error *error)
{
    for (size_t i = 0; i < plan->evlist.count; i++) {
        struct fg_evsel *evsel = plan->evlist.items[i];
        int failure = open_on_cpus(targets, id, plan, evsel, rings);
        if (failure && is_gone && (*is_gone = failure == ESRCH))
            return true;
        if (failure)
            return fg_explain_open_error(failure, evsel,
                                         fg_record_is_wide(targets->options) ? -1 : id, error);
    }
    return true;
}

/* Only threads that start later inherit an event, so rescan until no new thread appears. */
static bool open_process(struct fg_targets *targets, int32_t pid, struct fg_plan *plan,
                         const struct fg_rings *rings, struct fg_error *error)
{
    struct fg_ids threads = {0};
    bool ok = true, is_alive = false, has_new = true;
    for (int scan = 0; ok && has_new && scan < MAX_SCANS; scan++) {
        threads.count = 0;
        fg_list_threads(pid, &threads);
        has_new = false;
        for (size_t i = 0; ok && i < threads.count; i++) {
            bool is_gone = false;
            if (!fg_ids_contain(&targets->ids, threads.items[i])) {
                fg_vector_push(&targets->ids, threads.items[i]);
                ok = open_events(targets, threads.items[i], plan, rings, &is_gone, error);
                has_new = true;
            }
            is_alive |= !is_gone && !scan;
        }
        targets->may_overlap |= scan && has_new;
    }
    free(threads.items);
    return ok && (is_alive || fg_explain_open_error(ESRCH, plan->evlist.items[0], pid, error));
}

bool fg_targets_open(struct fg_targets *targets, int32_t child, struct fg_plan *plan,
                     const struct fg_rings *rings, struct fg_error *error)
{
    const struct fg_record_options *options = targets->options;
    for (size_t i = 0; i < options->threads.count; i++)
        fg_vector_push(&targets->ids, options->threads.items[i]);
    if (!fg_record_attaches(options) && !targets->ids.count)
        fg_vector_push(&targets->ids, fg_record_is_wide(options) ? -1 : child);
    for (size_t i = 0; i < targets->ids.count; i++) {
        if (!open_events(targets, targets->ids.items[i], plan, rings, NULL, error))
            return false;
    }
    for (size_t i = 0; i < options->processes.count; i++) {
        if (!open_process(targets, options->processes.items[i], plan, rings, error))
            return false;
    }
    return true;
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
        struct {
            uint64_t count, lost;
        } reading;
        if (read(targets->events.items[i], &reading, sizeof reading) == sizeof reading)
            losses += reading.lost;
    }
    return losses;
}
