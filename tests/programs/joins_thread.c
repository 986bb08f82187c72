/* joins_thread.c: a child process allocates 100 blocks, joins a thread, and allocates 100 more.
 *
 * The argument is how many seconds the child waits first. It shares a CPU with its thread and not
 * with its parent, so that the kernel switches straight from one to the other. */
#include "common.h"

#include <pthread.h>
#include <sched.h>
#include <sys/wait.h>

static void *volatile kept;

OWN_FRAME void before(void)
{
    for (int i = 0; i < 100; i++)
        kept = malloc(1000);
}

OWN_FRAME void after(void)
{
    for (int i = 0; i < 100; i++)
        kept = malloc(2000);
}

static void *do_nothing(void *unused)
{
    return unused;
}

static void pin(pid_t pid, size_t cpu)
{
    cpu_set_t set;
    CPU_ZERO(&set);
    CPU_SET(cpu, &set);
    sched_setaffinity(pid, sizeof set, &set);
}

int main(int count, char **words)
{
    pin(0, 0);
    pid_t child = fork();
    if (child) {
        pin(child, 1);
        return wait(NULL) < 0;
    }
    before();
    usleep((useconds_t)(argument(count, words, 1, 0.05) * 1e6));
    pthread_t thread;
    pthread_create(&thread, NULL, do_nothing, NULL);
    pthread_join(thread, NULL);
    after();
    return 0;
}
