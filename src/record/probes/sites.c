#include "record/probes/sites.h"

#include "base/number.h"
#include "record/probes/functions.h"
#include "record/probes/near_names.h"
#include "symbol/demangle.h"
#include "symbol/signature.h"
#include "symbol/usdt.h"

#include <fnmatch.h>

struct search {
    struct fg_probe_files *files;
    struct fg_ids indexes; /* of the files that were searched */
    bool has_file;         /* whether the user named them */
    struct fg_text wanted;
    char *glob; /* or NULL */
    struct fg_probe_sites exact, globbed;
    const char *ifunc_path; /* of a file in which the name is an ifunc, or NULL */
    struct fg_near_names near;
    struct fg_buffer demangled, scratch;
};

void fg_probe_sites_add(struct fg_probe_sites *sites, struct fg_probe_site site)
{
    for (size_t i = 0; i < sites->count; i++) {
        if (sites->items[i].binary == site.binary && sites->items[i].offset == site.offset)
            return;
    }
    fg_vector_push(sites, site);
}

static void begin(struct search *search, struct fg_text wanted)
{
    search->wanted = search->near.wanted = wanted;
    if (fg_text_first(wanted, '*') || fg_text_first(wanted, '?') || fg_text_first(wanted, '['))
        search->glob = fg_text_copy(wanted);
}

static void end(struct search *search)
{
    free(search->indexes.items);
    free(search->glob);
    free(search->exact.items);
    free(search->globbed.items);
    fg_near_names_free(&search->near);
    fg_buffer_free(&search->demangled);
    fg_buffer_free(&search->scratch);
}

static void choose_role(struct search *search, enum fg_file_role role)
{
    for (size_t i = 0; i < search->files->origins.count; i++) {
        if (search->files->origins.items[i].role == role)
            fg_vector_push(&search->indexes, (int32_t)i);
    }
}

static bool matches_glob(struct search *search, struct fg_text name)
{
    if (!search->glob)
        return false;
    search->scratch.count = 0;
    fg_buffer_add(&search->scratch, name);
    return fnmatch(search->glob, fg_buffer_string(&search->scratch), 0) == 0;
}

static void add_site(struct fg_probe_sites *sites, struct fg_binary *binary, uint64_t address,
                     uint64_t semaphore)
{
    struct fg_probe_site site = {.binary = binary};
    GElf_Phdr segment;
    if (sites->count <= FG_MAX_PROBE_SITES &&
        fg_elf_segment_at(fg_binary_file(binary), address, &segment) && segment.p_flags & PF_X &&
        fg_binary_offset(binary, address, &site.offset) &&
        (!semaphore || fg_binary_offset(binary, semaphore, &site.semaphore)))
        fg_probe_sites_add(sites, site);
}

static bool has_found(const struct search *search)
{
    return search->exact.count || search->globbed.count || search->ifunc_path;
}

/* Names such as "operator*" and "main.(*T).Run" are globs only if nothing has that very name. */
static bool take_sites(const struct search *search, struct fg_probe_sites *sites,
                       struct fg_error *error)
{
    const struct fg_probe_sites *found = search->exact.count ? &search->exact : &search->globbed;
    if (found->count > FG_MAX_PROBE_SITES)
        return fg_fail(error, "'%.*s' matches more than %s places; give a narrower name",
                       FG_PRINTED(search->wanted), fg_number_grouped(FG_MAX_PROBE_SITES).text);
    for (size_t i = 0; i < found->count; i++)
        fg_probe_sites_add(sites, found->items[i]);
    return true;
}

static bool is_wrapper(const char *command)
{
    static const char *const wrappers[] = {
        "sh",      "bash",   "dash",    "zsh",     "env",     "timeout", "time",    "nice",
        "nohup",   "sudo",   "su",      "runuser", "setpriv", "setsid",  "taskset", "chrt",
        "numactl", "stdbuf", "unshare", "xargs",   "make",    "cargo",   "go"};
    for (size_t i = 0; i < FG_COUNT(wrappers); i++) {
        if (fg_text_is(fg_text_basename(fg_text_of(command)), wrappers[i]))
            return true;
    }
    return false;
}

/* `form` is how to name the thing with its file. `reason` may be empty. */
static bool explain_missing(const struct search *search, const char *kind, const char *form,
                            const char *reason, struct fg_error *error)
{
    const struct fg_probe_files *files = search->files;
    if (!search->indexes.count)
        return fg_fail(error, "there is no program in which to look for '%.*s'; give %s",
                       FG_PRINTED(search->wanted), form);
    const char *path = files->paths.items[search->indexes.items[0]];
    struct fg_buffer message = {0};
    fg_buffer_printf(&message, "there is no %s '%.*s' in ", kind, FG_PRINTED(search->wanted));
    fg_buffer_add_printable(&message, fg_text_of(path));
    if (!search->has_file && search->indexes.count > 1)
        fg_buffer_printf(&message, " or its libraries");
    if (!search->has_file && files->command && is_wrapper(path)) {
        fg_buffer_printf(&message, "; for a program that it starts, give %s", form);
    } else {
        fg_buffer_printf(&message, "%s", reason);
        if (!search->has_file && !search->near.count && !*reason)
            fg_buffer_printf(&message, "; for a file that is loaded later, give %s", form);
        fg_near_names_suggest(&search->near, &message);
    }
    fg_error_set(error, "%s", fg_buffer_string(&message));
    fg_buffer_free(&message);
    return false;
}

static struct fg_text shown_name(struct search *search, const struct fg_entry_point *entry)
{
    if (entry->is_go)
        return entry->base;
    return fg_text_first(search->wanted, '(') && !fg_text_ends(search->wanted, "operator()") &&
                   (fg_text_ends(search->wanted, ")") || fg_text_ends(search->wanted, " const"))
               ? fg_demangle_signature(entry->base, &search->demangled)
               : fg_without_arguments(fg_demangle(entry->base, &search->demangled));
}

static void search_functions(struct search *search, int32_t index)
{
    struct fg_binary *binary = search->files->binaries.items[index];
    const char *path = search->files->paths.items[index];
    struct fg_entry_points entries;
    fg_entry_points_list(&entries, binary, path, search->files->origins.items[index].root);
    for (size_t i = 0; i < entries.count; i++) {
        const struct fg_entry_point *entry = &entries.items[i];
        struct fg_text shown = shown_name(search, entry);
        bool is_exact = fg_text_equal(shown, search->wanted) ||
                        fg_text_equal(entry->base, search->wanted) ||
                        fg_text_equal(entry->symbol, search->wanted);
        if (entry->is_ifunc)
            search->ifunc_path = is_exact ? path : search->ifunc_path;
        else if (is_exact)
            add_site(&search->exact, binary, entry->address, 0);
        else if (matches_glob(search, shown) ||
                 (fg_text_starts(search->wanted, "_") && matches_glob(search, entry->base)))
            add_site(&search->globbed, binary, entry->address, 0);
        else if (!has_found(search))
            fg_near_names_consider(&search->near, shown);
    }
    fg_entry_points_free(&entries);
}

static const char *reason_for_no_function(const struct search *search)
{
    const struct fg_probe_files *files = search->files;
    if (!search->indexes.count)
        return "";
    int32_t index = search->indexes.items[0];
    struct fg_binary *binary = files->binaries.items[index];
    if (fg_function_was_inlined(binary, files->paths.items[index], files->origins.items[index].root,
                                search->wanted))
        return "; it exists only inlined, so probe a caller or mark it noinline";
    bool is_stripped = !fg_elf_section(fg_binary_file(binary), ".symtab", &(GElf_Shdr){0}) &&
                       !fg_binary_go_table(binary);
    return is_stripped && !search->near.count
               ? "; the file is stripped, so a function that it does not export needs its debug "
                 "symbols"
               : "";
}

/* The first colon that is not part of a "::", or NULL. */
static const char *find_separator(struct fg_text name)
{
    for (size_t i = 0; i < name.length; i++) {
        if (name.data[i] != ':')
            continue;
        if (i + 1 < name.length && name.data[i + 1] == ':')
            i++;
        else if (!fg_text_ends(fg_text_before(name, name.data + i), "[abi"))
            return name.data + i;
    }
    return NULL;
}

static bool find_functions(struct search *search, struct fg_probe_sites *sites,
                           struct fg_error *error)
{
    if (!search->has_file)
        choose_role(search, FG_FILE_PROGRAM);
    size_t searched = 0;
    while (searched < search->indexes.count)
        search_functions(search, search->indexes.items[searched++]);
    if (!search->has_file && !has_found(search))
        choose_role(search, FG_FILE_LIBRARY);
    while (searched < search->indexes.count)
        search_functions(search, search->indexes.items[searched++]);
    if (search->ifunc_path)
        return fg_fail(error,
                       "%.*s is an ifunc in %s: its symbol only chooses an implementation for this "
                       "CPU, once; probe the implementations, such as '__%.*s_*', which may need "
                       "debug symbols",
                       FG_PRINTED(search->wanted), search->ifunc_path, FG_PRINTED(search->wanted));
    return has_found(search) ? take_sites(search, sites, error)
                             : explain_missing(search, "function", "FILE:FUNCTION",
                                               reason_for_no_function(search), error);
}

bool fg_find_functions(struct fg_probe_files *files, struct fg_text name,
                       struct fg_probe_sites *sites, struct fg_error *error)
{
    const char *colon = find_separator(name);
    struct search search = {.files = files, .has_file = colon};
    begin(&search, colon ? fg_text_from(name, colon + 1) : name);
    bool ok = (search.wanted.length || fg_fail(error, "the function's name is missing")) &&
              (!colon ||
               fg_probe_files_find(files, fg_text_before(name, colon), &search.indexes, error)) &&
              find_functions(&search, sites, error);
    end(&search);
    return ok;
}

/* DTrace writes a dash where the note has two underscores. */
static void add_usdt_name(struct fg_buffer *buffer, struct fg_text name)
{
    for (size_t i = 0; i < name.length; i++)
        fg_buffer_add(buffer,
                      name.data[i] == '-' ? FG_TEXT("__") : (struct fg_text){name.data + i, 1});
}

/* Returns whether the file has any probes. */
static bool search_usdt_probes(struct search *search, int32_t index)
{
    struct fg_binary *binary = search->files->binaries.items[index];
    struct fg_usdt_probes probes = {0};
    fg_usdt_list(&probes, fg_binary_file(binary));
    for (size_t i = 0; i < probes.count; i++) {
        const struct fg_usdt_probe *probe = &probes.items[i];
        search->demangled.count = 0;
        if (fg_text_first(search->wanted, ':')) {
            add_usdt_name(&search->demangled, probe->provider);
            fg_vector_push(&search->demangled, ':');
        }
        add_usdt_name(&search->demangled, probe->name);
        struct fg_text name = fg_buffer_text(&search->demangled);
        if (fg_text_equal(name, search->wanted) || matches_glob(search, name))
            add_site(&search->exact, binary, probe->address, probe->semaphore);
        else
            fg_near_names_consider(&search->near, name);
    }
    free(probes.items);
    return probes.count;
}

static bool find_usdt_probes(struct search *search, struct fg_probe_sites *sites,
                             struct fg_error *error)
{
    if (!search->has_file) {
        choose_role(search, FG_FILE_PROGRAM);
        choose_role(search, FG_FILE_LIBRARY);
    }
    bool has_any = false;
    for (size_t i = 0; i < search->indexes.count; i++)
        has_any |= search_usdt_probes(search, search->indexes.items[i]);
    const char *reason = search->near.count ? ""
                         : has_any          ? "; list the probes with readelf -n"
                                            : "; it was built without any";
    return has_found(search)
               ? take_sites(search, sites, error)
               : explain_missing(search, "USDT probe", "FILE:PROVIDER:NAME", reason, error);
}

bool fg_find_usdt_probes(struct fg_probe_files *files, struct fg_text name,
                         struct fg_probe_sites *sites, struct fg_error *error)
{
    struct fg_text rest = name, file = fg_text_take_until(&rest, ':');
    struct search search = {.files = files,
                            .has_file = fg_text_first(rest, ':') || fg_text_first(file, '/')};
    struct fg_buffer wanted = {0};
    add_usdt_name(&wanted, search.has_file ? rest : name);
    begin(&search, fg_buffer_text(&wanted));
    bool ok = (wanted.count || fg_fail(error, "the probe's name is missing")) &&
              (!search.has_file || fg_probe_files_find(files, file, &search.indexes, error)) &&
              find_usdt_probes(&search, sites, error);
    end(&search);
    fg_buffer_free(&wanted);
    return ok;
}
