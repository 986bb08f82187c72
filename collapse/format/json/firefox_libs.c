/* firefox_libs.c: from the libs of a Firefox profile to the DSOs that name their addresses. */
#include "collapse/format/json/firefox_frame.h"

#define NAME_IT_THERE                                                                              \
    "open the profile in the Firefox Profiler on the machine that made it, and download it from "  \
    "there"

enum { GUID_SIZE = 16 };

static struct fg_build_id parse_id(struct fg_text hex)
{
    struct fg_build_id id = {0};
    for (uint64_t byte; id.length < FG_MIN(hex.length / 2, sizeof id.bytes); id.length++) {
        if (!fg_text_to_hex((struct fg_text){hex.data + 2 * (size_t)id.length, 2}, &byte))
            return (struct fg_build_id){0};
        id.bytes[id.length] = (uint8_t)byte;
    }
    return id;
}

/* A Breakpad id has the first 16 bytes of the build id, in the order of a GUID. So the file that is
 * here supplies the rest, if it agrees. Of a file without a build id it is a hash. */
static struct fg_build_id id_from_breakpad(struct fg_text hex, int root, const char *path)
{
    static const uint8_t order[GUID_SIZE] = {3, 2, 1, 0, 5, 4, 7, 6, 8, 9, 10, 11, 12, 13, 14, 15};
    struct fg_build_id guid = parse_id(hex), id = {.length = GUID_SIZE};
    if (guid.length != GUID_SIZE)
        return (struct fg_build_id){0};
    for (size_t i = 0; i < GUID_SIZE; i++)
        id.bytes[i] = guid.bytes[order[i]];
    struct fg_elf_file file = {0};
    if (fg_elf_open(&file, fg_dso_open_path(root, path)) &&
        (!file.id.length || !memcmp(file.id.bytes, id.bytes, GUID_SIZE)))
        id = file.id;
    fg_elf_close(&file);
    return id;
}

static bool has_elf_files(const struct fg_firefox_file *file)
{
    struct fg_text system = fg_names_text(&file->texts, file->system);
    return !fg_text_starts_any(system, "Windows macOS") && !fg_text_find(system, "Mac OS");
}

/* `path` is one of the file's texts. */
static struct fg_dso *find_dso(const struct fg_firefox_file *file, struct fg_dsos *dsos,
                               const struct fg_firefox_lib *lib, struct fg_text path)
{
    bool is_vdso = fg_text_is(path, "[vdso]");
    if (!has_elf_files(file) || !(is_vdso || fg_text_starts(path, "/")) ||
        fg_module_kind(path) != FG_KIND_NATIVE) {
        struct fg_dso *dso = fg_dsos_get(dsos, FG_DSO_OTHER, path, NULL);
        dso->advice = NAME_IT_THERE;
        return dso;
    }
    struct fg_file_identity identity = {.id = parse_id(fg_names_text(&file->texts, lib->code_id))};
    if (!identity.id.length)
        identity.id =
            id_from_breakpad(fg_names_text(&file->texts, lib->breakpad_id), dsos->symfs, path.data);
    return fg_dsos_get(dsos, is_vdso ? FG_DSO_VDSO : FG_DSO_FILE, path, &identity);
}

/* An address counts from that of the first segment. */
struct fg_raw_frame fg_firefox_raw_frame(const struct fg_firefox_file *file, struct fg_dsos *dsos,
                                         const struct fg_firefox_frame *frame)
{
    struct fg_raw_frame raw = {.offset = frame->address, .address = frame->address};
    if (!frame->lib)
        return raw;
    if (!frame->lib->dso)
        frame->lib->dso = find_dso(file, dsos, frame->lib, frame->module);
    raw.dso = frame->lib->dso;
    struct fg_binary *binary = fg_dso_binary(dsos, raw.dso);
    GElf_Phdr first;
    if (binary && !(fg_elf_segment(fg_binary_file(binary), PT_LOAD, &first) &&
                    fg_binary_offset(binary, first.p_vaddr + frame->address, &raw.offset)))
        raw.dso = fg_dsos_get(dsos, FG_DSO_OTHER, frame->module, NULL);
    return raw;
}
