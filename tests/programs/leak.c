/* leak BLOCKS [THREADS]: frees nearly all of very many small blocks, and prints its CPU seconds.
 * With PAUSE set, it then leaks 1,000 blocks of 10 bytes slowly. With APART set, the main thread
 * does not churn, and makes the others' small leaks for them. Build it with -fno-builtin. */
#include "common.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>

enum { MAX_THREADS = 64, BLOCKS_PER_LEAK = 1000 };

static long block_count;
static bool is_apart;
static atomic_long leaks_due;

// NOLINTBEGIN(clang-analyzer-unix.Malloc): it leaks on purpose

/* Allocates 131.5 bytes on average. */
static OWN_FRAME void churn(long turn)
{
    free(malloc(32 + (size_t)turn % 200));
    __asm__ volatile("");
}

static OWN_FRAME void leak_small(void)
{
    sink += (uintptr_t)malloc(100);
}

static OWN_FRAME void leak_large(void)
{
    sink += (uintptr_t)malloc(1 << 20);
}

static OWN_FRAME void leak_slowly(void)
{
    for (int i = 0; i < 1000; i++) {
        sink += (uintptr_t)malloc(10);
        usleep(200);
    }
}

// NOLINTEND(clang-analyzer-unix.Malloc)

static OWN_FRAME void *work(void *unused)
{
    for (long turn = 0; turn < block_count; turn++) {
        churn(turn);
        if (turn % BLOCKS_PER_LEAK)
            continue;
        if (is_apart)
            leaks_due++;
        else
            leak_small();
    }
    leak_large();
    return unused;
}

static void leak_when_due(long count)
{
    for (long leaks = 0; leaks < count; leaks++) {
        while (leaks == leaks_due)
            usleep(200);
        leak_small();
    }
}

int main(int count, char **words)
{
    block_count = (long)argument(count, words, 1, 1e6);
    int others = (int)argument(count, words, 2, 1) - 1;
    is_apart = getenv("APART");
    pthread_t threads[MAX_THREADS];
    for (int i = 0; i < others && i < MAX_THREADS; i++)
        pthread_create(&threads[i], NULL, work, NULL);
    if (is_apart)
        leak_when_due(others * (block_count / BLOCKS_PER_LEAK));
    else
        work(NULL);
    for (int i = 0; i < others && i < MAX_THREADS; i++)
        pthread_join(threads[i], NULL);
    if (getenv("PAUSE")) {
        for (int i = 0; i < 300; i++) {
            churn(i);
            usleep(1000);
        }
        leak_slowly();
    }
    printf("%f\n", seconds_of(CLOCK_PROCESS_CPUTIME_ID));
}
