#include "process/mmap.h"

#include "symbol/zip.h"

#include <limits.h>

/* "/lib/modules/6.1/kernel/snd-hda.ko.xz" is "[snd_hda]" in kallsyms. */
static struct fg_dso *module_dso(struct fg_dsos *dsos, const struct fg_mmap *mmap)
{
    struct fg_text name = fg_text_basename(mmap->path);
    const char *extension = fg_text_find(name, ".ko");
    fg_text_drop_prefix(&name, "[");
    name = extension ? fg_text_before(name, extension) : fg_text_take_until(&name, ']');
    char *bracketed = fg_format("[%.*s]", FG_PRINTED(name));
    for (char *dash = bracketed; (dash = strchr(dash, '-'));)
        *dash = '_';
    struct fg_dso *module = fg_dsos_get(dsos, FG_DSO_MODULE, fg_text_of(bracketed), NULL);
    module->module_start = mmap->start;
    free(bracketed);
    return module;
}

/* Since Linux 6.4 a module's size includes data that lies elsewhere, so its range can cover the
 * text of other modules. It ends where the next one starts. */
static void clip_module(struct fg_mapping *mapping, const struct fg_dsos *dsos)
{
    for (size_t i = 0; i < dsos->list.count; i++) {
        const struct fg_dso *other = dsos->list.items[i];
        if (other->kind == FG_DSO_MODULE && other->module_start > mapping->start)
            mapping->end = FG_MIN(mapping->end, other->module_start);
    }
}

/* The kernel's own mapping is named after a symbol, and its offset is that symbol's address. */
static void resolve_kernel(struct fg_mapping *mapping, const struct fg_mmap *mmap,
                           struct fg_dsos *dsos)
{
    struct fg_text symbol = mmap->path;
    if (!fg_text_drop_prefix(&symbol, "[kernel.kallsyms]")) {
        mapping->dso = module_dso(dsos, mmap);
        mapping->bias = mapping->start;
        clip_module(mapping, dsos);
        return;
    }
    struct fg_kernel *kernel = &dsos->kernel;
    kernel->reference = mmap->offset;
    kernel->length = mapping->end - mapping->start;
    kernel->refers_to_stext = fg_text_is(symbol, "_stext");
    if (mmap->identity.id.length)
        kernel->id = mmap->identity.id;
    mapping->dso = fg_dsos_get(dsos, FG_DSO_KERNEL, FG_TEXT("[kernel.kallsyms]"), NULL);
    mapping->bias = 0;
    /* Kernel code also lies outside the text: boot code, and modules that are loaded later. */
    if (dsos->is_own || mapping->end <= mapping->start)
        *mapping = (struct fg_mapping){.end = UINT64_MAX, .dso = mapping->dso};
}

struct fg_text fg_mmap_path(const struct fg_mmap *mmap)
{
    struct fg_text path = mmap->path;
    fg_text_drop_suffix(&path, " (deleted)");
    return path;
}

bool fg_mmap_is_memfd(const struct fg_mmap *mmap)
{
    return fg_text_starts(mmap->path, "/memfd:");
}

bool fg_mmap_is_anonymous(const struct fg_mmap *mmap)
{
    static const char *const prefixes[] = {"//anon", "/anon_hugepage", "/dev/zero", "/SYSV",
                                           "[heap]", "[stack",         "[anon"};
    struct fg_text path = fg_mmap_path(mmap);
    for (size_t i = 0; i < FG_COUNT(prefixes); i++) {
        if (fg_text_starts(path, prefixes[i]))
            return true;
    }
    /* Runtimes that never write and execute through one mapping keep their code in a memfd. */
    return !path.length || (fg_mmap_is_memfd(mmap) && !mmap->identity.id.length &&
                            !fg_identity_stamp(&mmap->identity));
}

bool fg_mmap_is_jitdump(const struct fg_mmap *mmap)
{
    struct fg_text name = fg_text_basename(fg_mmap_path(mmap));
    return !mmap->in_kernel && fg_text_starts(name, "jit-") && fg_text_ends(name, ".dump");
}

bool fg_mmap_is_jit(const struct fg_mmap *mmap)
{
    return !mmap->in_kernel && (fg_mmap_is_anonymous(mmap) || fg_mmap_is_jitdump(mmap));
}

static void resolve_user(struct fg_mapping *mapping, const struct fg_mmap *mmap,
                         struct fg_dsos *dsos)
{
    struct fg_text path = fg_mmap_path(mmap);
    if (fg_mmap_is_anonymous(mmap)) {
        mapping->bias = 0;
    } else if (fg_text_is(path, "[vdso]")) {
        /* A 32-bit process has another vDSO than fgraph's own. */
        mapping->dso = fg_dsos_get(dsos, FG_DSO_VDSO,
                                   mmap->start >> 32 ? path : FG_TEXT("[vdso32]"), &mmap->identity);
        mapping->bias = mapping->start;
    } else {
        bool is_file = fg_text_starts(path, "/") && !fg_text_starts(path, "//");
        mapping->dso =
            fg_dsos_get(dsos, is_file ? FG_DSO_FILE : FG_DSO_OTHER, path, &mmap->identity);
    }
}

bool fg_mmap_enter_archive(struct fg_mmap *mmap, struct fg_dsos *dsos, int descriptor)
{
    struct fg_buffer path = {0};
    fg_buffer_printf(&path, "%.*s" FG_ZIP_SEPARATOR, FG_PRINTED(fg_mmap_path(mmap)));
    uint64_t start;
    bool is_member = !fg_is_elf(descriptor) &&
                     fg_zip_find(descriptor, mmap->offset, &path, &start) && path.count < PATH_MAX;
    if (is_member) {
        mmap->offset -= start;
        mmap->path = fg_text_of(
            fg_dsos_get(dsos, FG_DSO_FILE, fg_buffer_text(&path), &mmap->identity)->path);
    }
    fg_buffer_free(&path);
    return is_member;
}

struct fg_mapping fg_mmap_resolve(const struct fg_mmap *mmap, struct fg_dsos *dsos)
{
    struct fg_mapping mapping = {.start = mmap->start,
                                 .end =
                                     mmap->start + FG_MIN(mmap->length, UINT64_MAX - mmap->start),
                                 .bias = mmap->start - mmap->offset};
    (mmap->in_kernel ? resolve_kernel : resolve_user)(&mapping, mmap, dsos);
    return mapping;
}
