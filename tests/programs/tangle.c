/* tangle LIBRARY: uses CPU time in a signal handler, in a library that it opens, in deep recursion,
 * after a fork and after an exec. */
#include "common.h"

#include <dlfcn.h>
#include <signal.h>
#include <sys/wait.h>

static OWN_FRAME void on_signal(int number)
{
    (void)number;
    burn(0.1); // NOLINT(bugprone-signal-handler,cert-sig30-c)
}

static OWN_FRAME void interrupted(void)
{
    sink += (uint64_t)raise(SIGUSR1);
}

static OWN_FRAME void descend(int depth)
{
    if (depth)
        descend(depth - 1);
    else
        burn(0.1);
    stay();
}

static OWN_FRAME void forked(void)
{
    burn(0.1);
}

static OWN_FRAME void after_exec(void)
{
    burn(0.101); /* differs so that the compiler does not merge two functions */
}

int main(int count, char **words)
{
    if (count < 2) {
        after_exec();
        return 0;
    }
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = on_signal}, NULL);
    interrupted();
    void (*plugged_in)(void);
    *(void **)&plugged_in = dlsym(dlopen(words[1], RTLD_NOW), "plugged_in");
    plugged_in();
    descend(50);
    if (fork() == 0) {
        forked();
        execl(words[0], words[0], NULL);
    }
    return wait(NULL) < 0;
}
