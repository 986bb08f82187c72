/* A thread waits under a stack that is deeper than any copy, until the process exits. */
#include <pthread.h>
#include <unistd.h>

__attribute__((noipa)) static void idle_deeply(void)
{
    volatile char padding[200 * 1024];
    padding[0] = 0;
    pause();
    padding[1] = padding[0];
}

static void *idler(void *unused)
{
    idle_deeply();
    return unused;
}

int main(void)
{
    pthread_t thread;
    pthread_create(&thread, NULL, idler, NULL);
    sleep(1);
    return 0;
}
