#include "symbol/kernel.h"

#include "base/files.h"
#include "base/proc.h"
#include "symbol/debug_file.h"

#include <sys/utsname.h>
#include <unistd.h>

#define GIVE_KALLSYMS "give its /proc/kallsyms with --kallsyms"

static uint64_t reference_now(const struct fg_kernel *kernel)
{
    return kernel->refers_to_stext ? kernel->kallsyms.stext : kernel->kallsyms.text_start;
}

static bool may_be_running(const struct fg_kernel *kernel)
{
    struct fg_build_id running = fg_running_kernel_id();
    if (kernel->id.length && running.length)
        return fg_build_id_equal(&kernel->id, &running);
    struct utsname system;
    return !kernel->release || (uname(&system) == 0 && !strcmp(system.release, kernel->release));
}

/* Without a build id, the text size distinguishes two builds of one release. */
static bool is_same_build(const struct fg_kernel *kernel)
{
    uint64_t now = reference_now(kernel);
    return kernel->id.length || kernel->kallsyms.text_end - now == kernel->length ||
           (kernel->release && now == kernel->reference && kernel->length > UINT32_MAX);
}

static const char *load_running(struct fg_kernel *kernel)
{
    static const char other[] =
        "another kernel was recorded than the one running here, so " GIVE_KALLSYMS;
    if (!kernel->is_running && !may_be_running(kernel))
        return other;
    if (!fg_proc_is_mounted())
        return "there is no /proc/kallsyms, so mount /proc";
    if (!fg_kallsyms_load(&kernel->kallsyms, fg_open_regular(AT_FDCWD, "/proc/kallsyms")))
        return geteuid() ? "/proc/kallsyms hides its addresses from this user, so run fgraph as "
                           "root, or with "
                           "CAP_SYSLOG"
                         : "/proc/kallsyms hides its addresses, so run fgraph with CAP_SYSLOG, and "
                           "with kernel.kptr_restrict below 2";
    fg_read_and_close(fg_open_regular(AT_FDCWD, "/proc/modules"), &kernel->modules);
    kernel->is_of_this_boot = true;
    return kernel->is_running || is_same_build(kernel) ? NULL : other;
}

static const char *load(struct fg_kernel *kernel)
{
    if (kernel->given)
        return fg_kallsyms_load(&kernel->kallsyms, fg_open_regular(AT_FDCWD, kernel->given))
                   ? NULL
                   : "the file of --kallsyms cannot be read or has no addresses, so copy "
                     "/proc/kallsyms with CAP_SYSLOG";
    if (!kernel->is_running && !kernel->reference)
        return "the kernel's address was hidden from the recorder, so record with CAP_SYSLOG, "
               "or " GIVE_KALLSYMS;
    if (!kernel->is_running &&
        fg_kallsyms_load(&kernel->kallsyms, fg_open_cached(&kernel->id, "kallsyms")))
        return NULL;
    return load_running(kernel);
}

void fg_kernel_load(struct fg_kernel *kernel)
{
    if (kernel->is_loaded)
        return;
    kernel->is_loaded = true;
    kernel->diagnostic = load(kernel);
    if (kernel->reference && reference_now(kernel))
        kernel->slide = reference_now(kernel) - kernel->reference;
}

void fg_kernel_borrow(struct fg_kernel *kernel, struct fg_kernel *owner)
{
    owner->given = kernel->given;
    owner->is_running = true;
    fg_kernel_load(owner);
    *kernel = *owner;
    kernel->is_borrowed = true;
}

void fg_kernel_free(struct fg_kernel *kernel)
{
    fg_map_free(&kernel->addresses);
    if (kernel->is_borrowed)
        return;
    fg_kallsyms_free(&kernel->kallsyms);
    fg_buffer_free(&kernel->modules);
}

/* A NULL `module` matches any module. */
static const char *find_name(const struct fg_kernel *kernel, uint64_t address, const char *module)
{
    const struct fg_range *symbol =
        kernel->diagnostic ? NULL : fg_ranges_find(&kernel->kallsyms.symbols, address, NULL);
    return symbol && (!module || !strcmp(fg_kallsyms_module(symbol), module)) ? symbol->name : NULL;
}

const char *fg_kernel_name(struct fg_kernel *kernel, uint64_t address)
{
    fg_kernel_load(kernel);
    return find_name(kernel, address + kernel->slide,
                     kernel->is_running || (kernel->given && !kernel->slide) ? NULL : "");
}

/* Modules are relocated independently of the kernel, so a copy of kallsyms is usable only if it
 * comes from the recorded boot. */
const char *fg_kernel_module_name(struct fg_kernel *kernel, const char *module, uint64_t start,
                                  uint64_t offset)
{
    fg_kernel_load(kernel);
    struct fg_text rest = fg_buffer_text(&kernel->modules), name = {module + 1, strlen(module) - 2};
    for (struct fg_loaded_module loaded; fg_take_loaded_module(&rest, &loaded);) {
        if (fg_text_equal(loaded.name, name))
            return find_name(kernel, loaded.start + offset, module);
    }
    return kernel->slide || kernel->is_of_this_boot ? NULL
                                                    : find_name(kernel, start + offset, module);
}

uint64_t fg_kernel_address(struct fg_kernel *kernel, struct fg_text name)
{
    const struct fg_ranges *symbols = &kernel->kallsyms.symbols;
    if (!kernel->addresses.entries.count) {
        for (size_t i = 0; i < symbols->count; i++)
            fg_map_at(&kernel->addresses, fg_hash_text(fg_text_of(symbols->items[i].name)))
                ->number = symbols->items[i].start;
    }
    const union fg_value *address = fg_map_find(&kernel->addresses, fg_hash_text(name));
    return address ? address->number : 0;
}
