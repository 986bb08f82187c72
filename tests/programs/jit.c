/* jit reuse|fork|late|plain: runs code that it generated, for x86-64, as a runtime would. */
#include "common.h"

#include <sys/mman.h>
#include <sys/wait.h>

/* Counts its argument down to 0, in a frame of its own. */
static const unsigned char loop[] = {0x55, 0x48, 0x89, 0xe5, 0x48, 0xff,
                                     0xcf, 0x75, 0xfb, 0x5d, 0xc3};

static void run(char *code, double seconds)
{
    void (*function)(long);
    memcpy(code, loop, sizeof loop);
    memcpy(&function, &code, sizeof function);
    for (double end = seconds_of(CLOCK_THREAD_CPUTIME_ID) + seconds;
         seconds_of(CLOCK_THREAD_CPUTIME_ID) < end;)
        function(1000000);
}

static FILE *open_own(const char *prefix, const char *suffix)
{
    char path[64];
    snprintf(path, sizeof path, "%s-%d.%s", prefix, getpid(), suffix);
    puts(path);
    fflush(stdout);
    return fopen(path, "w+");
}

static void map_one(const char *code, const char *name)
{
    FILE *map = open_own("/tmp/perf", "map");
    fprintf(map, "%p 20 %s\n", (const void *)code, name);
    fclose(map);
}

static void dump_code(FILE *dump, const char *code, const char *name)
{
    uint32_t header[] = {0, (uint32_t)(56 + strlen(name) + 1)};
    uint64_t fields[] = {
        (uint64_t)(seconds_of(CLOCK_MONOTONIC) * 1e9), 0, 0, (uintptr_t)code, 32, (uintptr_t)name};
    fwrite(header, sizeof header, 1, dump);
    fwrite(fields, sizeof fields, 1, dump);
    fwrite(name, strlen(name) + 1, 1, dump);
}

/* Loads three functions at one address. The second and third run at the same offsets. */
static void reuse(char *code)
{
    FILE *dump = open_own("jit", "dump");
    uint32_t header[10] = {0x4a695444, 1, sizeof header};
    fwrite(header, sizeof header, 1, dump);
    sink += mmap(NULL, 4096, PROT_READ | PROT_EXEC, MAP_PRIVATE, fileno(dump), 0) != MAP_FAILED;
    dump_code(dump, code, "first");
    run(code, 0.1);
    dump_code(dump, code, "second");
    run(code + 16, 0.1);
    dump_code(dump, code, "third");
    run(code + 16, 0.1);
    fclose(dump);
}

/* Writes the map only after a child that ran the code has exited. */
static void map_late(char *code)
{
    if (fork() == 0) {
        run(code, 0.2);
        _exit(0);
    }
    wait(NULL);
    sleep(1);
    map_one(code, "inherited");
}

int main(int count, char **words)
{
    char *code =
        mmap(NULL, 4096, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (count < 2 || !strcmp(words[1], "plain")) {
        run(code, 0.1);
    } else if (!strcmp(words[1], "reuse")) {
        reuse(code);
    } else if (!strcmp(words[1], "late")) {
        map_late(code);
    } else if (fork() == 0) {
        map_one(code + 64, "childs_own");
        run(code + 64, 0.1);
        run(code, 0.1);
    } else {
        FILE *map = open_own("/tmp/perf", "map");
        fprintf(map, "%p 20 inherited\n%p 20 parents_own\n", (void *)code, (void *)(code + 64));
        fclose(map);
        wait(NULL);
    }
    /* Give the recorder time to read the process's start time and open its files in /proc. */
    sleep(1);
    return 0;
}
