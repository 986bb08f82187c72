#include "symbol/debug_file.h"

#include "base/files.h"

#include <dlfcn.h>
#include <elfutils/libdwelf.h>
#include <lzma.h>
#include <unistd.h>
#include <zlib.h>

int fg_open_cached(const struct fg_build_id *id, const char *kind)
{
    const char *cache = getenv("PERF_BUILDID_DIR"), *home = getenv("HOME");
    if (!id->length || (!cache && !home))
        return -1;
    return fg_open_formatted(AT_FDCWD, "%s%s/.build-id/%s/%s", cache ? cache : home,
                             cache ? "" : "/.debug", fg_build_id_path(id).text, kind);
}

/* The client library brings in curl and thirty more, so it is loaded only when it is asked for. */
static void *load_client(void)
{
    return dlopen("libdebuginfod.so.1", RTLD_NOW);
}

bool fg_debuginfod_check(struct fg_error *error)
{
    if (!getenv("DEBUGINFOD_URLS"))
        return fg_fail(error, "--debuginfod needs a server; name one in DEBUGINFOD_URLS");
    return load_client() || fg_fail(error, "--debuginfod needs libdebuginfod: %s", dlerror());
}

static int download(const struct fg_build_id *id, const char *function)
{
    void *library = load_client();
    if (!library)
        return -1;
    void *(*begin)(void) = dlsym(library, "debuginfod_begin");
    int (*find)(void *, const unsigned char *, int, char **) = dlsym(library, function);
    void (*end)(void *) = dlsym(library, "debuginfod_end");
    void *client = begin && find && end ? begin() : NULL;
    if (!client)
        return -1;
    int descriptor = find(client, id->bytes, id->length, NULL);
    end(client);
    return FG_MAX(descriptor, -1);
}

static bool try_build(struct fg_elf_file *file, int descriptor, const struct fg_build_id *id)
{
    if (fg_elf_open(file, descriptor) && !fg_build_id_equal(&file->id, id))
        fg_elf_close(file);
    return file->elf;
}

bool fg_find_program(struct fg_elf_file *program, const struct fg_build_id *id,
                     struct fg_search search)
{
    return id->length && (try_build(program, fg_open_cached(id, "elf"), id) ||
                          try_build(program, fg_open_cached(id, "vdso"), id) ||
                          (search.debuginfod &&
                           try_build(program, download(id, "debuginfod_find_executable"), id)));
}

static bool has_checksum(int descriptor, uint32_t wanted)
{
    unsigned char block[64 * 1024];
    uLong checksum = 0;
    off_t offset = 0;
    for (ssize_t count; (count = pread(descriptor, block, sizeof block, offset)) > 0;
         offset += count)
        checksum = crc32(checksum, block, (uInt)count);
    return checksum == wanted;
}

/* The directories searched for debug files, as a prefix and a suffix of the program's directory. */
static const char *const debug_directories[][2] = {
    {"", ""}, {"", ".debug/"}, {"/usr/lib/debug", ""}};

static int open_near(int root, const char *path, size_t index, const char *name)
{
    struct fg_text directory = fg_text_between(path, fg_text_basename(fg_text_of(path)).data);
    return fg_open_formatted(root, "%s%.*s%s%s", debug_directories[index][0], FG_PRINTED(directory),
                             debug_directories[index][1], name);
}

static int open_by_build_id(int root, const struct fg_build_id *id)
{
    return fg_open_formatted(root, "/usr/lib/debug/.build-id/%s.debug", fg_build_id_path(id).text);
}

static bool follow_link(struct fg_elf_file *debug, const struct fg_elf_file *program,
                        const char *path, int root)
{
    GElf_Word checksum;
    const char *name = dwelf_elf_gnu_debuglink(program->elf, &checksum);
    for (size_t i = 0; name && i < FG_COUNT(debug_directories); i++) {
        int descriptor = open_near(root, path, i, name);
        GElf_Shdr header;
        /* The link may have the name of the stripped program itself. */
        if (try_build(debug, descriptor, &program->id) &&
            (program->id.length || has_checksum(descriptor, checksum)) &&
            (fg_elf_section(debug, ".symtab", &header) ||
             fg_elf_section(debug, ".debug_info", &header)))
            return true;
        fg_elf_close(debug);
    }
    return false;
}

static bool find_by_build_id(struct fg_elf_file *debug, const struct fg_build_id *id,
                             const char *path, int root)
{
    return try_build(debug, open_by_build_id(root, id), id) ||
           try_build(debug, fg_open_formatted(root, "/usr/lib/debug%s.debug", path), id) ||
           try_build(debug, fg_open_formatted(root, "/usr/lib/debug%s", path), id);
}

bool fg_find_debug_file(struct fg_elf_file *debug, const struct fg_elf_file *program,
                        const char *path, struct fg_search search)
{
    const struct fg_build_id *id = &program->id;
    if (follow_link(debug, program, path, search.root))
        return true;
    return id->length &&
           (find_by_build_id(debug, id, path, search.root) ||
            (search.root != AT_FDCWD && find_by_build_id(debug, id, path, AT_FDCWD)) ||
            try_build(debug, fg_open_cached(id, "debug"), id) ||
            (search.debuginfod && try_build(debug, download(id, "debuginfod_find_debuginfo"), id)));
}

/* A relative name starts from wherever the program's own debug information lies. */
static bool find_shared_by_name(struct fg_elf_file *shared, const struct fg_shared_link *link,
                                const char *path, int root)
{
    if (link->name[0] == '/')
        return try_build(shared, fg_open_regular(root, link->name), &link->id);
    for (size_t i = 0; i < FG_COUNT(debug_directories); i++) {
        if (try_build(shared, open_near(root, path, i, link->name), &link->id))
            return true;
    }
    return try_build(shared,
                     fg_open_formatted(root, "/usr/lib/debug/.build-id/%.2s/%s",
                                       fg_build_id_path(&link->owner).text, link->name),
                     &link->id);
}

bool fg_find_shared_debug_file(struct fg_elf_file *shared, const struct fg_shared_link *link,
                               const char *path, struct fg_search search)
{
    const struct fg_build_id *id = &link->id;
    /* A container's program may have its debug files on the host, but must not reach other host
     * files. */
    bool is_installed = !strncmp(link->name, "/usr/lib/debug/", 15) && !strstr(link->name, "..");
    return try_build(shared, open_by_build_id(search.root, id), id) ||
           find_shared_by_name(shared, link, path, search.root) ||
           try_build(shared, open_by_build_id(AT_FDCWD, id), id) ||
           (is_installed && find_shared_by_name(shared, link, path, AT_FDCWD)) ||
           (search.debuginfod && try_build(shared, download(id, "debuginfod_find_debuginfo"), id));
}

int fg_open_package(const char *path, int root)
{
    char *name = fg_format("%s.dwp", fg_text_basename(fg_text_of(path)).data);
    int descriptor = -1;
    for (size_t i = 0; descriptor < 0 && i < FG_COUNT(debug_directories); i++)
        descriptor = open_near(root, path, i, name);
    free(name);
    return descriptor;
}

bool fg_open_mini_debug_file(struct fg_elf_file *mini, const struct fg_elf_file *program)
{
    enum { SIZE_LIMIT = 256 << 20, BLOCK_SIZE = 256 << 10 };
    GElf_Shdr header;
    struct fg_text packed = fg_elf_contents(fg_elf_section(program, ".gnu_debugdata", &header));
    if (!packed.length)
        return false;
    lzma_stream stream = {.next_in = (const uint8_t *)packed.data, .avail_in = packed.length};
    struct fg_buffer image = {0};
    lzma_ret status = lzma_stream_decoder(&stream, SIZE_LIMIT, 0);
    while (status == LZMA_OK && image.count < SIZE_LIMIT) {
        fg_vector_reserve(&image, image.count + BLOCK_SIZE);
        stream.next_out = (uint8_t *)image.items + image.count;
        stream.avail_out = BLOCK_SIZE;
        status = lzma_code(&stream, LZMA_FINISH);
        image.count += BLOCK_SIZE - stream.avail_out;
    }
    lzma_end(&stream);
    bool opened = status == LZMA_STREAM_END && fg_elf_open_image(mini, &image);
    fg_buffer_free(&image);
    return opened;
}
