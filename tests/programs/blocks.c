/* blocks: allocates known numbers of bytes, and frees some. Build it with -fno-builtin. */
#include "common.h"

#include <malloc.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/wait.h>

// NOLINTBEGIN(clang-analyzer-unix.Malloc): it leaks on purpose

/* Allocates 1,000,000 bytes and leaks 100,000. */
static OWN_FRAME void by_malloc(void)
{
    for (int i = 0; i < 1000; i++) {
        void *block = malloc(1000);
        if (i % 10)
            free(block);
    }
}

/* Allocates and leaks 60,000 bytes. */
static OWN_FRAME void by_calloc(void)
{
    sink += (uintptr_t)calloc(200, 300);
}

/* Allocates 7,000 bytes and leaks 4,000. */
static OWN_FRAME void by_realloc(void)
{
    void *block = realloc(realloc(realloc(NULL, 1000), 2000), 4000);
    sink += (uintptr_t)realloc(block, SIZE_MAX / 4); /* fails, and so frees nothing */
}

/* Allocates 15,360 bytes and leaks 3,072. */
static OWN_FRAME void by_alignment(void)
{
    void *kept, *freed;
    sink += (uintptr_t)aligned_alloc(64, 1024);
    free(memalign(8, 4096));
    if (posix_memalign(&kept, 64, 2048) == 0 && posix_memalign(&freed, 64, 8192) == 0)
        free(freed);
}

/* Allocates nothing, since the call fails. */
static OWN_FRAME void in_vain(void)
{
    sink += (uintptr_t)malloc(SIZE_MAX / 4);
}

/* Allocates and leaks 5,000 bytes on each call. */
static OWN_FRAME void *elsewhere(void *unused)
{
    sink += (uintptr_t)malloc(5000);
    return unused;
}

// NOLINTEND(clang-analyzer-unix.Malloc)

static OWN_FRAME void touch_pages(size_t count)
{
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    char *memory =
        mmap(NULL, count * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    madvise(memory, count * page, MADV_NOHUGEPAGE);
    for (size_t i = 0; i < count; i++)
        ((volatile char *)memory)[i * page] = 1;
}

int main(void)
{
    by_malloc();
    by_calloc();
    by_realloc();
    by_alignment();
    in_vain();
    touch_pages(5000);
    pthread_t thread;
    if (pthread_create(&thread, NULL, elsewhere, NULL) != 0 || pthread_join(thread, NULL) != 0)
        return 1;
    if (fork() == 0)
        _exit(elsewhere(NULL) != NULL);
    return wait(NULL) < 0;
}
