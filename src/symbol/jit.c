#include "symbol/jit.h"

#include "base/files.h"
#include "base/number.h"

#include <sys/stat.h>
#include <unistd.h>

struct fg_jit *fg_jit_new(struct fg_dso *parent)
{
    struct fg_jit *jit = FG_NEW(struct fg_jit, 1);
    *jit = (struct fg_jit){.parent = parent, .map = -1, .dump = -1};
    return jit;
}

void fg_jit_free(struct fg_jit *jit)
{
    if (!jit)
        return;
    fg_jit_close(jit);
    fg_jit_map_free(&jit->symbols);
    free(jit->frames.functions.items);
    free(jit);
}

void fg_jit_set_map(struct fg_jit *jit, int directory, const char *path)
{
    free(jit->map_path);
    jit->map_directory = directory;
    jit->map_path = fg_format("%s", path);
}

void fg_jit_set_dump(struct fg_jit *jit, int directory, struct fg_text path)
{
    free(jit->dump_path);
    jit->dump_directory = directory;
    jit->dump_path = fg_text_copy(path);
    jit->has_dump = true;
}

void fg_jit_pin(struct fg_jit *jit)
{
    if (jit->map < 0 && jit->map_path)
        jit->map = fg_open_regular(jit->map_directory, jit->map_path);
    if (jit->dump < 0 && jit->dump_path)
        jit->dump = fg_open_regular(jit->dump_directory, jit->dump_path);
}

/* The file may have been created or replaced since it was pinned, so its path is tried first. */
static int open_latest(int directory, const char *path, int pinned)
{
    int descriptor = path ? fg_open_regular(directory, path) : -1;
    if (descriptor < 0 && pinned >= 0 && lseek(pinned, 0, SEEK_SET) == 0)
        descriptor = fcntl(pinned, F_DUPFD_CLOEXEC, 0);
    return descriptor;
}

static uint64_t size_of(int descriptor)
{
    struct stat status;
    return fstat(descriptor, &status) == 0 ? (uint64_t)status.st_size : 0;
}

static int open_map(const struct fg_jit *jit)
{
    int map = open_latest(jit->map_directory, jit->map_path, jit->map);
    struct stat status;
    if (map < 0 || (fstat(map, &status) == 0 && fg_nanoseconds(status.st_mtim) >= jit->not_before))
        return map;
    close(map);
    return -1;
}

bool fg_jit_has_files(const struct fg_jit *jit)
{
    int map = open_map(jit);
    fg_close(map);
    return map >= 0 || jit->has_dump;
}

const struct fg_jit_map *fg_jit_symbols(struct fg_jit *jit)
{
    if (jit->is_loaded)
        return &jit->symbols;
    int map = open_map(jit), dump = open_latest(jit->dump_directory, jit->dump_path, jit->dump);
    jit->is_loaded = true;
    jit->loaded_size = size_of(map) + size_of(dump);
    fg_jit_map_load_perf_map(&jit->symbols, map);
    fg_jit_map_load_jitdump(&jit->symbols, dump);
    return &jit->symbols;
}

bool fg_jit_open_frames(struct fg_jit *jit, uint64_t address, uint16_t elf_machine,
                        struct fg_elf_file *image)
{
    if (jit->has_dump)
        fg_jit_pin(jit);
    return jit->dump >= 0 &&
           fg_jit_frames_open(&jit->frames, jit->dump, address, elf_machine, image);
}

void fg_jit_refresh(struct fg_jit *jit)
{
    if (!jit->is_loaded)
        return;
    int map = open_map(jit), dump = open_latest(jit->dump_directory, jit->dump_path, jit->dump);
    bool has_changed = (map >= 0 || dump >= 0) && size_of(map) + size_of(dump) != jit->loaded_size;
    fg_close(map);
    fg_close(dump);
    if (has_changed)
        fg_jit_map_free(&jit->symbols);
    jit->is_loaded = !has_changed;
}

void fg_jit_close(struct fg_jit *jit)
{
    fg_close(jit->map);
    fg_close(jit->dump);
    free(jit->map_path);
    free(jit->dump_path);
    jit->map = jit->dump = -1;
    jit->map_path = jit->dump_path = NULL;
}
