/* visitor [SECONDS]: a short-lived process that has all that a recorder must let go of: a thread,
 * and on x86-64 JIT code with a perf map, which it leaves behind. */
#include "common.h"

#include <pthread.h>
#include <sys/mman.h>

static double seconds;

static OWN_FRAME void *visit(void *unused)
{
    burn(seconds);
    return unused;
}

static void run_jit_code(void)
{
#ifdef __x86_64__
    /* push rbp; mov rbp, rsp; call rdi; pop rbp; ret */
    static const unsigned char bytes[] = {0x55, 0x48, 0x89, 0xe5, 0xff, 0xd7, 0x5d, 0xc3};
    char path[64];
    snprintf(path, sizeof path, "/tmp/perf-%d.map", getpid());
    FILE *map = fopen(path, "w");
    void *code =
        mmap(NULL, 4096, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (!map || code == MAP_FAILED)
        exit(1);
    fprintf(map, "%lx %zx compiled_visit\n", (unsigned long)code, sizeof bytes);
    fclose(map);
    puts(path);
    void (*function)(void *(*)(void *));
    memcpy(code, bytes, sizeof bytes);
    memcpy(&function, &code, sizeof function);
    function(visit);
#endif
}

int main(int count, char **words)
{
    seconds = argument(count, words, 1, 0.002) / 2;
    pthread_t thread;
    pthread_create(&thread, NULL, visit, NULL);
    run_jit_code();
    pthread_join(thread, NULL);
}
