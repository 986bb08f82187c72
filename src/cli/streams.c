#include "cli/streams.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

static bool was_closed[STDERR_FILENO + 1];

void fg_reserve_standard_descriptors(void)
{
    /* In rising order, since open takes the lowest free number. */
    for (int descriptor = STDIN_FILENO; descriptor <= STDERR_FILENO; descriptor++) {
        if (fcntl(descriptor, F_GETFD) >= 0)
            continue;
        was_closed[descriptor] = true;
        /* A directory opened with O_PATH cannot be read or written, even through /dev/stdout. */
        if (descriptor != STDERR_FILENO || open("/dev/null", O_WRONLY | O_CLOEXEC) < 0)
            open("/", O_PATH | O_CLOEXEC);
    }
}

bool fg_stdout_was_closed(void)
{
    return was_closed[STDOUT_FILENO];
}

/* The kernel sends SIGPIPE to the writing thread, so that thread can block it and then take it. */
void fg_write_stderr(const char *text)
{
    int saved_errno = errno;
    sigset_t broken_pipe, old_mask;
    sigemptyset(&broken_pipe);
    sigaddset(&broken_pipe, SIGPIPE);
    pthread_sigmask(SIG_BLOCK, &broken_pipe, &old_mask);
    if (fputs(text, stderr) == EOF && errno == EPIPE)
        sigtimedwait(&broken_pipe, NULL, &(struct timespec){0});
    pthread_sigmask(SIG_SETMASK, &old_mask, NULL);
    errno = saved_errno;
}
