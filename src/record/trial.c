#include "record/trial.h"

#include "base/files.h"
#include "base/number.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

enum { MAX_OUTPUT_KEPT = 4096, UNRECORDED_PAUSE = 10 * 1000 * 1000 };

struct runner {
    struct fg_trial *trial;
    char *script;
    const char *words[4];
    struct fg_record_options options;
    FILE *output;
    struct fg_child child;
    struct fg_session *session; /* or NULL */
    bool is_held, is_running, is_recording;
};

static bool is_program(struct fg_text name)
{
    const char *path = getenv("PATH");
    bool is_found = fg_text_first(name, '/');
    for (struct fg_text rest = fg_text_of(path ? path : ""); !is_found && rest.length;) {
        struct fg_text directory = fg_text_take_until(&rest, ':');
        char *file = fg_format("%.*s/%.*s", FG_PRINTED(directory), FG_PRINTED(name));
        is_found = access(file, X_OK) == 0;
        free(file);
    }
    return is_found;
}

/* A shell that waits for one program would double each of its waits, so it gives way to it. */
static char *script_for(const char *command)
{
    struct fg_text rest = fg_text_of(command), first = fg_text_take_word(&rest);
    bool is_simple = !strpbrk(command, ";|(\n") && !fg_text_first(first, '=') && is_program(first);
    for (const char *at = command; is_simple && (at = strchr(at, '&')); at++)
        is_simple = at > command && strchr("<>", at[-1]);
    return fg_format("%s%s", is_simple ? "exec " : "", command);
}

static bool hold(struct runner *runner, struct fg_trial *trial,
                 const struct fg_record_options *options, struct fg_error *error)
{
    char *script = script_for(trial->command);
    *runner =
        (struct runner){trial, script, {"/bin/sh", "-c", script}, *options, fg_temporary_file()};
    if (!runner->output)
        return fg_fail(error, "cannot make a file for the command's output: %s", strerror(errno));
    runner->options.command = (char *const *)runner->words;
    runner->options.output = fileno(runner->output);
    runner->options.holds_in_shell = true;
    fcntl(runner->options.output, F_SETFD, FD_CLOEXEC);
    runner->is_held = true;
    return fg_child_hold(&runner->child, &runner->options, error);
}

static bool open_session(struct runner *runner, struct fg_session_config config,
                         struct fg_error *error)
{
    config.options = &runner->options;
    config.child = &runner->child;
    struct fg_part_config part = {.aggregator = runner->trial->aggregator};
    return !part.aggregator || ((runner->session = fg_session_open(&config, error)) &&
                                fg_session_begin_part(runner->session, part, error));
}

static bool start(struct runner *runner, struct fg_error *error)
{
    runner->is_running = true;
    runner->is_recording = runner->session;
    return runner->session ? fg_session_start(runner->session, error)
                           : fg_child_release(&runner->child, error);
}

/* A recording may end a moment before its command can be reaped. */
static bool keeps_running(struct runner *runner)
{
    if (runner->is_recording && (runner->is_recording = fg_session_poll(runner->session)))
        return true;
    return runner->child.pid && !runner->child.was_interrupted &&
           !(runner->session && fg_session_ran_out_of_memory(runner->session)) &&
           fg_child_wait(&runner->child, UNRECORDED_PAUSE);
}

/* Returns once all commands have exited, or one of them has failed or been interrupted. */
static void poll_all(struct runner *runners, size_t count)
{
    for (size_t left = count, i = 0; left; i = (i + 1) % count) {
        struct runner *runner = &runners[i];
        if (!runner->is_running || keeps_running(runner))
            continue;
        runner->is_running = false;
        left = runner->child.status || runner->child.was_interrupted ? 0 : left - 1;
    }
}

static void keep_output(const struct runner *runner)
{
    char tail[MAX_OUTPUT_KEPT];
    off_t size = lseek(runner->options.output, 0, SEEK_END);
    ssize_t length =
        pread(runner->options.output, tail, sizeof tail, FG_MAX(size - MAX_OUTPUT_KEPT, 0));
    fg_buffer_add_bytes(&runner->trial->output, tail, (size_t)FG_MAX(length, 0));
}

/* Returns whether the command ran to its end and succeeded. */
static bool take_outcome(const struct runner *runner)
{
    const struct fg_child *child = &runner->child;
    struct fg_trial *trial = runner->trial;
    trial->status = child->status;
    trial->was_interrupted = child->was_interrupted;
    trial->times[FG_WALL_TIME] = child->end_time - child->start_time;
    trial->times[FG_CPU_TIME] = FG_MAX(fg_child_cpu_time(child), 1);
    if (trial->status)
        keep_output(runner);
    return !trial->status && !trial->was_interrupted && !runner->is_running;
}

static bool finish_recording(struct runner *runner, struct fg_error *error)
{
    if (!runner->session)
        return true;
    if (fg_session_ran_out_of_memory(runner->session))
        return fg_fail(error, "out of memory; raise the limit, or lower -F or -m");
    return fg_session_finish(runner->session, runner->trial->profile, error);
}

static void close_runner(struct runner *runner)
{
    fg_session_free(runner->session);
    if (runner->is_held && runner->child.was_released)
        fg_child_stop(&runner->child, true);
    if (runner->is_held)
        fg_child_finish(&runner->child);
    if (runner->output)
        fclose(runner->output);
    free(runner->script);
}

/* All are forked before any session starts a thread or raises fgraph's priority, and all have ended
 * before any is symbolized, which would leave the others' buffers to overflow. */
bool fg_trials_run(struct fg_trial *trials, size_t count, const struct fg_session_config *config,
                   struct fg_error *error)
{
    struct runner *runners = FG_NEW(struct runner, count);
    bool done = true, succeeded = true;
    for (size_t i = 0; done && i < count; i++)
        done = hold(&runners[i], &trials[i], config->options, error);
    for (size_t i = 0; done && i < count; i++) {
        runners[i].options.shares_locked_memory = i + 1 < count;
        done = open_session(&runners[i], *config, error);
    }
    for (size_t i = 0; done && i < count; i++)
        done = start(&runners[i], error);
    if (done)
        poll_all(runners, count);
    for (size_t i = 0; done && i < count; i++)
        succeeded &= take_outcome(&runners[i]);
    for (size_t i = count; done && succeeded && i--;)
        done = finish_recording(&runners[i], error);
    for (size_t i = count; i--;)
        close_runner(&runners[i]);
    free(runners);
    return done;
}
