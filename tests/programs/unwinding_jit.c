/* unwinding_jit: calls a function through x86-64 JIT code that keeps no frame pointer.
 *
 *     unwinding_jit trampoline    the code is Python's trampoline, and has no jitdump
 *     unwinding_jit dump          it is longer, and a jitdump has its call-frame information
 */
#include "common.h"

#include <fcntl.h>
#include <stdint.h>
#include <sys/mman.h>

/* sub rsp, 8; call rdi; add rsp, 8; ret */
static const char trampoline[] = "\x48\x83\xec\x08\xff\xd7\x48\x83\xc4\x08\xc3";

/* sub rsp, 40; call rdi; 13 nops; add rsp, 40; ret */
static const char longer[] = "\x48\x83\xec\x28\xff\xd7\x90\x90\x90\x90\x90\x90\x90\x90\x90\x90\x90"
                             "\x90\x90\x48\x83\xc4\x28\xc3";

static const char eh_frame[] =
    /* The CIE: the CFA is rsp + 8, and the return address is just below it. */
    "\x14\0\0\0\0\0\0\0\x01zR\0\x01\x78\x10\x01\x1b\x0c\x07\x08\x90\x01\0\0"
    /* The FDE, for 24 bytes that start 56 before its third field: after 4, the CFA is rsp + 48. */
    "\x14\0\0\0\x1c\0\0\0\xc8\xff\xff\xff\x18\0\0\0\0\x44\x0e\x30\x53\x0e\x08\0";

static void put(FILE *dump, uint64_t value, size_t size)
{
    fwrite(&value, size, 1, dump);
}

static void put_header(FILE *dump, uint32_t kind, size_t body_size)
{
    put(dump, kind, 4);
    put(dump, 16 + body_size, 4);
    put(dump, 0, 8);
}

static void write_dump(const char *code)
{
    static const char name[] = "generated";
    const size_t frames_size = sizeof eh_frame - 1, code_size = sizeof longer - 1;
    char path[32];
    snprintf(path, sizeof path, "jit-%d.dump", getpid());
    FILE *dump = fopen(path, "w+");
    const uint32_t header[10] = {0x4a695444, 1, sizeof header, 62, 0, (uint32_t)getpid()};
    if (!dump)
        exit(1);
    fwrite(header, sizeof header, 1, dump);
    put_header(dump, 4, 24 + frames_size);
    const uint64_t sizes[] = {frames_size, 0, 0};
    fwrite(sizes, sizeof sizes, 1, dump);
    fwrite(eh_frame, frames_size, 1, dump);
    put_header(dump, 0, 40 + sizeof name + code_size);
    const uint64_t load[] = {(uint64_t)getpid(), (uintptr_t)code, (uintptr_t)code, code_size, 0};
    fwrite(load, sizeof load, 1, dump);
    fwrite(name, sizeof name, 1, dump);
    fwrite(longer, code_size, 1, dump);
    fflush(dump);
    if (mmap(NULL, 4096, PROT_READ | PROT_EXEC, MAP_PRIVATE, fileno(dump), 0) == MAP_FAILED)
        exit(1);
    fclose(dump);
}

static OWN_FRAME void inner(void)
{
    burn(0.2);
}

static OWN_FRAME void outer(void (*code)(void (*)(void)))
{
    code(inner);
    stay();
}

int main(int count, char **words)
{
    char *code =
        mmap(NULL, 4096, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (code == MAP_FAILED)
        return 1;
    if (count > 1 && !strcmp(words[1], "dump")) {
        memcpy(code, longer, sizeof longer);
        write_dump(code);
    } else {
        memcpy(code, trampoline, sizeof trampoline);
    }
    outer((void (*)(void (*)(void)))code);
    return 0;
}
