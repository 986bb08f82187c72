#include "record/child.h"

#include "base/files.h"
#include "base/number.h"
#include "base/proc.h"
#include "record/command.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define GRACE (2 * FG_SECOND)

static void connect_streams(const struct fg_record_options *options)
{
    if (options->diverts_output)
        dup2(STDERR_FILENO, STDOUT_FILENO);
    if (!options->output)
        return;
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    dup2(options->output, STDOUT_FILENO);
    dup2(options->output, STDERR_FILENO);
}

/* Keeps the last of the allowed CPUs, since the first one takes most interrupts. */
static void confine(unsigned count)
{
    cpu_set_t cpus;
    if (!count || sched_getaffinity(0, sizeof cpus, &cpus) != 0)
        return;
    for (size_t cpu = 0; (unsigned)CPU_COUNT(&cpus) > count; cpu++)
        CPU_CLR(cpu, &cpus);
    sched_setaffinity(0, sizeof cpus, &cpus);
}

/* The gate opens with a NUL. What comes before that is the value of LD_PRELOAD. */
static bool wait_at_gate(int gate)
{
    struct fg_buffer preloaded = {0};
    char byte = 1;
    while (read(gate, &byte, 1) == 1 && byte)
        fg_vector_push(&preloaded, byte);
    if (preloaded.count)
        setenv("LD_PRELOAD", fg_buffer_string(&preloaded), true);
    fg_buffer_free(&preloaded);
    return !byte;
}

/* An exec tears down the old address space, which takes milliseconds for a fork of an fgraph that
 * has grown. With a shell at the gate, that is over before the command is timed or recorded. The
 * gate is its standard input. It sends a newline when it is ready, and is let go by one. */
static void exec_shell_at_gate(char *const *command, int gate)
{
    static const char script[] =
        "echo >&0; IFS= read -r FGRAPH_GATE || exit; "
        "[ -z \"$FGRAPH_GATE\" ] || export LD_PRELOAD=\"$FGRAPH_GATE\"; exec \"$@\" </dev/null";
    static const char *const shell[] = {"/bin/sh", "-c", script, "sh"};
    size_t count = 0;
    while (command[count])
        count++;
    char **words = FG_NEW(char *, FG_COUNT(shell) + count + 1);
    memcpy(words, shell, sizeof shell);
    memcpy(words + FG_COUNT(shell), command, count * sizeof *words);
    dup2(gate, STDIN_FILENO);
    execv(words[0], words);
    free(words);
}

static _Noreturn void run_command(const struct fg_record_options *options, int gate,
                                  const struct sigaction *on_child)
{
    sigset_t none;
    sigemptyset(&none);
    /* If fgraph is killed, as for lack of memory, the command does not run on without it. */
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    if (options->is_detached)
        setsid();
    confine(options->confined_cpus);
    if (options->holds_in_shell || wait_at_gate(gate)) {
        connect_streams(options);
        sigaction(SIGCHLD, on_child, NULL);
        sigprocmask(SIG_SETMASK, &none, NULL);
        if (options->holds_in_shell)
            exec_shell_at_gate(options->command, gate);
        else
            execvp(options->command[0], options->command);
        int failure = errno;
        send(gate, &failure, sizeof failure, MSG_NOSIGNAL);
    }
    _exit(EXIT_FAILURE);
}

/* SIGINT is taken even if it is ignored, because a shell ignores it for every job started with &.
 */
static int take_over_signals(struct sigaction *on_child)
{
    static const int taken[] = {SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGCHLD};
    sigset_t signals;
    struct sigaction hang_up;
    sigemptyset(&signals);
    for (size_t i = 0; i < FG_COUNT(taken); i++)
        sigaddset(&signals, taken[i]);
    if (sigaction(SIGHUP, NULL, &hang_up) == 0 && hang_up.sa_handler != SIG_IGN)
        sigaddset(&signals, SIGHUP);
    /* While SIGCHLD is ignored, the command's exit status is lost. The command gets it back. */
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = SIG_DFL}, on_child);
    sigprocmask(SIG_BLOCK, &signals, NULL);
    return signalfd(-1, &signals, SFD_CLOEXEC | SFD_NONBLOCK);
}

static bool open_gate(const struct fg_child *child, struct fg_error *error)
{
    int failure;
    return send(child->gate, &child->key, 1, MSG_NOSIGNAL) != 1 ||
           read(child->gate, &failure, sizeof failure) != sizeof failure ||
           fg_fail(error, "cannot run %s: %s", child->name,
                   failure == ENOENT ? "no such command or file" : strerror(failure));
}

/* The kernel closes a task's perf events at the exec of a setuid program. Root can hold the child
 * just after that instead. Under another user's ptrace the program would not get its privileges. */
static bool hold_past_exec(struct fg_child *child, struct fg_error *error)
{
    char *path;
    int file = fg_open_command(child->name, &path);
    child->is_past_exec =
        !geteuid() && fg_gains_privileges(file) &&
        ptrace(PTRACE_SEIZE, child->pid, 0, PTRACE_O_TRACEEXEC | PTRACE_O_EXITKILL) == 0;
    fg_close(file);
    free(path);
    if (!child->is_past_exec)
        return true;
    if (!open_gate(child, error))
        return false;
    waitid(P_PID, (id_t)child->pid, &(siginfo_t){0}, WSTOPPED);
    return true;
}

static bool await_shell(struct fg_child *child, struct fg_error *error)
{
    int failure;
    if (read(child->gate, &failure, sizeof failure) == sizeof failure)
        return fg_fail(error, "cannot run /bin/sh: %s", strerror(failure));
    clockid_t clock;
    struct timespec used;
    if (clock_getcpuclockid(child->pid, &clock) == 0 && clock_gettime(clock, &used) == 0)
        child->held_cpu_time = (uint64_t)used.tv_sec * FG_SECOND + (uint64_t)used.tv_nsec;
    child->key = '\n';
    return true;
}

bool fg_child_hold(struct fg_child *child, const struct fg_record_options *options,
                   struct fg_error *error)
{
    struct sigaction on_child;
    *child = (struct fg_child){.gate = -1,
                               .signals = take_over_signals(&on_child),
                               .is_detached = options->is_detached,
                               .takes_snapshots = fg_record_is_continuous(options)};
    if (child->signals < 0)
        return fg_fail(error, "cannot wait for signals: %s", strerror(errno));
    if (!options->command)
        return true;
    child->name = options->command[0];
    int ends[2] = {-1, -1};
    pid_t pid = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0 ? fork() : -1;
    if (pid < 0)
        fg_error_set(error, "cannot start %s: %s", child->name, strerror(errno));
    if (pid == 0) {
        close(ends[0]);
        run_command(options, ends[1], &on_child);
    }
    fg_close(ends[1]);
    child->gate = ends[0];
    child->pid = FG_MAX(pid, 0);
    if (pid > 0 && options->holds_in_shell)
        return await_shell(child, error);
    return pid > 0 && (!fg_record_launches(options) || hold_past_exec(child, error));
}

void fg_child_preload(const struct fg_child *child, const char *libraries)
{
    send(child->gate, libraries, strlen(libraries), MSG_NOSIGNAL);
}

bool fg_child_release(struct fg_child *child, struct fg_error *error)
{
    child->start_time = fg_now();
    if (child->is_past_exec)
        ptrace(PTRACE_DETACH, child->pid, 0, 0);
    else if (child->pid && !open_gate(child, error))
        return false;
    child->was_released = true;
    return true;
}

static bool reap(struct fg_child *child)
{
    int status;
    if (!child->pid || wait4(child->pid, &status, WNOHANG, &child->usage) <= 0 ||
        WIFSTOPPED(status))
        return false;
    child->status = WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
    child->end_time = fg_now();
    child->pid = 0;
    return true;
}

/* Returns how many signals asked fgraph to stop. With several children, another may have taken this
 * one's SIGCHLD. */
static int take_signals(struct fg_child *child, uint64_t nanoseconds)
{
    struct timespec pause = {(time_t)(nanoseconds / FG_SECOND), (long)(nanoseconds % FG_SECOND)};
    bool had_command = child->pid;
    struct pollfd awaited[] = {{child->signals, POLLIN}, {child->keyboard, POLLIN}};
    if (!reap(child) && ppoll(awaited, child->keyboard ? 2 : 1, &pause, NULL) <= 0)
        return 0;
    int interruptions = 0;
    for (struct signalfd_siginfo signal; read(child->signals, &signal, sizeof signal) > 0;) {
        /* The terminal sends its signals to the command too, and Java takes Ctrl-\ as no more
         * than a request for its threads. */
        bool is_typed = signal.ssi_code == SI_KERNEL;
        if (signal.ssi_signo == SIGCHLD || (signal.ssi_signo == SIGQUIT && is_typed && had_command))
            continue;
        if (signal.ssi_signo == SIGUSR2 && child->takes_snapshots) {
            child->wants_snapshot = true;
            continue;
        }
        interruptions++;
        child->was_told_to_stop |= is_typed && !child->is_detached;
    }
    reap(child);
    child->was_interrupted |= interruptions > 0;
    return interruptions;
}

bool fg_child_wait(struct fg_child *child, uint64_t nanoseconds)
{
    return !take_signals(child, nanoseconds) && (child->pid || !child->name);
}

uint64_t fg_child_cpu_time(const struct fg_child *child)
{
    struct timeval sum;
    timeradd(&child->usage.ru_utime, &child->usage.ru_stime, &sum);
    uint64_t all = (uint64_t)sum.tv_sec * FG_SECOND + (uint64_t)sum.tv_usec * 1000;
    return all - FG_MIN(all, child->held_cpu_time);
}

void fg_child_terminate(const struct fg_child *child)
{
    if (child->pid)
        kill(child->is_detached ? -child->pid : child->pid, SIGTERM);
}

/* All are listed before any is signalled, because an orphan leaves the tree. */
static void terminate_tree(int32_t root)
{
    struct fg_ids tree = {0};
    fg_vector_push(&tree, root);
    for (size_t i = 0; i < tree.count; i++)
        fg_list_children(tree.items[i], &tree);
    for (size_t i = 0; i < tree.count; i++)
        kill(tree.items[i], SIGTERM);
    free(tree.items);
}

void fg_child_stop(struct fg_child *child, bool with_descendants)
{
    if (!child->pid)
        return;
    if (with_descendants)
        terminate_tree(child->pid);
    else if (!child->was_told_to_stop)
        fg_child_terminate(child);
    child->was_stopped = true;
    for (uint64_t now, end = fg_now() + GRACE; child->pid && (now = fg_now()) < end;)
        take_signals(child, end - now);
}

int fg_child_finish(struct fg_child *child)
{
    fg_close(child->gate);
    if (child->is_past_exec && !child->was_released && child->pid)
        kill(child->pid, SIGKILL);
    while (child->pid) {
        if (take_signals(child, FG_SECOND) && child->pid)
            kill(child->pid, SIGKILL);
    }
    fg_close(child->signals);
    return child->was_released && (child->was_interrupted || !child->was_stopped) ? child->status
                                                                                  : 0;
}
