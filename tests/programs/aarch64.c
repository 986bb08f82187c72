/* aarch64.c: calls a few functions deep, then prints its registers and its stack as a sample would
 * hold them. It needs no C library, so that clang alone can build it on any machine. */
#include <stdint.h>

#define OWN_FRAME __attribute__((noinline))

uint64_t registers[33], bottom;
static volatile uint64_t sink;

#ifdef __aarch64__
__asm__(".global _start\n"
        ".type _start, %function\n"
        "_start: .cfi_startproc\n"
        "    .cfi_undefined x30\n"
        "    ldr x0, =bottom; mov x1, sp; str x1, [x0]; mov x29, 0\n"
        "    bl main\n"
        "    .cfi_endproc\n"
        ".size _start, . - _start\n"
        ".type stop, %function\n"
        "stop: .cfi_startproc\n"
        "    ldr x1, =registers; mov x9, sp; adr x10, .\n"
        "    stp x19, x20, [x1, 19 * 8]; stp x29, x30, [x1, 29 * 8]; stp x9, x10, [x1, 31 * 8]\n"
        "    mov x0, 1; mov x2, 33 * 8; mov x8, 64; svc 0\n"
        "    ldr x2, =bottom; ldr x2, [x2]; sub x2, x2, x9; mov x0, 1; mov x1, x9; svc 0\n"
        "    mov x0, 0; mov x8, 93; svc 0\n"
        "    .cfi_endproc\n"
        ".size stop, . - stop\n");
#endif

void stop(void);

static OWN_FRAME void large_frame(void)
{
    volatile char buffer[12 * 1024];
    buffer[0] = 1;
    stop();
    sink += (uint64_t)buffer[0];
}

static OWN_FRAME void varying_frame(void)
{
    volatile char *buffer = __builtin_alloca(sink + 100);
    buffer[0] = 1;
    large_frame();
    sink += (uint64_t)buffer[0];
}

static OWN_FRAME void descend(int depth)
{
    if (depth)
        descend(depth - 1);
    else
        varying_frame();
    sink++;
}

int main(void)
{
    descend(2);
    return 0;
}
