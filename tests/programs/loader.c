/* loader HOW LIBRARY [SECONDS [OFFSET]]: loads nested.c in an unusual way, creates ./ready, and
 * runs it. Built together with nested.c, it takes "self" as LIBRARY.
 *
 *   plain         with dlopen
 *   deleted       and deletes the file
 *   memfd         from a memfd, which stays open
 *   closed-memfd  from one that is closed
 *   moved         and moves its text to anonymous memory, as is done for huge pages
 *   refilled      the same, by mapping over the text and copying it back a while later
 *   replaced      and unloads it, to run generated x86-64 code at its address instead
 *   zip           by mapping it from OFFSET in the file
 */
#include "common.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <sys/mman.h>
#include <sys/sendfile.h>

typedef void entry(int (*is_done)(void));

struct text {
    char *start;
    size_t size;
};

static double seconds;

static int is_done(void)
{
    return seconds_of(CLOCK_THREAD_CPUTIME_ID) > seconds;
}

static void require(int condition, const char *what)
{
    if (!condition) {
        perror(what);
        exit(1);
    }
}

static entry *entry_of(void *library)
{
    require(library != NULL, "dlopen");
    return (entry *)dlsym(library, "outer");
}

static entry *load_from_memfd(const char *path, int closes)
{
    int memfd = memfd_create("nested", 0);
    require(sendfile(memfd, open(path, O_RDONLY), NULL, 1 << 30) > 0, "sendfile");
    char name[64];
    snprintf(name, sizeof name, "/proc/self/fd/%d", memfd);
    entry *outer = entry_of(dlopen(name, RTLD_NOW));
    if (closes)
        close(memfd);
    return outer;
}

/* The code's offsets equal its addresses, so one mapping will do. */
static entry *load_from_zip(const char *path, off_t offset)
{
    char *base =
        mmap(NULL, 1 << 20, PROT_READ | PROT_EXEC, MAP_PRIVATE, open(path, O_RDONLY), offset);
    require(base != MAP_FAILED, "mmap");
    return (entry *)(base + ((ElfW(Ehdr) *)base)->e_entry);
}

static struct text text_of(entry *function)
{
    Dl_info file;
    require(dladdr((void *)function, &file), "dladdr");
    const ElfW(Ehdr) *header = file.dli_fbase;
    const ElfW(Phdr) *segment = (const ElfW(Phdr) *)((const char *)header + header->e_phoff);
    while (segment->p_type != PT_LOAD || !(segment->p_flags & PF_X))
        segment++;
    size_t page = (size_t)getpagesize(), slack = segment->p_vaddr % page;
    return (struct text){(char *)file.dli_fbase + segment->p_offset - slack,
                         (slack + segment->p_memsz + page - 1) / page * page};
}

/* The kernel reports no mremap, but it does report the mprotect. */
static void move(struct text text)
{
    int all = PROT_READ | PROT_WRITE | PROT_EXEC;
    char *copy = mmap(NULL, text.size, all, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    memcpy(copy, text.start, text.size);
    require(mremap(copy, text.size, text.size, MREMAP_MAYMOVE | MREMAP_FIXED, text.start) ==
                text.start,
            "mremap");
    mprotect(text.start, text.size, PROT_READ | PROT_EXEC);
}

static void refill(struct text text)
{
    char *copy = memcpy(malloc(text.size), text.start, text.size);
    require(mmap(text.start, text.size, PROT_READ | PROT_WRITE | PROT_EXEC,
                 MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) == text.start,
            "mmap");
    usleep(200000);
    memcpy(text.start, copy, text.size);
    mprotect(text.start, text.size, PROT_READ | PROT_EXEC);
    free(copy);
}

static void replace(entry *outer, void *library)
{
    /* mov $1000000, %ecx; 1: dec %ecx; jnz 1b; ret */
    static const char loop[] = "\xb9\x40\x42\x0f\x00\xff\xc9\x75\xfc\xc3";
    struct text text = text_of(outer);
    dlclose(library);
    require(mmap(text.start, text.size, PROT_READ | PROT_WRITE | PROT_EXEC,
                 MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0) == text.start,
            "mmap");
    memcpy((void *)outer, loop, sizeof loop);
}

static entry *load(const char *how, const char *path, off_t offset)
{
    if (strstr(how, "memfd"))
        return load_from_memfd(path, !strcmp(how, "closed-memfd"));
    if (!strcmp(how, "zip"))
        return load_from_zip(path, offset);
    void *library = dlopen(strcmp(path, "self") ? path : NULL, RTLD_NOW);
    entry *outer = entry_of(library);
    if (!strcmp(how, "deleted"))
        unlink(path);
    else if (!strcmp(how, "moved"))
        move(text_of(outer));
    else if (!strcmp(how, "refilled"))
        refill(text_of(outer));
    else if (!strcmp(how, "replaced"))
        replace(outer, library);
    return outer;
}

int main(int count, char **words)
{
    seconds = argument(count, words, 3, 0.2);
    entry *outer = load(words[1], words[2], (off_t)argument(count, words, 4, 0));
    close(creat("ready", 0666));
    while (!is_done())
        outer(is_done);
    return 0;
}
