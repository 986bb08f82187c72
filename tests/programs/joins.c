/* joins: a child process allocates 1,000,000 bytes and joins a thread. It then frees those, and
 * leaks as many. Build it with -fno-builtin. */
#include "common.h"

#include <pthread.h>
#include <sys/wait.h>

static void *blocks[1000];

static OWN_FRAME void before(void)
{
    for (int i = 0; i < 1000; i++)
        blocks[i] = malloc(1000);
}

static OWN_FRAME void after(void)
{
    for (int i = 0; i < 1000; i++) {
        free(blocks[i]);
        blocks[i] = malloc(1000);
    }
}

static void *nothing(void *unused)
{
    return unused;
}

int main(void)
{
    if (fork())
        return wait(NULL) < 0;
    before();
    pthread_t thread;
    if (pthread_create(&thread, NULL, nothing, NULL) != 0 || pthread_join(thread, NULL) != 0)
        return 1;
    after();
    return 0;
}
