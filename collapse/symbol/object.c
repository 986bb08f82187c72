#include "collapse/symbol/object.h"

#include "base/number.h"
#include "collapse/symbol/files.h"
#include "collapse/symbol/rule.h"

#include <errno.h>
#include <inttypes.h>
#include <linux/fs.h>
#include <sys/auxv.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

#define GIVE_SYMFS "give a copy of the recorded machine's files with --symfs"

bool fg_objects_init(struct fg_objects *objects, const struct fg_naming *options,
                     struct fg_error *error)
{
    *objects = (struct fg_objects){
        .options = options, .kernel.given = options->kallsyms, .symfs = AT_FDCWD};
    if (options->kallsyms && access(options->kallsyms, R_OK) != 0)
        return fg_fail(error, "--kallsyms %s: %s", options->kallsyms, strerror(errno));
    if (options->symfs && (objects->symfs = fg_open_directory(AT_FDCWD, options->symfs)) < 0)
        return fg_fail(error, "--symfs %s: %s", options->symfs, strerror(errno));
    if (options->debuginfod && !getenv("DEBUGINFOD_URLS"))
        return fg_fail(error, "--debuginfod needs a server; name one in DEBUGINFOD_URLS");
    return true;
}

static void free_object(struct fg_object *object)
{
    fg_binary_free(object->binary);
    fg_close(object->map_directory);
    fg_close(object->map);
    fg_close(object->dump);
    fg_jit_free(&object->jit);
    fg_map_free(&object->sites);
    for (size_t i = 0; i < object->rules.entries.count; i++) {
        struct fg_rule *rule = object->rules.entries.items[i].value.pointer;
        free(rule->frame);
        free(rule);
    }
    fg_map_free(&object->rules);
    free(object);
}

void fg_objects_free(struct fg_objects *objects)
{
    for (size_t i = 0; i < objects->list.count; i++)
        free_object(objects->list.items[i]);
    for (size_t i = 0; i < objects->roots.entries.count; i++)
        fg_close((int)objects->roots.entries.items[i].value.number - 1);
    fg_close(objects->symfs);
    fg_kernel_free(&objects->kernel);
    fg_names_free(&objects->keys);
    fg_names_free(&objects->identified);
    fg_map_free(&objects->roots);
    free(objects->list.items);
    free(objects->ids.items);
}

void fg_objects_identify(struct fg_objects *objects, struct fg_text path, struct fg_build_id id)
{
    fg_name_id row = fg_names_intern(&objects->identified, path);
    fg_vector_extend(&objects->ids, (size_t)row + 1);
    objects->ids.items[row] = id;
    if (fg_text_starts(path, "[kernel.kallsyms]") ||
        fg_text_starts(fg_text_basename(path), "vmlinux"))
        objects->kernel.id = id;
}

struct fg_object *fg_objects_get(struct fg_objects *objects, enum fg_object_kind kind,
                                 struct fg_text path, const struct fg_identity *identity)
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
    fg_name_id row = fg_names_intern(&objects->keys, fg_buffer_text(&key));
    fg_buffer_free(&key);
    if (row == objects->list.count) {
        const char *kept = fg_names_text(&objects->keys, row).data;
        struct fg_object *object = FG_NEW(struct fg_object, 1);
        *object = (struct fg_object){kind,      kept + path_start, kept, .map_directory = -1,
                                     .map = -1, .dump = -1};
        if (identity)
            object->identity = *identity;
        fg_vector_push(&objects->list, object);
    }
    return objects->list.items[row];
}

struct fg_object *fg_objects_jit_of(struct fg_objects *objects, int32_t pid)
{
    char *path = fg_format("/tmp/perf-%d.map", pid);
    struct fg_object *object = fg_objects_get(objects, FG_OBJECT_JIT, fg_text_of(path), NULL);
    free(path);
    return object;
}

static bool is_this_kernel(const struct fg_objects *objects)
{
    struct utsname system;
    return objects->is_live || (objects->kernel.release && uname(&system) == 0 &&
                                !strcmp(system.release, objects->kernel.release));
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
static bool is_newer_than_recording(const struct fg_objects *objects, int descriptor)
{
    return objects->recorded_at && modified_at(descriptor) > objects->recorded_at;
}

static const char *find_fault(const struct fg_objects *objects, const struct fg_object *object,
                              const struct fg_elf_file *file)
{
    const struct fg_identity *identity = &object->identity;
    if (identity->id.length)
        return fg_build_id_equal(&identity->id, &file->id)
                   ? NULL
                   : "the file here has another build id than the one recorded, so " GIVE_SYMFS;
    if (objects->options->symfs || fg_text_find(fg_text_of(object->path), "/jitted-") ||
        (!is_newer_than_recording(objects, file->descriptor) &&
         (identity->inode ? is_same_inode(identity, file->descriptor) : is_this_kernel(objects))))
        return NULL;
    return "no build id was recorded and the file here seems to be another, so " GIVE_SYMFS
           ", or trust these with --symfs /";
}

bool fg_object_try_file(struct fg_objects *objects, struct fg_object *object, int descriptor,
                        int root)
{
    struct fg_elf_file file;
    if (!fg_elf_open(&file, descriptor))
        return false;
    object->trouble = find_fault(objects, object, &file);
    object->is_doubtful = !object->trouble && object->identity.inode &&
                          object->identity.id.length && objects->is_this_host && !objects->is_own &&
                          !objects->options->symfs &&
                          !is_same_inode(&object->identity, file.descriptor) &&
                          !is_newer_than_recording(objects, file.descriptor);
    if (!object->trouble)
        object->binary = fg_binary_new(&file, object->path,
                                       (struct fg_search){root, objects->options->debuginfod});
    fg_elf_close(&file);
    return object->binary;
}

/* Every 64-bit process of one kernel has the same one. */
static bool open_own_vdso(const struct fg_objects *objects, const struct fg_object *object,
                          struct fg_elf_file *file)
{
    const Elf64_Ehdr *header =
        (const Elf64_Ehdr *)getauxval(AT_SYSINFO_EHDR); // NOLINT(performance-no-int-to-ptr)
    if (!header || header->e_ident[EI_CLASS] != ELFCLASS64 || strcmp(object->path, "[vdso]") != 0)
        return false;
    struct fg_buffer image = {0};
    fg_buffer_add_bytes(&image, header,
                        header->e_shoff + (size_t)header->e_shnum * header->e_shentsize);
    const struct fg_build_id *id = &object->identity.id;
    if (fg_elf_open_image(file, &image) &&
        !(id->length ? fg_build_id_equal(id, &file->id) : is_this_kernel(objects)))
        fg_elf_close(file);
    return file->elf;
}

static void seek_binary(struct fg_objects *objects, struct fg_object *object)
{
    fg_name_id row;
    if (!object->identity.id.length &&
        fg_names_find(&objects->identified, fg_text_of(object->path), &row))
        object->identity.id = objects->ids.items[row];
    bool is_file = object->kind == FG_OBJECT_FILE;
    if (is_file &&
        fg_object_try_file(objects, object, fg_open_regular(objects->symfs, object->path),
                           objects->symfs))
        return;
    struct fg_search search = {objects->symfs, objects->options->debuginfod};
    struct fg_elf_file file = {0};
    if ((!is_file && open_own_vdso(objects, object, &file)) ||
        fg_find_program(&file, &object->identity.id, search)) {
        object->binary = fg_binary_new(&file, object->path, search);
        object->trouble = NULL;
    } else if (objects->is_live) {
        object->trouble =
            "it was replaced, or could not be opened while its process lived, so record as root";
    } else if (!object->trouble) {
        object->trouble =
            is_file ? "the file is not here or cannot be read, so " GIVE_SYMFS
                    : "it is another kernel's, so copy the recorded machine's ~/.debug here";
    }
}

struct fg_binary *fg_object_binary(struct fg_objects *objects, struct fg_object *object)
{
    if (object->kind != FG_OBJECT_FILE && object->kind != FG_OBJECT_VDSO)
        return NULL;
    if (!object->was_sought && !object->binary)
        seek_binary(objects, object);
    object->was_sought = true;
    return object->binary;
}

/* It may have been written, or written anew, as late as the process's exit. */
static int open_map(const struct fg_objects *objects, const struct fg_object *object)
{
    if (!objects->is_live)
        return fg_open_regular(objects->symfs, object->path);
    const struct fg_object *owner = object;
    while (owner->map_directory < 0 && owner->parent)
        owner = owner->parent;
    return fg_open_formatted(owner->map_directory, "perf-%d.map", object->pid);
}

void fg_object_inherit(struct fg_object *child, struct fg_object *parent)
{
    for (const struct fg_object *ancestor = parent; ancestor; ancestor = ancestor->parent) {
        if (ancestor == child)
            return; /* The pid has come round again. */
    }
    child->parent = parent;
}

const struct fg_jit *fg_object_jit(struct fg_objects *objects, struct fg_object *object)
{
    if (object->was_sought)
        return &object->jit;
    object->was_sought = true;
    int map = open_map(objects, object);
    fg_close(map >= 0 ? object->map : -1);
    map = map >= 0 ? map : object->map;
    /* Maps are never removed, so one may be of an earlier process with the same pid. */
    if (modified_at(map) < object->born)
        fg_close(map);
    else
        fg_jit_load_map(&object->jit, map);
    fg_jit_load_dump(&object->jit, object->dump);
    object->map = object->dump = -1;
    object->jit.has_times &= objects->has_monotonic_times;
    return &object->jit;
}

static const char *name_place(struct fg_objects *objects, struct fg_object *object, uint64_t place,
                              uint64_t time)
{
    for (struct fg_object *owner = object->kind == FG_OBJECT_JIT ? object : NULL; owner;
         owner = owner->parent) {
        const struct fg_jit *jit = fg_object_jit(objects, owner);
        const struct fg_range *code = fg_jit_find(jit, place, jit->has_times ? time : UINT64_MAX);
        if (code)
            return code->name;
    }
    if (object->kind != FG_OBJECT_KERNEL && object->kind != FG_OBJECT_MODULE)
        return object->kind == FG_OBJECT_KERNEL_FUNCTION ? object->path : NULL;
    const char *name =
        object->kind == FG_OBJECT_KERNEL
            ? fg_kernel_name(&objects->kernel, place)
            : fg_kernel_module_name(&objects->kernel, object->path, object->start, place);
    object->trouble = objects->kernel.trouble;
    return name;
}

void fg_object_describe(struct fg_objects *objects, struct fg_object *object, uint64_t place,
                        uint64_t time, enum fg_detail detail, struct fg_location *location)
{
    const char *name = name_place(objects, object, place, time);
    location->calls.count = 0;
    location->function_start = 0;
    fg_vector_push(&location->calls, (struct fg_call){fg_text_of(name ? name : "")});
    struct fg_binary *binary = fg_object_binary(objects, object);
    uint64_t address;
    if (binary && objects->is_live && fg_binary_has_changed(binary))
        object->trouble =
            "it was overwritten while it was being recorded, so replace it by renaming instead";
    else if (binary && fg_binary_address(binary, place, &address))
        fg_binary_describe(binary, address, detail, location);
}
