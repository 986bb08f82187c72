/* bad_memory: a library to preload, which damages what is read from another process's memory.
 *
 * One read in BAD_MEMORY_ODDS gets a flipped bit, a word from elsewhere in it, or an extreme
 * number. The first reads are spared, so that the reader gets past a runtime's tables. */
#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { SPARED_READS = 600, DAMAGED_WORDS = 8 };

static int is_memory(int descriptor)
{
    char name[32], target[64] = "";
    snprintf(name, sizeof name, "/proc/self/fd/%d", descriptor);
    ssize_t length = readlink(name, target, sizeof target - 1);
    return length > 4 && !strcmp(target + length - 4, "/mem");
}

static void damage(char *bytes, size_t words)
{
    static const uint64_t extremes[] = {0, 1, UINT64_MAX, UINT32_MAX, INT32_MAX, UINT64_MAX << 32};
    uint64_t word;
    char *target = bytes + 8 * ((size_t)random() % words);
    long kind = random() % 3;
    memcpy(&word, kind ? target : bytes + 8 * ((size_t)random() % words), 8);
    if (kind == 1)
        word ^= UINT64_C(1) << random() % 64;
    else if (kind == 2)
        word = extremes[(size_t)random() % (sizeof extremes / sizeof *extremes)];
    memcpy(target, &word, 8);
}

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): libc's are reserved
ssize_t pread(int descriptor, void *bytes, size_t size, off_t offset)
{
    static _Thread_local long reads;
    ssize_t (*real)(int, void *, size_t, off_t) = dlsym(RTLD_NEXT, "pread");
    ssize_t count = real(descriptor, bytes, size, offset);
    const char *odds = getenv("BAD_MEMORY_ODDS");
    if (count < 8 || !odds || !is_memory(descriptor) || ++reads < SPARED_READS ||
        random() % strtol(odds, NULL, 10))
        return count;
    for (int i = 0; i < DAMAGED_WORDS; i++)
        damage(bytes, (size_t)count / 8);
    return count;
}

__attribute__((constructor)) static void start(void)
{
    srandom((unsigned)getpid());
    unsetenv("LD_PRELOAD");
}
