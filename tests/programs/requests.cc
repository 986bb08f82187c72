/* requests MODE: calls whose durations are known, for --latency. */
#include <csetjmp>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <fcntl.h>
#include <unistd.h>

#define KEPT extern "C" __attribute__((noipa))

static volatile int calls;
static jmp_buf escape;

KEPT void compute(long microseconds)
{
    timespec start, now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &start);
    do
        clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    while ((now.tv_sec - start.tv_sec) * 1000000 + (now.tv_nsec - start.tv_nsec) / 1000 <
           microseconds);
}

KEPT void fetch()
{
    usleep(200000);
    calls++;
}

KEPT void handle(int number)
{
    compute(2000);
    if (number % 20 == 19)
        fetch();
    calls++;
}

/* It ends with a jump into the C library. */
KEPT int fetch_later()
{
    return usleep(1000);
}

KEPT void recurse(int depth)
{
    usleep(2000);
    if (depth)
        recurse(depth - 1);
    calls++;
}

KEPT void fail(int how)
{
    if (how == 1)
        throw 1;
    if (how == 2)
        longjmp(escape, 1);
    calls++;
}

KEPT void fail_deeper(int how)
{
    fail(how);
    calls++;
}

KEPT void trivial()
{
    calls++;
}

KEPT void save(int file)
{
    char block[4096] = {};
    if (pwrite(file, block, sizeof block, 0) < 0 || fsync(file) != 0)
        abort();
}

static void fail_in_turn()
{
    for (volatile int i = 0; i < 9; i++) {
        try {
            if (setjmp(escape))
                calls++;
            else if (i % 3)
                fail(i % 3);
            else
                fail_deeper(0);
        } catch (int) {
            calls++;
        }
        usleep(100000);
    }
}

static long nanoseconds()
{
    timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * 1000000000 + time.tv_nsec;
}

/* "serve" prints how many calls took over 150 ms, and their nanoseconds. A stall can add to them. */
int main(int, char **arguments)
{
    const char *mode = arguments[1];
    long slow_calls = 0, slow_time = 0;
    for (int i = 0; !strcmp(mode, "serve") && i < 100; i++) {
        long start = nanoseconds();
        handle(i);
        long took = nanoseconds() - start;
        slow_calls += took > 150000000;
        slow_time += took > 150000000 ? took : 0;
        compute(1000);
    }
    if (slow_calls)
        printf("%ld %ld\n", slow_calls, slow_time);
    for (int i = 0; !strcmp(mode, "recurse") && i < 5; i++)
        recurse(9);
    for (int i = 0; !strcmp(mode, "flood") && i < 300000; i++)
        trivial();
    if (!strcmp(mode, "fail"))
        fail_in_turn();
    for (int i = 0; !strcmp(mode, "save") && i < 10; i++)
        save(open("saved", O_WRONLY | O_CREAT, 0600));
}
