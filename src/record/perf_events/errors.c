#include "record/perf_events/errors.h"

#include "base/number.h"
#include "record/perf_events/syscall.h"

#include <errno.h>
#include <inttypes.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#define IN_CONTAINER                                                                               \
    "docker run --cap-add PERFMON, or securityContext.capabilities.add: [PERFMON] in Kubernetes"

static bool has_seccomp_filter(void)
{
    struct fg_buffer status = {0};
    bool has_filter =
        fg_text_is(fg_proc_field(fg_proc_read(&status, "/proc/self/status"), "Seccomp:"), "2");
    fg_buffer_free(&status);
    return has_filter;
}

const char *fg_sudo(void)
{
    return geteuid() ? "sudo " : "";
}

const char *fg_sudo_or(void)
{
    return geteuid() ? "sudo, or with " : "";
}

char *fg_permission_advice(int level)
{
    if (geteuid() == 0)
        return fg_format("root lacks CAP_PERFMON here, so start the container with " IN_CONTAINER
                         "; or on the host: sysctl kernel.perf_event_paranoid=%d",
                         level);
    char *self = realpath("/proc/self/exe", NULL);
    char *advice = fg_format(
        "run fgraph with sudo; or grant CAP_PERFMON: sudo setcap cap_perfmon,cap_syslog=ep %s; "
        "or allow it for all users: sudo sysctl kernel.perf_event_paranoid=%d",
        self ? self : "fgraph", level);
    free(self);
    return advice;
}

static bool explain_paranoid(const char *action, int level, struct fg_error *error)
{
    long paranoid = fg_perf_setting("paranoid");
    if (paranoid <= level)
        return fg_fail(
            error,
            "%s is denied, though kernel.perf_event_paranoid allows it, so the cause is SELinux, "
            "AppArmor or lockdown; look for the denial with %sdmesg",
            action, fg_sudo());
    /* At Debian's levels above 2, only CAP_SYS_ADMIN gives permission. */
    char *advice = paranoid > 2
                       ? fg_format("run fgraph with %sCAP_SYS_ADMIN, which a container gets from "
                                   "--cap-add SYS_ADMIN; or allow it for all users: "
                                   "%ssysctl kernel.perf_event_paranoid=%d",
                                   fg_sudo_or(), fg_sudo(), level)
                       : fg_permission_advice(level);
    fg_error_set(error, "%s is not allowed while kernel.perf_event_paranoid is %ld; %s", action,
                 paranoid, advice);
    free(advice);
    return false;
}

static bool explain_other(int number, const char *what, struct fg_error *error)
{
    struct rlimit files;
    if (number == EMFILE && getrlimit(RLIMIT_NOFILE, &files) == 0)
        return fg_fail(error,
                       "recording needs a descriptor per thread and CPU, and the limit is %llu; "
                       "raise that with "
                       "%sprlimit --pid $$ --nofile=1048576",
                       (unsigned long long)files.rlim_cur, fg_sudo());
    return fg_fail(error, "the kernel refuses %s: %s", what, strerror(number));
}

bool fg_explain_no_perf_events(int number, struct fg_error *error)
{
    bool is_paranoid = number == EACCES && fg_perf_setting("paranoid") > 2;
    if (!is_paranoid && has_seccomp_filter() &&
        (number == EPERM || number == EACCES || number == ENOSYS))
        return fg_fail(error, "a seccomp filter blocks perf_event_open, as a container's does by "
                              "default; start it with " IN_CONTAINER
                              ", or else with --security-opt seccomp=unconfined; or record from "
                              "the host with fgraph record -p PID");
    if (number == ENOSYS || number == ENODEV)
        return fg_fail(error, "this kernel has no perf events, or is a sandbox that hides them; it "
                              "needs CONFIG_PERF_EVENTS");
    if (number == EACCES || number == EPERM)
        return explain_paranoid("any recording", 2, error);
    return explain_other(number, "perf_event_open", error);
}

static bool explain_access(const struct fg_evsel *evsel, int32_t tid, struct fg_error *error)
{
    if (evsel->attr.type == PERF_TYPE_TRACEPOINT)
        return explain_paranoid("recording a tracepoint", -1, error);
    if (tid < 0)
        return explain_paranoid("recording whole CPUs", 0, error);
    if (!fg_perf_event_is_accepted(&evsel->attr))
        return explain_paranoid("recording the kernel", 1, error);
    char *path = fg_format("/proc/%d", tid);
    struct stat status;
    bool is_own = stat(path, &status) == 0 && status.st_uid == geteuid();
    free(path);
    return fg_fail(error, "process %d %s; run fgraph with %sCAP_PERFMON and CAP_SYS_PTRACE", tid,
                   is_own ? "has privileges that fgraph lacks, or forbids tracing"
                          : "is another user's",
                   fg_sudo_or());
}

bool fg_explain_open_error(int number, const struct fg_evsel *evsel, int32_t tid,
                           struct fg_error *error)
{
    const struct perf_event_attr *attr = &evsel->attr;
    if (number == ESRCH)
        return fg_fail(
            error,
            "there is no such process as %d, or it has exited; find its id with pgrep -a NAME",
            tid);
    if (number == EACCES || number == EPERM)
        return explain_access(evsel, tid, error);
    if (attr->sample_type & PERF_SAMPLE_BRANCH_STACK)
        return fg_fail(
            error, "%s has no branch records on this machine, for --call-graph lbr; leave that out",
            evsel->name);
    if (attr->precise_ip && (number == EOPNOTSUPP || number == EINVAL))
        return fg_fail(error, "this CPU cannot sample %s so precisely; remove a p modifier",
                       evsel->name);
    if (number == ENOENT || number == ENXIO || number == ENODEV || number == EOPNOTSUPP)
        return fg_fail(error,
                       "this machine has no event %s to sample (virtual ones often have no "
                       "counters); use -e cpu-clock",
                       evsel->name);
    if (number == EINVAL && evsel->is_group_member)
        return fg_fail(error,
                       "%s does not fit in its group, whose events must share one PMU and have a "
                       "counter each; leave the braces out",
                       evsel->name);
    if (number == EBUSY)
        return fg_fail(error,
                       "another program holds the CPU's counters; stop it, or use -e cpu-clock");
    return explain_other(number, evsel->name, error);
}

bool fg_explain_ring_error(int number, uint64_t size, size_t cpu_count, struct fg_error *error)
{
    if (number != EPERM)
        return fg_fail(error, "cannot map a buffer of %s for each CPU: %s; ask for less with -m",
                       fg_number_bytes((double)size).text, strerror(number));
    return fg_fail(error,
                   "a buffer of %s for each CPU is over the limit on locked memory "
                   "(kernel.perf_event_mlock_kb, which this user's "
                   "recorders share, plus ulimit -l); ask for less with -m, or raise it with "
                   "%sprlimit --pid $$ --memlock=%" PRIu64,
                   fg_number_bytes((double)size).text, fg_sudo(), 2 * size * cpu_count);
}
