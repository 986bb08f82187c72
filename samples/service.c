/* service.c: a workload with a known change, for measuring how often fgraph diff is right.
 *
 *     service REQUESTS [changed] [PERCENT]
 *
 * It spreads its time over about 200 functions, of which some compute, some branch and some wait
 * for memory, so that a busy machine slows them unequally. checksum takes about 10%, under four
 * callers, and legacy_cache about 3%. With "changed", checksum does 20% more work and legacy_cache
 * is never called. With a number, checksum does that percentage of its work. */
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define OWN_FRAME __attribute__((noinline))
#define INLINED inline __attribute__((always_inline))

static uint32_t table[1 << 18];
static uint64_t state;
static volatile uint64_t sink;
static bool changed;
static unsigned checksum_percent = 100;

static INLINED uint32_t random_number(void)
{
    state = state * 6364136223846793005u + 1442695040888963407u;
    return (uint32_t)(state >> 32);
}

/* A leaf that needs no frame gets none, even with frame pointers, and its caller is then lost. */
static INLINED void keep_frame(void)
{
    sink += (uintptr_t)__builtin_frame_address(0);
}

static INLINED void compute(unsigned rounds)
{
    keep_frame();
    uint64_t hash = sink;
    while (rounds--)
        hash = (hash ^ hash >> 29) * 0xbf58476d1ce4e5b9u + rounds;
    sink = hash;
}

static INLINED void branch(unsigned rounds)
{
    keep_frame();
    for (rounds /= 2; rounds--;) {
        if (random_number() & 1)
            sink += rounds;
    }
}

static INLINED void look_up(unsigned rounds)
{
    keep_frame();
    uint32_t slot = random_number();
    for (rounds /= 4; rounds--;)
        slot = table[slot % COUNT(table)] + rounds;
    sink = slot;
}

/* Each handler has its own amount of work, which also keeps the compiler from merging them. */
#define DEFINE(work, n)                                                                            \
    static OWN_FRAME void work##_##n(void)                                                         \
    {                                                                                              \
        work(400 + 40000 / ((n)-8));                                                               \
    }
#define LIST(work, n) work##_##n,
#define KINDS(F, n) F(compute, n) F(branch, n) F(look_up, n)
#define EIGHT(F, t)                                                                                \
    KINDS(F, t##0)                                                                                 \
    KINDS(F, t##1)                                                                                 \
    KINDS(F, t##2) KINDS(F, t##3) KINDS(F, t##4) KINDS(F, t##5) KINDS(F, t##6) KINDS(F, t##7)
#define HANDLERS(F)                                                                                \
    EIGHT(F, 1) EIGHT(F, 2) EIGHT(F, 3) EIGHT(F, 4) EIGHT(F, 5) EIGHT(F, 6) EIGHT(F, 7) EIGHT(F, 8)

HANDLERS(DEFINE)

static void (*const handlers[])(void) = {HANDLERS(LIST)};

static OWN_FRAME void checksum(void)
{
    compute(40 * checksum_percent);
}

static OWN_FRAME void legacy_cache(void)
{
    compute(4800);
}

/* The stages share the handlers out among themselves. */
static INLINED void run_stage(unsigned stage)
{
    for (int i = 0; i < 10; i++)
        handlers[random_number() % (COUNT(handlers) / 4) * 4 + stage]();
    checksum();
    sink++;
}

static OWN_FRAME void receive(void)
{
    run_stage(0);
}

static OWN_FRAME void parse(void)
{
    run_stage(1);
}

static OWN_FRAME void execute(void)
{
    if (!changed)
        legacy_cache();
    run_stage(2);
}

static OWN_FRAME void reply(void)
{
    run_stage(3);
}

int main(int count, char **words)
{
    if (count < 2) {
        fputs("usage: service REQUESTS [changed] [PERCENT]\n", stderr);
        return 2;
    }
    changed = count > 2 && !strcmp(words[2], "changed");
    if (count > 2 + changed)
        checksum_percent = (unsigned)strtoul(words[2 + changed], NULL, 10);
    else if (changed)
        checksum_percent = 120;
    state = (uint64_t)getpid();
    for (size_t i = 0; i < COUNT(table); i++)
        table[i] = random_number();
    for (long left = strtol(words[1], NULL, 10); left > 0; left--) {
        receive();
        parse();
        execute();
        reply();
    }
    return 0;
}
