#include "collapse/perf/mappings.h"

#include "base/files.h"
#include "collapse/symbol/live.h"

#include <sys/mman.h>

enum { HAS_BUILD_ID = 1 << 14 };

/* Returns whether the mapping is executable. */
static bool take_identity(struct fg_cursor *body, uint16_t misc, struct fg_identity *identity)
{
    struct fg_cursor fields = fg_cursor_array(body, 24, 1);
    if (misc & HAS_BUILD_ID) {
        uint8_t length = fg_cursor_u8(&fields);
        fg_cursor_bytes(&fields, 3);
        identity->id = fg_build_id_of(fg_cursor_bytes(&fields, length));
    } else {
        identity->device = (uint64_t)fg_cursor_u32(&fields) << 32;
        identity->device |= fg_cursor_u32(&fields);
        identity->inode = fg_cursor_u64(&fields);
        identity->generation = fg_cursor_u64(&fields);
    }
    uint32_t protection = fg_cursor_u32(body);
    fg_cursor_u32(body);
    return !protection || protection & PROT_EXEC; /* old kernels leave it 0 */
}

/* "/lib/modules/6.1/kernel/snd-hda.ko.xz" is "[snd_hda]" in kallsyms. */
static struct fg_dso *module_object(struct fg_dsos *dsos, struct fg_text path, uint64_t start)
{
    struct fg_text name = fg_text_basename(path);
    const char *extension = fg_text_find(name, ".ko");
    fg_text_drop_prefix(&name, "[");
    name = extension ? fg_text_before(name, extension) : fg_text_take_until(&name, ']');
    char *bracketed = fg_format("[%.*s]", FG_PRINTED(name));
    for (char *dash = bracketed; (dash = strchr(dash, '-'));)
        *dash = '_';
    struct fg_dso *module = fg_dsos_get(dsos, FG_DSO_MODULE, fg_text_of(bracketed), NULL);
    module->start = start;
    free(bracketed);
    return module;
}

static void map_kernel(struct fg_mapping *mapping, struct fg_dsos *dsos, struct fg_text path,
                       uint64_t offset, const struct fg_identity *identity)
{
    if (!fg_text_drop_prefix(&path, "[kernel.kallsyms]")) {
        mapping->dso = module_object(dsos, path, mapping->bias = mapping->start);
        return;
    }
    struct fg_kernel *kernel = &dsos->kernel;
    kernel->reference = offset;
    kernel->length = mapping->end - mapping->start;
    kernel->refers_to_stext = fg_text_is(path, "_stext");
    if (identity->id.length)
        kernel->id = identity->id;
    /* Code is also outside the text, as is what runs at boot, and what modules come later. */
    mapping->dso = fg_dsos_get(dsos, FG_DSO_KERNEL, FG_TEXT("[kernel.kallsyms]"), NULL);
    mapping->bias = 0;
    if (dsos->is_own || mapping->end <= mapping->start)
        *mapping = (struct fg_mapping){0, UINT64_MAX, 0, mapping->dso};
}

static bool is_anonymous(struct fg_text path)
{
    static const char *const prefixes[] = {"//anon", "/anon_hugepage", "/dev/zero", "/SYSV",
                                           "[heap]", "[stack",         "[anon"};
    for (size_t i = 0; i < FG_COUNT(prefixes); i++) {
        if (fg_text_starts(path, prefixes[i]))
            return true;
    }
    return !path.length;
}

/* A runtime announces its dump by mapping it. */
static void open_dump(struct fg_dsos *dsos, int32_t pid, struct fg_text path)
{
    struct fg_dso *dso = fg_dsos_jit_of(dsos, pid);
    if (dso->has_dump)
        return;
    char *name = fg_text_copy(path);
    dso->dump = dsos->is_live ? fg_live_open(dsos, pid, name) : -1;
    if (dso->dump < 0 && !dsos->is_live)
        dso->dump = fg_open_regular(dsos->symfs, name);
    dso->has_dump = dso->dump >= 0;
    free(name);
}

static void map_user(struct fg_mapping *mapping, struct fg_dsos *dsos, int32_t pid,
                     struct fg_text path, const struct fg_identity *identity)
{
    fg_text_drop_suffix(&path, " (deleted)");
    struct fg_text name = fg_text_basename(path);
    if (fg_text_starts(name, "jit-") && fg_text_ends(name, ".dump"))
        open_dump(dsos, pid, path);
    /* Runtimes that never write and run through one mapping keep their code in a memfd. */
    if (is_anonymous(path) || (fg_text_starts(path, "/memfd:") && !identity->id.length)) {
        mapping->dso = fg_dsos_jit_of(dsos, pid);
        mapping->bias = 0;
    } else if (fg_text_is(path, "[vdso]")) {
        /* That of a 32-bit process is another one than fgraph's own. */
        mapping->dso = fg_dsos_get(dsos, FG_DSO_VDSO,
                                   mapping->start >> 32 ? path : FG_TEXT("[vdso32]"), identity);
        mapping->bias = mapping->start;
    } else {
        bool is_file = fg_text_starts(path, "/") && !fg_text_starts(path, "//");
        mapping->dso = fg_dsos_get(dsos, is_file ? FG_DSO_FILE : FG_DSO_OTHER, path, identity);
    }
}

bool fg_perf_mapping_parse(struct fg_perf_mapping *mapped, struct fg_dsos *dsos,
                           const struct fg_perf_record *record)
{
    if (record->type != PERF_RECORD_MMAP && record->type != PERF_RECORD_MMAP2)
        return false;
    struct fg_cursor body = record->body;
    mapped->pid = (int32_t)fg_cursor_u32(&body);
    fg_cursor_u32(&body);
    uint64_t start = fg_cursor_u64(&body), length = fg_cursor_u64(&body),
             offset = fg_cursor_u64(&body);
    struct fg_identity identity = {0};
    bool is_code =
        record->type == PERF_RECORD_MMAP || take_identity(&body, record->misc, &identity);
    struct fg_text path = fg_cursor_string(&body);
    unsigned mode = record->misc & PERF_RECORD_MISC_CPUMODE_MASK;
    mapped->in_kernel = mode == PERF_RECORD_MISC_KERNEL;
    if (body.overrun || (!is_code && !mapped->in_kernel) ||
        record->misc & PERF_RECORD_MISC_MMAP_DATA || mode >= PERF_RECORD_MISC_GUEST_KERNEL)
        return false;
    mapped->mapping =
        (struct fg_mapping){start, start + FG_MIN(length, UINT64_MAX - start), start - offset};
    if (mapped->in_kernel)
        map_kernel(&mapped->mapping, dsos, path, offset, &identity);
    else
        map_user(&mapped->mapping, dsos, mapped->pid, path, &identity);
    return true;
}
