#include "runtime/instance.h"

#include "process/mmap.h"
#include "symbol/elf_symbols.h"

bool fg_runtime_is_in(const struct fg_dso *dso, const char *libraries, const char *symbol)
{
    if (!dso || !dso->binary)
        return false;
    const struct fg_elf_file *file = fg_binary_file(dso->binary);
    bool is_candidate = fg_text_starts_any(fg_text_basename(fg_text_of(dso->path)), libraries) ||
                        file->header.e_type == ET_EXEC ||
                        fg_elf_segment(file, PT_INTERP, &(GElf_Phdr){0});
    return is_candidate && file->header.e_machine == EM_X86_64 &&
           file->header.e_ident[EI_CLASS] == ELFCLASS64 && fg_elf_find_export(file, symbol).start;
}

struct fg_dso *fg_runtime_dso(struct fg_runtime_instance *instance, const struct fg_mmap *mmap)
{
    struct fg_dso *dso = fg_mmap_resolve(mmap, &instance->pipeline->dsos).dso;
    fg_dso_binary(&instance->pipeline->dsos, dso);
    dso->is_runtime = true;
    return dso;
}

/* A mapping may start and end in the padding around its segment. */
uint64_t fg_runtime_bias(const struct fg_dso *dso, const struct fg_mmap *mmap)
{
    uint64_t middle = mmap->length / 2, address = 0;
    fg_binary_address(dso->binary, mmap->offset + middle, &address);
    return mmap->start + middle - address;
}

bool fg_runtime_has_perf_map(const struct fg_runtime_instance *instance)
{
    return instance->process->jit && fg_jit_has_files(instance->process->jit->jit);
}

void fg_runtime_warn(struct fg_runtime_instance *instance, const char *format, ...)
{
    struct fg_profile *description = &instance->pipeline->recording.description;
    va_list arguments;
    va_start(arguments, format);
    char *reason = fg_format_list(format, arguments);
    va_end(arguments);
    char *text = fg_format("%s functions are not named: %s", instance->runtime->name, reason);
    const struct fg_note *note = NULL;
    bool is_new = true;
    while (is_new && fg_profile_next_warning(description, &note))
        is_new = strcmp(note->text, text) != 0;
    if (is_new)
        fg_profile_note(description, FG_WARNING, "%s", text);
    free(text);
    free(reason);
}

void fg_runtime_count(struct fg_runtime_instance *instance, const struct fg_walk *walk,
                      uint64_t patience)
{
    struct fg_runtime_context *context = instance->context;
    /* A deep stack is walked more than once. */
    if (context->last_read == walk->thread->time)
        return;
    context->last_read = walk->thread->time;
    context->patience = patience;
    context->samples++;
    context->approximate += (walk->defects & FG_DEFECT_APPROXIMATE) != 0;
    context->unread += walk->defects & FG_DEFECT_UNREAD && !instance->is_too_deep;
    context->too_deep += instance->is_too_deep;
}

static struct fg_text keep(struct fg_runtime_context *context, struct fg_text text)
{
    return fg_names_text(&context->texts, fg_names_intern(&context->texts, text));
}

void fg_runtime_add_call(struct fg_runtime_instance *instance, struct fg_text name,
                         struct fg_text file, unsigned line)
{
    struct fg_runtime_context *context = instance->context;
    fg_vector_push(&context->symbols.calls,
                   (struct fg_symbol){.name = keep(context, name),
                                      .file = file.length ? keep(context, file).data : NULL,
                                      .line = file.length ? line : 0});
}

void fg_runtime_add_script_call(struct fg_runtime_instance *instance, struct fg_text function,
                                struct fg_text file, unsigned line)
{
    struct fg_text base = fg_text_basename(file);
    char *name = fg_format("%.*s (%.*s)", FG_PRINTED(function), FG_PRINTED(base));
    fg_runtime_add_call(instance, fg_text_of(name), file, line);
    free(name);
}

uint32_t fg_runtime_abandon(struct fg_runtime_instance *instance)
{
    instance->context->symbols.calls.count = 0;
    return 0;
}

uint32_t fg_runtime_intern(struct fg_runtime_instance *instance)
{
    struct fg_symbols *symbols = &instance->context->symbols;
    uint32_t number =
        symbols->calls.count ? fg_symbolizer_intern(&instance->pipeline->symbolizer, symbols) : 0;
    symbols->calls.count = 0;
    return number;
}

uint32_t fg_runtime_label(struct fg_runtime_instance *instance, const char *name)
{
    fg_runtime_add_call(instance, fg_text_of(name), FG_TEXT(""), 0);
    return fg_runtime_intern(instance);
}

struct fg_raw_frame fg_runtime_frame(struct fg_runtime_instance *instance, struct fg_walk *walk,
                                     uint32_t number)
{
    if (!number) {
        char *name = fg_format("[unknown %s]", instance->runtime->name);
        number = fg_runtime_label(instance, name);
        walk->defects |= FG_DEFECT_UNREAD;
        free(name);
    }
    return fg_runtime_raw_frame(&instance->pipeline->dsos, number);
}

uint64_t *fg_cache_at(struct fg_map *cache, uint64_t key)
{
    enum { MAX_ENTRIES = 1 << 18 };
    if (cache->entries.count == MAX_ENTRIES)
        fg_map_free(cache);
    return &fg_map_at(cache, key)->number;
}
