/* ping_pong ROUNDS: two threads that wake each other through pipes. Prints how many nanoseconds
 * that took. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

static int there[2], back[2];
static long rounds;

static long long now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * 1000000000LL + time.tv_nsec;
}

static void *answer(void *unused)
{
    char ball;
    for (long i = 0; i < rounds; i++) {
        if (read(there[0], &ball, 1) != 1 || write(back[1], &ball, 1) != 1)
            abort();
    }
    return unused;
}

int main(int count, char **arguments)
{
    pthread_t thread;
    char ball = 0;
    if (count != 2 || pipe(there) || pipe(back))
        return 1;
    rounds = strtol(arguments[1], NULL, 10);
    long long start = now();
    pthread_create(&thread, NULL, answer, NULL);
    for (long i = 0; i < rounds; i++) {
        if (write(there[1], &ball, 1) != 1 || read(back[0], &ball, 1) != 1)
            abort();
    }
    pthread_join(thread, NULL);
    printf("%lld\n", now() - start);
}
