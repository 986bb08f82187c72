#include "record/bpf/timed.h"

#include "record/probes/instructions.h"
#include "record/probes/near_names.h"
#include "symbol/demangle.h"
#include "symbol/signature.h"

#include <fnmatch.h>

static const char *const syscalls[] = {
#include "syscalls.inc"
};

const char *fg_syscall_name(uint64_t number)
{
    return number < FG_COUNT(syscalls) ? syscalls[number] : NULL;
}

static bool choose_syscalls(struct fg_tracer_settings *settings, const char *pattern,
                            struct fg_error *error)
{
    struct fg_near_names near = {.wanted = fg_text_of(pattern)};
    bool is_found = false;
    for (size_t number = 0; number < FG_MIN(FG_COUNT(syscalls), FG_MAX_SYSCALLS); number++) {
        if (!syscalls[number])
            continue;
        bool matches = fnmatch(pattern, syscalls[number], 0) == 0;
        settings->syscalls[number / 64] |= (uint64_t)matches << number % 64;
        is_found |= matches;
        fg_near_names_consider(&near, fg_text_of(syscalls[number]));
    }
    struct fg_buffer suggestion = {0};
    fg_near_names_suggest(&near, &suggestion);
    if (!is_found)
        fg_error_set(error, "there is no system call '%s'%s", pattern,
                     fg_buffer_string(&suggestion));
    fg_buffer_free(&suggestion);
    fg_near_names_free(&near);
    return is_found;
}

static bool needs_probes(struct fg_text what)
{
    return !fg_text_is(what, "disk") && !fg_text_starts(what, "syscall:");
}

bool fg_timed_configure(struct fg_tracer *tracer, const struct fg_record_options *options,
                        struct fg_error *error)
{
    for (size_t i = 0; i < options->timed_count; i++) {
        struct fg_text what = fg_text_of(options->timed[i]);
        if (fg_text_starts(what, "kprobe:"))
            return fg_fail(error,
                           "--latency does not time the kernel's functions; time a system call, as "
                           "with --latency syscall:read, or count the calls with -e %s",
                           what.data);
        if (needs_probes(what))
            tracer->times_probes = true;
        else if (!fg_text_drop_prefix(&what, "syscall:"))
            tracer->times_disk = true;
        else if (!(tracer->times_syscalls = choose_syscalls(&tracer->settings, what.data, error)))
            return false;
    }
    tracer->settings.times_calls = options->timed_count > 0;
    return !tracer->times_disk || !tracer->settings.times_waits ||
           fg_fail(error, "no thread runs within a request to the disk, so leave out --wall; or "
                          "time the system call, as with --latency syscall:fsync");
}

static bool add_sites(struct fg_uprobes *uprobes, enum fg_probe_role role,
                      const struct fg_probe_sites *sites, struct fg_error *error)
{
    for (size_t i = 0; i < sites->count; i++) {
        if (!fg_uprobes_add(uprobes, role, sites->items[i], error))
            return false;
    }
    return true;
}

/* The sites of all the functions, by role. Several may share a return instruction. */
struct function_sites {
    struct fg_probe_sites by_role[FG_ROLE_DIVERTED_RETURN + 1];
    bool is_wall;
    struct fg_probe_sites untimed; /* the matches of a glob that have no end to probe */
};

/* Probes on the return instructions change nothing that the program can see. */
static bool plan_function(struct function_sites *planned, struct fg_probe_site entry,
                          const struct fg_probe_files *files, struct fg_text name,
                          struct fg_error *error)
{
    struct fg_probe_sites returns = {0}, *by_role = planned->by_role;
    bool is_go = fg_is_go_function(entry), has_all = fg_list_returns(entry, &returns), ok = true;
    if (is_go && planned->is_wall) {
        ok = fg_fail(error, "a goroutine leaves its thread when it waits, so --wall cannot look "
                            "within a Go function; leave it out");
    } else if (!has_all && !is_go && !fg_return_probes_are_unsafe(files)) {
        fg_probe_sites_add(&by_role[FG_ROLE_DIVERTED_ENTRY], entry);
        fg_probe_sites_add(&by_role[FG_ROLE_DIVERTED_RETURN], entry);
    } else if (returns.count) {
        fg_probe_sites_add(&by_role[is_go ? FG_ROLE_GO_ENTRY : FG_ROLE_ENTRY],
                           fg_cheapest_entry(entry));
        for (size_t i = 0; i < returns.count; i++)
            fg_probe_sites_add(&by_role[is_go ? FG_ROLE_GO_RETURN : FG_ROLE_RETURN],
                               returns.items[i]);
    } else if (strpbrk(name.data, "*?")) {
        fg_probe_sites_add(&planned->untimed, entry);
    } else {
        ok = fg_fail(error,
                     has_all ? "%s never returns, so it cannot be timed"
                             : "%s ends with a jump into other code, and a return probe could "
                               "crash this program; time its caller, or what it jumps to",
                     name.data);
    }
    free(returns.items);
    return ok;
}

static bool add_functions(struct function_sites *planned, struct fg_probe_files *files,
                          struct fg_text name, struct fg_error *error)
{
    struct fg_probe_sites entries = {0};
    bool ok = fg_find_functions(files, name, &entries, error);
    for (size_t i = 0; ok && i < entries.count; i++)
        ok = plan_function(planned, entries.items[i], files, name, error);
    free(entries.items);
    return ok;
}

/* In "PROVIDER:START,END" the second name takes the first one's file and provider. */
static bool add_usdt_pair(struct fg_uprobes *uprobes, struct fg_text end, struct fg_error *error)
{
    struct fg_text start = fg_text_take_until(&end, ',');
    if (!end.length)
        return fg_fail(error, "a call has a start and an end, so name two probes, as in "
                              "usdt:postgresql:query__start,query__done");
    const char *colon = fg_text_last(start, ':');
    fg_text_drop_prefix(&end, "usdt:");
    struct fg_text prefix =
        fg_text_before(start, colon && !fg_text_first(end, ':') ? colon + 1 : start.data);
    char *whole_end = fg_format("%.*s%.*s", FG_PRINTED(prefix), FG_PRINTED(end));
    struct fg_probe_files *files = &uprobes->plan->files;
    struct fg_probe_sites starts = {0}, ends = {0};
    bool ok = fg_find_usdt_probes(files, start, &starts, error) &&
              fg_find_usdt_probes(files, fg_text_of(whole_end), &ends, error) &&
              add_sites(uprobes, FG_ROLE_USDT_START, &starts, error) &&
              add_sites(uprobes, FG_ROLE_USDT_END, &ends, error);
    free(starts.items);
    free(ends.items);
    free(whole_end);
    return ok;
}

static void note_untimed(const struct fg_probe_sites *untimed, struct fg_profile *description)
{
    enum { MAX_NAMED = 3 };
    struct fg_buffer list = {0}, demangled = {0};
    struct fg_symbols symbols = {0};
    for (size_t i = 0; i < FG_MIN(untimed->count, MAX_NAMED); i++) {
        struct fg_probe_site site = untimed->items[i];
        uint64_t address = 0;
        fg_symbols_reset(&symbols, FG_TEXT(""));
        fg_binary_address(site.binary, site.offset, &address);
        fg_binary_symbolize(site.binary, address, FG_DETAIL_FUNCTION, &symbols);
        struct fg_text name =
            fg_without_arguments(fg_demangle(symbols.calls.items[0].name, &demangled));
        fg_buffer_printf(&list, "%s%.*s", i ? ", " : "", FG_PRINTED(name));
    }
    if (untimed->count > MAX_NAMED)
        fg_buffer_printf(&list, " and %zu more", untimed->count - MAX_NAMED);
    if (untimed->count)
        fg_profile_note(description, FG_WARNING,
                        "the calls of %s are not timed, for lack of a return instruction to probe; "
                        "time their callers, or what they jump to",
                        fg_buffer_string(&list));
    free(symbols.calls.items);
    fg_buffer_free(&demangled);
    fg_buffer_free(&list);
}

/* A call's duration includes its entry's probe, and those of the functions that it calls. */
static bool steps_within_calls(const struct function_sites *planned)
{
    static const enum fg_probe_role roles[] = {FG_ROLE_ENTRY, FG_ROLE_GO_ENTRY,
                                               FG_ROLE_DIVERTED_ENTRY};
    size_t count = 0;
    bool steps = false;
    for (size_t i = 0; i < FG_COUNT(roles); i++) {
        const struct fg_probe_sites *entries = &planned->by_role[roles[i]];
        count += entries->count;
        steps |= entries->count && !fg_is_emulated(entries->items[0]);
    }
    return steps || count > 1;
}

bool fg_timed_add_probes(struct fg_uprobes *uprobes, bool is_wall, struct fg_profile *description,
                         struct fg_error *error)
{
    struct fg_plan *plan = uprobes->plan;
    struct function_sites planned = {.is_wall = is_wall};
    bool ok = true;
    for (size_t i = 0; ok && i < plan->options->timed_count; i++) {
        struct fg_text what = fg_text_of(plan->options->timed[i]);
        if (!needs_probes(what))
            continue;
        fg_probe_files_list(&plan->files, plan->options);
        fg_text_drop_prefix(&what, "uprobe:");
        ok = fg_text_drop_prefix(&what, "usdt:")
                 ? add_usdt_pair(uprobes, what, error)
                 : add_functions(&planned, &plan->files, what, error);
    }
    note_untimed(&planned.untimed, description);
    free(planned.untimed.items);
    uprobes->steps_within_calls = steps_within_calls(&planned);
    for (enum fg_probe_role role = 0; role < FG_COUNT(planned.by_role); role++) {
        ok = ok && add_sites(uprobes, role, &planned.by_role[role], error);
        free(planned.by_role[role].items);
    }
    return ok;
}
