#include "symbol/dso.h"

#include "base/files.h"
#include "base/number.h"
#include "unwind/cfi.h"

#include <errno.h>
#include <inttypes.h>
#include <linux/fs.h>
#include <sys/auxv.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

#define GIVE_SYMFS "give a copy of the recorded machine's files with --symfs"

bool fg_dsos_init(struct fg_dsos *dsos, const struct fg_symbol_options *options,
                  struct fg_error *error)
{
    *dsos =
        (struct fg_dsos){.options = options, .kernel.given = options->kallsyms, .symfs = AT_FDCWD};
    if (options->kallsyms && access(options->kallsyms, R_OK) != 0)
        return fg_fail(error, "--kallsyms %s: %s", options->kallsyms, strerror(errno));
    if (options->symfs && (dsos->symfs = fg_open_directory(AT_FDCWD, options->symfs)) < 0)
        return fg_fail(error, "--symfs %s: %s", options->symfs, strerror(errno));
    if (options->debuginfod && !getenv("DEBUGINFOD_URLS"))
        return fg_fail(error, "--debuginfod needs a server; name one in DEBUGINFOD_URLS");
    return true;
}

static void free_object(struct fg_dso *dso)
{
    fg_binary_free(dso->binary);
    fg_close(dso->map_directory);
    fg_close(dso->map);
    fg_close(dso->dump);
    fg_jit_free(&dso->jit);
    fg_map_free(&dso->sites);
    for (size_t i = 0; i < dso->rules.entries.count; i++) {
        struct fg_cfi_row *rule = dso->rules.entries.items[i].value.pointer;
        free(rule->frame);
        free(rule);
    }
    fg_map_free(&dso->rules);
    free(dso);
}

void fg_dsos_free(struct fg_dsos *dsos)
{
    for (size_t i = 0; i < dsos->list.count; i++)
        free_object(dsos->list.items[i]);
    for (size_t i = 0; i < dsos->roots.entries.count; i++)
        fg_close((int)dsos->roots.entries.items[i].value.number - 1);
    fg_close(dsos->symfs);
    fg_kernel_free(&dsos->kernel);
    fg_names_free(&dsos->keys);
    fg_names_free(&dsos->identified);
    fg_map_free(&dsos->roots);
    free(dsos->list.items);
    free(dsos->ids.items);
}

void fg_dsos_identify(struct fg_dsos *dsos, struct fg_text path, struct fg_build_id id)
{
    fg_name_id row = fg_names_intern(&dsos->identified, path);
    fg_vector_extend(&dsos->ids, (size_t)row + 1);
    dsos->ids.items[row] = id;
    if (fg_text_starts(path, "[kernel.kallsyms]") ||
        fg_text_starts(fg_text_basename(path), "vmlinux"))
        dsos->kernel.id = id;
}

struct fg_dso *fg_dsos_get(struct fg_dsos *dsos, enum fg_dso_kind kind, struct fg_text path,
                           const struct fg_identity *identity)
{
    struct fg_buffer key = {0};
    fg_buffer_printf(&key, "%d ", kind);
    if (identity && identity->id.length)
        fg_buffer_printf(&key, "%s", fg_build_id_path(&identity->id).text);
    else if (identity)
        fg_buffer_printf(&key, "%" PRIx64 ":%" PRIx64 ":%" PRIx64, identity->device,
                         identity->inode, identity->generation);
    size_t path_start = key.count + 1;
    fg_buffer_printf(&key, " %.*s", FG_PRINTED(path));
    fg_name_id row = fg_names_intern(&dsos->keys, fg_buffer_text(&key));
    fg_buffer_free(&key);
    if (row == dsos->list.count) {
        const char *kept = fg_names_text(&dsos->keys, row).data;
        struct fg_dso *dso = FG_NEW(struct fg_dso, 1);
        *dso = (struct fg_dso){kind,      kept + path_start, kept, .map_directory = -1,
                               .map = -1, .dump = -1};
        if (identity)
            dso->identity = *identity;
        fg_vector_push(&dsos->list, dso);
    }
    return dsos->list.items[row];
}

struct fg_dso *fg_dsos_jit_of(struct fg_dsos *dsos, int32_t pid)
{
    char *path = fg_format("/tmp/perf-%d.map", pid);
    struct fg_dso *dso = fg_dsos_get(dsos, FG_DSO_JIT, fg_text_of(path), NULL);
    free(path);
    return dso;
}

static bool is_this_kernel(const struct fg_dsos *dsos)
{
    struct utsname system;
    return dsos->is_live || (dsos->kernel.release && uname(&system) == 0 &&
                             !strcmp(system.release, dsos->kernel.release));
}

/* An overlay file system has a device of its own, and may put its layer in an inode's high bits. */
static bool is_same_inode(const struct fg_identity *identity, int descriptor)
{
    struct stat status;
    long generation = 0;
    return fstat(descriptor, &status) == 0 &&
           (uint32_t)status.st_ino == (uint32_t)identity->inode &&
           (!identity->generation || ioctl(descriptor, FS_IOC_GETVERSION, &generation) != 0 ||
            (uint32_t)generation == (uint32_t)identity->generation);
}

static uint64_t modified_at(int descriptor)
{
    struct stat status;
    return fstat(descriptor, &status) == 0 ? fg_nanoseconds(status.st_mtim) : 0;
}

/* A rebuilt program often has its old inode again. */
static bool is_newer_than_recording(const struct fg_dsos *dsos, int descriptor)
{
    return dsos->recorded_at && modified_at(descriptor) > dsos->recorded_at;
}

static const char *find_fault(const struct fg_dsos *dsos, const struct fg_dso *dso,
                              const struct fg_elf_file *file)
{
    const struct fg_identity *identity = &dso->identity;
    if (identity->id.length)
        return fg_build_id_equal(&identity->id, &file->id)
                   ? NULL
                   : "the file here has another build id than the one recorded, so " GIVE_SYMFS;
    if (dsos->options->symfs || fg_text_find(fg_text_of(dso->path), "/jitted-") ||
        (!is_newer_than_recording(dsos, file->descriptor) &&
         (identity->inode ? is_same_inode(identity, file->descriptor) : is_this_kernel(dsos))))
        return NULL;
    return "no build id was recorded and the file here seems to be another, so " GIVE_SYMFS
           ", or trust these with --symfs /";
}

bool fg_dso_try_file(struct fg_dsos *dsos, struct fg_dso *dso, int descriptor, int root)
{
    struct fg_elf_file file;
    if (!fg_elf_open(&file, descriptor))
        return false;
    dso->diagnostic = find_fault(dsos, dso, &file);
    dso->is_doubtful = !dso->diagnostic && dso->identity.inode && dso->identity.id.length &&
                       dsos->is_this_host && !dsos->is_own && !dsos->options->symfs &&
                       !is_same_inode(&dso->identity, file.descriptor) &&
                       !is_newer_than_recording(dsos, file.descriptor);
    if (!dso->diagnostic)
        dso->binary =
            fg_binary_new(&file, dso->path, (struct fg_search){root, dsos->options->debuginfod});
    fg_elf_close(&file);
    return dso->binary;
}

/* Every 64-bit process of one kernel has the same one. */
static bool open_own_vdso(const struct fg_dsos *dsos, const struct fg_dso *dso,
                          struct fg_elf_file *file)
{
    const Elf64_Ehdr *header =
        (const Elf64_Ehdr *)getauxval(AT_SYSINFO_EHDR); // NOLINT(performance-no-int-to-ptr)
    if (!header || header->e_ident[EI_CLASS] != ELFCLASS64 || strcmp(dso->path, "[vdso]") != 0)
        return false;
    struct fg_buffer image = {0};
    fg_buffer_add_bytes(&image, header,
                        header->e_shoff + (size_t)header->e_shnum * header->e_shentsize);
    const struct fg_build_id *id = &dso->identity.id;
    if (fg_elf_open_image(file, &image) &&
        !(id->length ? fg_build_id_equal(id, &file->id) : is_this_kernel(dsos)))
        fg_elf_close(file);
    return file->elf;
}

static void seek_binary(struct fg_dsos *dsos, struct fg_dso *dso)
{
    fg_name_id row;
    if (!dso->identity.id.length && fg_names_find(&dsos->identified, fg_text_of(dso->path), &row))
        dso->identity.id = dsos->ids.items[row];
    bool is_file = dso->kind == FG_DSO_FILE;
    if (is_file && fg_dso_try_file(dsos, dso, fg_open_regular(dsos->symfs, dso->path), dsos->symfs))
        return;
    struct fg_search search = {dsos->symfs, dsos->options->debuginfod};
    struct fg_elf_file file = {0};
    if ((!is_file && open_own_vdso(dsos, dso, &file)) ||
        fg_find_program(&file, &dso->identity.id, search)) {
        dso->binary = fg_binary_new(&file, dso->path, search);
        dso->diagnostic = NULL;
    } else if (dsos->is_live) {
        dso->diagnostic =
            "it was replaced, or could not be opened while its process lived, so record as root";
    } else if (!dso->diagnostic) {
        dso->diagnostic =
            is_file ? "the file is not here or cannot be read, so " GIVE_SYMFS
                    : "it is another kernel's, so copy the recorded machine's ~/.debug here";
    }
}

struct fg_binary *fg_dso_binary(struct fg_dsos *dsos, struct fg_dso *dso)
{
    if (dso->kind != FG_DSO_FILE && dso->kind != FG_DSO_VDSO)
        return NULL;
    if (!dso->was_sought && !dso->binary)
        seek_binary(dsos, dso);
    dso->was_sought = true;
    return dso->binary;
}

/* It may have been written, or written anew, as late as the process's exit. */
static int open_map(const struct fg_dsos *dsos, const struct fg_dso *dso)
{
    if (!dsos->is_live)
        return fg_open_regular(dsos->symfs, dso->path);
    const struct fg_dso *owner = dso;
    while (owner->map_directory < 0 && owner->parent)
        owner = owner->parent;
    return fg_open_formatted(owner->map_directory, "perf-%d.map", dso->pid);
}

void fg_dso_inherit(struct fg_dso *child, struct fg_dso *parent)
{
    for (const struct fg_dso *ancestor = parent; ancestor; ancestor = ancestor->parent) {
        if (ancestor == child)
            return; /* The pid has come round again. */
    }
    child->parent = parent;
}

const struct fg_jit *fg_dso_jit(struct fg_dsos *dsos, struct fg_dso *dso)
{
    if (dso->was_sought)
        return &dso->jit;
    dso->was_sought = true;
    int map = open_map(dsos, dso);
    fg_close(map >= 0 ? dso->map : -1);
    map = map >= 0 ? map : dso->map;
    /* Maps are never removed, so one may be of an earlier process with the same pid. */
    if (modified_at(map) < dso->born)
        fg_close(map);
    else
        fg_jit_load_map(&dso->jit, map);
    fg_jit_load_dump(&dso->jit, dso->dump);
    dso->map = dso->dump = -1;
    dso->jit.has_times &= dsos->has_monotonic_times;
    return &dso->jit;
}

static const char *name_place(struct fg_dsos *dsos, struct fg_dso *dso, uint64_t place,
                              uint64_t time)
{
    for (struct fg_dso *owner = dso->kind == FG_DSO_JIT ? dso : NULL; owner;
         owner = owner->parent) {
        const struct fg_jit *jit = fg_dso_jit(dsos, owner);
        const struct fg_range *code = fg_jit_find(jit, place, jit->has_times ? time : UINT64_MAX);
        if (code)
            return code->name;
    }
    if (dso->kind != FG_DSO_KERNEL && dso->kind != FG_DSO_MODULE)
        return dso->kind == FG_DSO_KERNEL_FUNCTION ? dso->path : NULL;
    const char *name = dso->kind == FG_DSO_KERNEL
                           ? fg_kernel_name(&dsos->kernel, place)
                           : fg_kernel_module_name(&dsos->kernel, dso->path, dso->start, place);
    dso->diagnostic = dsos->kernel.diagnostic;
    return name;
}

void fg_dso_describe(struct fg_dsos *dsos, struct fg_dso *dso, uint64_t place, uint64_t time,
                     enum fg_detail detail, struct fg_symbols *location)
{
    const char *name = name_place(dsos, dso, place, time);
    location->calls.count = 0;
    location->function_start = 0;
    fg_vector_push(&location->calls, (struct fg_symbol){fg_text_of(name ? name : "")});
    struct fg_binary *binary = fg_dso_binary(dsos, dso);
    uint64_t address;
    if (binary && dsos->is_live && fg_binary_has_changed(binary))
        dso->diagnostic =
            "it was overwritten while it was being recorded, so replace it by renaming instead";
    else if (binary && fg_binary_address(binary, place, &address))
        fg_binary_describe(binary, address, detail, location);
}
