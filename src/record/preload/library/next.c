#include "record/preload/library/next.h"

#include "record/preload/library/sampler.h"

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <stdatomic.h>

#define FUNCTION_NAME(name) #name,
#define OPERATOR_NAME(name, parameters, arguments) #name,

static const char *const names[FUNCTION_COUNT] = {
    C_FUNCTIONS(FUNCTION_NAME) NEW_OPERATORS(OPERATOR_NAME) DELETE_OPERATORS(OPERATOR_NAME)};

void *next_functions[FUNCTION_COUNT];
bool allocator_has_operators;

static uintptr_t allocator_start, allocator_size;

// NOLINTBEGIN(bugprone-reserved-identifier): the linker and AddressSanitizer choose these names
extern char __ehdr_start[] __attribute__((visibility("hidden")));

/* AddressSanitizer's library would end a child process in which it is not the first. */
EXPORTED const char *__asan_default_options(void);
const char *__asan_default_options(void)
{
    return "verify_asan_link_order=0";
}
// NOLINTEND(bugprone-reserved-identifier)

static void *look_up(enum function_id id)
{
    static _Thread_local volatile bool is_looking;
    if (next_functions[id] || is_looking)
        return next_functions[id];
    is_looking = true;
    if (!(next_functions[id] = dlsym(RTLD_NEXT, names[id])))
        dlerror(); /* so that the program does not find this error */
    is_looking = false;
    return next_functions[id];
}

static void locate_allocator(void)
{
    Dl_info info;
    if (!dladdr(next_functions[ID_malloc], &info))
        return;
    const ElfW(Ehdr) *header = info.dli_fbase;
    const ElfW(Phdr) *segments = (const void *)((const char *)header + header->e_phoff);
    allocator_start = (uintptr_t)header;
    for (size_t i = 0; i < header->e_phnum; i++) {
        if (segments[i].p_type == PT_LOAD)
            allocator_size = segments[i].p_vaddr + segments[i].p_memsz;
    }
}

bool is_in_allocator(const void *code)
{
    return (uintptr_t)code - allocator_start < allocator_size;
}

/* glibc has relocated these entries, and musl has not. */
static void *dynamic_entry(ElfW(Sxword) tag)
{
    const ElfW(Dyn) *entry = _DYNAMIC;
    while (entry->d_tag != tag)
        entry++;
    uintptr_t value = entry->d_un.d_ptr, base = (uintptr_t)__ehdr_start;
    return (void *)(value < base ? base + value : value);
}

static bool is_same_name(const char *a, const char *b)
{
    for (; *a && *a == *b; a++)
        b++;
    return *a == *b;
}

/* A C program may load C++ code later, which must then bind to its own operators. So those with no
 * next definition are withdrawn: the loader passes over a symbol whose value is 0. */
static void withdraw_missing_functions(void)
{
    ElfW(Sym) *symbols = dynamic_entry(DT_SYMTAB);
    const char *strings = dynamic_entry(DT_STRTAB);
    uint32_t count = ((const uint32_t *)dynamic_entry(DT_HASH))[1];
    uintptr_t start = (uintptr_t)symbols / PAGE * PAGE, size = (uintptr_t)(symbols + count) - start;
    if (system_call(SYS_mprotect, start, size, PROT_READ | PROT_WRITE, 0) != 0)
        return;
    for (size_t id = 0; id < FUNCTION_COUNT; id++) {
        for (size_t i = 0; !next_functions[id] && i < count; i++) {
            if (is_same_name(strings + symbols[i].st_name, names[id]))
                symbols[i].st_value = 0;
        }
    }
    system_call(SYS_mprotect, start, size, PROT_READ, 0);
}

/* All are found now, because dlsym is not safe in a signal handler or after a fork. */
__attribute__((constructor)) static void start(void)
{
    static atomic_flag has_started = ATOMIC_FLAG_INIT;
    if (atomic_flag_test_and_set(&has_started))
        return;
    int saved_errno = errno;
    bool was_busy = thread.is_busy;
    thread.is_busy = true;
    for (enum function_id id = 0; id < FUNCTION_COUNT; id++)
        look_up(id);
    locate_allocator();
    allocator_has_operators = is_in_allocator(next_functions[ID__Znwm]);
    withdraw_missing_functions();
    sampler_start();
    thread.is_busy = was_busy;
    errno = saved_errno;
}

/* An allocator may map memory while it is not ready to be called, and a failed dlsym allocates. */
void *find_next(enum function_id id)
{
    if (look_up(id) && id != ID_mmap && id != ID_mremap && id != ID_munmap)
        start();
    return next_functions[id];
}
