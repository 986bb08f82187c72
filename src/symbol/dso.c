#include "symbol/dso.h"

#include "base/files.h"
#include "base/number.h"
#include "symbol/advice.h"
#include "symbol/jit.h"
#include "symbol/zip.h"

#include <errno.h>
#include <inttypes.h>
#include <sys/auxv.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

#define GIVE_SYMFS "give a copy of the recorded machine's files with --symfs"
#define WAS_GONE "it was replaced, or could not be opened while its process lived"

static const char not_elf[] = "it is neither an ELF file nor a zip archive that stores one there";

bool fg_dsos_init(struct fg_dsos *dsos, const struct fg_symbol_options *options,
                  struct fg_error *error)
{
    *dsos =
        (struct fg_dsos){.options = options, .kernel.given = options->kallsyms, .symfs = AT_FDCWD};
    if (options->kallsyms && access(options->kallsyms, R_OK) != 0)
        return fg_fail(error, "--kallsyms %s: %s", options->kallsyms, strerror(errno));
    if (options->symfs && (dsos->symfs = fg_open_directory(AT_FDCWD, options->symfs)) < 0)
        return fg_fail(error, "--symfs %s: %s", options->symfs, strerror(errno));
    return !options->debuginfod || fg_debuginfod_check(error);
}

static struct fg_dso *new_dso(enum fg_dso_kind kind, struct fg_text key, size_t path_length)
{
    struct fg_dso *dso = FG_NEW(struct fg_dso, 1);
    *dso = (struct fg_dso){.kind = kind, .key = fg_text_copy(key)};
    dso->path = dso->key + key.length - path_length;
    return dso;
}

static void free_dso(struct fg_dso *dso)
{
    fg_binary_free(dso->binary);
    fg_jit_free(dso->jit);
    fg_map_free(&dso->raw_ids);
    free(dso->key);
    free(dso);
}

void fg_dsos_free(struct fg_dsos *dsos)
{
    for (size_t i = 0; i < dsos->list.count; i++)
        free_dso(dsos->list.items[i]);
    fg_close(dsos->symfs);
    fg_kernel_free(&dsos->kernel);
    fg_names_free(&dsos->keys);
    fg_names_free(&dsos->listed_paths);
    free(dsos->list.items);
    free(dsos->listed_ids.items);
}

void fg_dsos_list_build_id(struct fg_dsos *dsos, struct fg_text path, struct fg_build_id id)
{
    fg_name_id row = fg_names_intern(&dsos->listed_paths, path);
    fg_vector_extend(&dsos->listed_ids, (size_t)row + 1);
    dsos->listed_ids.items[row] = id;
    if (fg_text_starts(path, "[kernel.kallsyms]") ||
        fg_text_starts(fg_text_basename(path), "vmlinux"))
        dsos->kernel.id = id;
}

static void make_key(struct fg_buffer *key, enum fg_dso_kind kind, struct fg_text path,
                     const struct fg_file_identity *identity)
{
    fg_buffer_printf(key, "%d ", kind);
    if (identity && identity->id.length)
        fg_buffer_printf(key, "%s", fg_build_id_path(&identity->id).text);
    else if (identity)
        fg_buffer_printf(key, "%" PRIx64 ":%" PRIx64 ":%" PRIx64, identity->device, identity->inode,
                         identity->generation);
    fg_vector_push(key, ' ');
    fg_buffer_add(key, path);
}

struct fg_dso *fg_dsos_get(struct fg_dsos *dsos, enum fg_dso_kind kind, struct fg_text path,
                           const struct fg_file_identity *identity)
{
    struct fg_buffer key = {0};
    make_key(&key, kind, path, identity);
    fg_name_id index = fg_names_intern(&dsos->keys, fg_buffer_text(&key));
    if (index == dsos->list.count) {
        struct fg_dso *dso = new_dso(kind, fg_buffer_text(&key), path.length);
        dso->index = index;
        if (identity)
            dso->identity = *identity;
        fg_vector_push(&dsos->list, dso);
    }
    fg_buffer_free(&key);
    return dsos->list.items[index];
}

struct fg_raw_frame fg_runtime_raw_frame(struct fg_dsos *dsos, uint64_t number)
{
    if (!dsos->runtime)
        dsos->runtime = fg_dsos_get(dsos, FG_DSO_RUNTIME, FG_TEXT("[runtime]"), NULL);
    return (struct fg_raw_frame){
        .kind = FG_RAW_RUNTIME, .dso = dsos->runtime, .offset = number, .address = number};
}

struct fg_dso *fg_dso_new_jit(const struct fg_dsos *dsos, int32_t pid, struct fg_dso *parent)
{
    char *path = fg_format("/tmp/perf-%d.map", pid);
    struct fg_buffer key = {0};
    make_key(&key, FG_DSO_JIT, fg_text_of(path), NULL);
    struct fg_dso *dso = new_dso(FG_DSO_JIT, fg_buffer_text(&key), strlen(path));
    fg_buffer_free(&key);
    dso->references = 1;
    dso->jit = fg_jit_new(fg_dso_ref(parent));
    if (parent)
        parent->jit->children++;
    /* A running process may be in a container, so its files are given to it when it is attached. */
    if (!dsos->is_live)
        fg_jit_set_map(dso->jit, dsos->symfs, path);
    free(path);
    return dso;
}

struct fg_dso *fg_dso_ref(struct fg_dso *dso)
{
    if (dso && dso->references)
        dso->references++;
    return dso;
}

void fg_dso_unref(struct fg_dso *dso)
{
    while (dso && dso->references && !--dso->references) {
        struct fg_dso *parent = dso->jit ? dso->jit->parent : NULL;
        free_dso(dso);
        if (parent)
            parent->jit->children--;
        dso = parent;
    }
}

static bool is_this_kernel(const struct fg_dsos *dsos)
{
    struct utsname system;
    return dsos->is_live || (dsos->kernel.release && uname(&system) == 0 &&
                             !strcmp(system.release, dsos->kernel.release));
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

static const char *explain_mismatch(const struct fg_dsos *dsos, const struct fg_dso *dso,
                                    const struct fg_build_id *id, int descriptor)
{
    const struct fg_file_identity *identity = &dso->identity;
    if (identity->id.length)
        return fg_build_id_equal(&identity->id, id)
                   ? NULL
                   : "the file here has another build id than the one recorded, so " GIVE_SYMFS;
    if (dsos->options->symfs || fg_text_find(fg_text_of(dso->path), "/jitted-"))
        return NULL;
    if (!is_newer_than_recording(dsos, descriptor) &&
        !fg_identity_is_outdated(identity, descriptor) &&
        (identity->inode ? fg_identity_has_inode(identity, descriptor) : is_this_kernel(dsos)))
        return NULL;
    return "no build id was recorded and the file here seems to be another, so " GIVE_SYMFS
           ", or trust these with --symfs /";
}

static bool is_doubtful(const struct fg_dsos *dsos, const struct fg_dso *dso, int descriptor)
{
    return dso->identity.inode && dso->identity.id.length && dsos->is_this_host && !dsos->is_own &&
           !dsos->options->symfs && !fg_identity_has_inode(&dso->identity, descriptor) &&
           !is_newer_than_recording(dsos, descriptor);
}

int fg_dso_open_path(int root, const char *path)
{
    int descriptor = fg_open_regular(root, path);
    const char *separator = strstr(path, FG_ZIP_SEPARATOR);
    return descriptor < 0 && separator
               ? fg_open_formatted(root, "%.*s", (int)(separator - path), path)
               : descriptor;
}

/* Opens the file itself, or the member that the path names. The descriptor stays the caller's. */
static bool open_elf(struct fg_elf_file *file, const char *path, int descriptor)
{
    const char *separator = strstr(path, FG_ZIP_SEPARATOR);
    if (!separator || fg_is_elf(descriptor))
        return fg_elf_open(file, fcntl(descriptor, F_DUPFD_CLOEXEC, 0));
    struct fg_buffer image = {0};
    bool is_open =
        fg_zip_read(descriptor, fg_text_of(separator + strlen(FG_ZIP_SEPARATOR)), &image) &&
        fg_elf_open_image(file, &image);
    fg_buffer_free(&image);
    return is_open;
}

void fg_dso_adopt(struct fg_dsos *dsos, struct fg_dso *dso, struct fg_elf_file *file, int root)
{
    struct fg_search search = {.root = root, .debuginfod = dsos->options->debuginfod};
    dso->binary = fg_binary_new(file, dso->path, search);
    dso->diagnostic = NULL;
}

bool fg_dso_try_file(struct fg_dsos *dsos, struct fg_dso *dso, int descriptor, int root)
{
    struct fg_elf_file file = {0};
    if (descriptor >= 0 && open_elf(&file, dso->path, descriptor)) {
        dso->diagnostic = explain_mismatch(dsos, dso, &file.id, descriptor);
        dso->is_doubtful = !dso->diagnostic && is_doubtful(dsos, dso, descriptor);
        if (!dso->diagnostic)
            fg_dso_adopt(dsos, dso, &file, root);
    } else if (descriptor >= 0 && !fg_is_elf(descriptor) &&
               fg_identity_has_inode(&dso->identity, descriptor)) {
        dso->diagnostic = not_elf;
    }
    fg_elf_close(&file);
    fg_close(descriptor);
    return dso->binary;
}

/* All 64-bit processes under one kernel have the same vDSO. */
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

static void search_for_binary(struct fg_dsos *dsos, struct fg_dso *dso)
{
    fg_name_id row;
    if (!dso->identity.id.length && fg_names_find(&dsos->listed_paths, fg_text_of(dso->path), &row))
        dso->identity.id = dsos->listed_ids.items[row];
    bool is_file = dso->kind == FG_DSO_FILE;
    const char *pinning = dso->diagnostic; /* why it could not be opened while its process ran */
    if (is_file &&
        fg_dso_try_file(dsos, dso, fg_dso_open_path(dsos->symfs, dso->path), dsos->symfs))
        return;
    struct fg_search search = {.root = dsos->symfs, .debuginfod = dsos->options->debuginfod};
    struct fg_elf_file file = {0};
    if ((!is_file && open_own_vdso(dsos, dso, &file)) ||
        fg_find_program(&file, &dso->identity.id, search)) {
        fg_dso_adopt(dsos, dso, &file, dsos->symfs);
    } else if (fg_identity_stamp(&dso->identity) == FG_STAMP_OVERWRITTEN) {
        dso->diagnostic = FG_OVERWRITTEN;
    } else if (is_file && fg_out_of_descriptors()) {
        dso->diagnostic = FG_OUT_OF_DESCRIPTORS;
    } else if (dsos->is_live && dso->diagnostic != not_elf) {
        dso->diagnostic =
            pinning ? pinning
                    : fg_advice_by_user(WAS_GONE ", so keep it in place while recording",
                                        WAS_GONE ", so keep it in place or record as root");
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
    if (!dso->was_searched_for && !dso->binary)
        search_for_binary(dsos, dso);
    dso->was_searched_for = true;
    return dso->binary;
}

struct fg_binary *fg_dso_open_again(struct fg_dsos *dsos, const struct fg_dso *dso)
{
    return fg_dso_binary(
        dsos, &(struct fg_dso){.kind = dso->kind, .path = dso->path, .identity = dso->identity});
}
