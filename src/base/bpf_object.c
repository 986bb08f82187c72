#include "base/bpf_object.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

/* libbpf would spend its time on the kernel's types before it found that out. */
static bool may_load_programs(void)
{
    int map = bpf_map_create(BPF_MAP_TYPE_LRU_HASH, NULL, 4, 4, 1, NULL);
    return map >= 0 && close(map) == 0;
}

struct bpf_object *fg_bpf_object_open(const char *start, const char *end)
{
    libbpf_set_print(NULL);
    if (!may_load_programs())
        return NULL;
    struct bpf_object *object = bpf_object__open_mem(start, (size_t)(end - start), NULL);
    struct stat namespace;
    if (!object || stat("/proc/self/ns/pid", &namespace) != 0 ||
        !fg_bpf_object_set(object, ".rodata.pid_ns", &(uint32_t){(uint32_t) namespace.st_ino},
                           sizeof(uint32_t))) {
        bpf_object__close(object);
        errno = ENOTSUP;
        return NULL;
    }
    struct bpf_program *program;
    bpf_object__for_each_program(program, object) bpf_program__set_autoload(program, false);
    return object;
}

struct bpf_program *fg_bpf_object_choose(struct bpf_object *object, const char *program)
{
    struct bpf_program *chosen = bpf_object__find_program_by_name(object, program);
    bpf_program__set_autoload(chosen, true);
    return chosen;
}

bool fg_bpf_object_set(struct bpf_object *object, const char *section, const void *value,
                       size_t size)
{
    return !bpf_map__set_initial_value(bpf_object__find_map_by_name(object, section), value, size);
}
