/* far_stacks: has stacks that a copy does not reach the root of.
 *
 *     far_stacks deep         200 KB of recursion
 *     far_stacks flipping     the same for a moment, in turn with shallow work under another caller
 *     far_stacks phases       two callers in turn, each with its own leaf under the same recursion
 *     far_stacks coroutine    a small stack just below pages that userfaultfd fills
 *     far_stacks shared       a small stack just below untouched shared pages
 *
 * The last two print how many of those pages were touched. */
#include "common.h"

#include <fcntl.h>
#include <linux/userfaultfd.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <ucontext.h>

enum { SIZE = 1 << 16, SKIPPED = 77 };

static OWN_FRAME void first_leaf(double seconds)
{
    burn(seconds);
}

static OWN_FRAME void second_leaf(double seconds)
{
    burn(seconds);
    stay();
}

static void (*volatile leaf)(double) = first_leaf;

static OWN_FRAME void descend(int levels, double seconds) // NOLINT(misc-no-recursion)
{
    volatile char frame[2000];
    frame[0] = 1;
    if (levels)
        descend(levels - 1, seconds);
    else
        leaf(seconds);
    sink += (uint64_t)frame[0];
}

static OWN_FRAME void deep(double seconds)
{
    descend(100, seconds);
    stay();
}

static OWN_FRAME void first_phase(void)
{
    leaf = first_leaf;
    deep(0.003);
    stay();
}

static OWN_FRAME void second_phase(void)
{
    leaf = second_leaf;
    deep(0.003);
    stay();
}

static OWN_FRAME void shallow(double seconds)
{
    burn(seconds);
    stay();
}

/* The kernel's copy runs on into the pages above the stack, if it can. */
static OWN_FRAME void coroutine(void)
{
    burn(0.2);
}

static void run_on(char *stack)
{
    static ucontext_t caller, callee;
    getcontext(&callee);
    callee.uc_stack = (stack_t){.ss_sp = stack, .ss_size = SIZE};
    callee.uc_link = &caller;
    makecontext(&callee, coroutine, 0);
    swapcontext(&caller, &callee);
}

static int beside_userfaultfd(char *memory)
{
    int faults = (int)syscall(SYS_userfaultfd, O_CLOEXEC | O_NONBLOCK);
    struct uffdio_register range = {{(uintptr_t)memory + SIZE, SIZE}, UFFDIO_REGISTER_MODE_MISSING};
    if (faults < 0 || ioctl(faults, UFFDIO_API, &(struct uffdio_api){UFFD_API}) != 0 ||
        ioctl(faults, UFFDIO_REGISTER, &range) != 0)
        return SKIPPED;
    run_on(memory);
    struct uffd_msg message;
    return printf("%d\n", read(faults, &message, sizeof message) > 0) < 0;
}

static int beside_shared(char *memory)
{
    unsigned char resident;
    if (mmap(memory + SIZE, SIZE, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS | MAP_FIXED,
             -1, 0) == MAP_FAILED)
        return 1;
    run_on(memory);
    return mincore(memory + SIZE, 1, &resident) || printf("%d\n", resident & 1) < 0;
}

int main(int count, char **words)
{
    const char *mode = count > 1 ? words[1] : "deep";
    char *memory =
        mmap(NULL, 2 * (size_t)SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (!strcmp(mode, "coroutine"))
        return beside_userfaultfd(memory);
    if (!strcmp(mode, "shared"))
        return beside_shared(memory);
    if (!strcmp(mode, "deep"))
        deep(0.6);
    for (int i = 0; !strcmp(mode, "flipping") && i < 150; i++) {
        deep(0.001);
        shallow(0.001);
    }
    for (int i = 0; !strcmp(mode, "phases") && i < 100; i++) {
        first_phase();
        second_phase();
    }
    return 0;
}
