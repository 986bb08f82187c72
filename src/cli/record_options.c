/* record_options.c: the options of the commands that record. */
#include "cli/option.h"

#include <unistd.h>

static bool parse_ids(const struct fg_option *option, const char *value, void *field,
                      struct fg_error *error)
{
    struct fg_ids *ids = field;
    return (fg_ids_parse(fg_text_of(value), ids) &&
            (option->letter == 'C' || !fg_ids_contain(ids, 0))) ||
           fg_fail(error, "'%s' is not a list such as %s", value,
                   option->letter == 'C' ? "0,2-3" : "1234,5678");
}

/* An item is a name unless it has only the characters of a pid or a range. */
static bool parse_processes(const struct fg_option *option, const char *value, void *field,
                            struct fg_error *error)
{
    (void)option;
    struct fg_record_options *options = field;
    struct fg_text list = fg_text_of(value);
    do {
        struct fg_text item = fg_text_trim(fg_text_take_until(&list, ','));
        if (strspn(item.data, "0123456789- ") < item.length)
            fg_vector_push(&options->process_names, fg_text_copy(item));
        else if (!fg_ids_parse(item, &options->processes) || fg_ids_contain(&options->processes, 0))
            return fg_fail(error, "'%s' is not a list such as 1234,5678 or nginx", value);
    } while (list.length);
    return true;
}

/* A suffix of K, M or G multiplies by so many times `step`. */
static bool read_scaled(const char *value, double step, uint64_t *result, const char **rest)
{
    double number;
    if (!fg_read_number(value, &number, rest))
        return false;
    const char *suffixes = "KkMmGg", *suffix = **rest ? strchr(suffixes, **rest) : NULL;
    for (ptrdiff_t power = suffix ? (suffix - suffixes) / 2 + 1 : 0; power; power--)
        number *= step;
    *rest += suffix != NULL;
    *result = number < 1e18 ? (uint64_t)number : 0;
    return *result > 0;
}

static bool parse_rate(const struct fg_option *option, const char *value, void *field,
                       struct fg_error *error)
{
    const char *rest;
    if (option->letter == 'F' && !strcmp(value, "max")) {
        *(uint64_t *)field = UINT64_MAX;
        return true;
    }
    return (read_scaled(value, 1000, field, &rest) && !*rest) ||
           fg_fail(error, "'%s' is not a number from 1 up, such as 999", value);
}

static bool parse_ring_size(const struct fg_option *option, const char *value, void *field,
                            struct fg_error *error)
{
    (void)option;
    const char *rest;
    uint64_t *size = field, page = (uint64_t)sysconf(_SC_PAGESIZE), max_size = 1ULL << 32;
    bool is_valid = read_scaled(value, 1024, size, &rest) && (!*rest || !strcmp(rest, "B")) &&
                    *size <= max_size;
    if (is_valid && fg_is_digit(value[strlen(value) - 1]))
        *size *= page;
    return (is_valid && *size <= max_size) ||
           fg_fail(error, "'%s' is neither pages, as 1024, nor a size up to 4G, as 16M", value);
}

static bool parse_length(const struct fg_option *option, const char *value, void *field,
                         struct fg_error *error)
{
    return fg_parse_duration(option, value, field, error) &&
           (*(uint64_t *)field || fg_fail(error, "it must be more than 0"));
}

static bool parse_call_graph(const struct fg_option *option, const char *value, void *field,
                             struct fg_error *error)
{
    (void)option;
    struct fg_record_options *options = field;
    struct fg_text size = fg_text_of(value), method = fg_text_take_until(&size, ',');
    options->call_graph = fg_text_is(method, "fp")      ? FG_CALL_GRAPH_FP
                          : fg_text_is(method, "dwarf") ? FG_CALL_GRAPH_DWARF
                          : fg_text_is(method, "lbr")   ? FG_CALL_GRAPH_LBR
                                                        : FG_CALL_GRAPH_AUTO;
    uint64_t bytes = 0;
    if (!options->call_graph || (size.length && (options->call_graph != FG_CALL_GRAPH_DWARF ||
                                                 !fg_text_to_decimal(size, &bytes) || !bytes ||
                                                 bytes > FG_STACK_COPY_LIMIT)))
        return fg_fail(error, "'%s' is not fp, lbr, dwarf, or dwarf,SIZE with up to %d bytes",
                       value, FG_STACK_COPY_LIMIT);
    options->stack_size = ((uint32_t)bytes + 7) & ~7U;
    return true;
}

static bool parse_allocations(const struct fg_option *option, const char *value, void *field,
                              struct fg_error *error)
{
    (void)option;
    *(enum fg_allocation_mode *)field = value ? FG_LIVE_ALLOCATIONS : FG_ALL_ALLOCATIONS;
    return !value || !strcmp(value, "live") || fg_fail(error, "'%s' is not live", value);
}

/* As perf's: a time, a size or "signal". */
static bool parse_switch_output(const struct fg_option *option, const char *value, void *field,
                                struct fg_error *error)
{
    struct fg_record_options *options = field;
    const char *rest;
    options->switches_output = true;
    options->switch_period = options->switch_size = 0;
    if (!strcmp(value, "signal"))
        return true;
    if (strpbrk(value, "BKMG"))
        return (read_scaled(value, 1024, &options->switch_size, &rest) &&
                (!*rest || !strcmp(rest, "B"))) ||
               fg_fail(error, "'%s' is not a size, such as 100M", value);
    return parse_length(option, value, &options->switch_period, error);
}

static bool parse_trigger(const struct fg_option *option, const char *value, void *field,
                          struct fg_error *error)
{
    struct fg_trigger_options *trigger = field;
    size_t length = strcspn(value, "=>");
    struct fg_text kind = {value, value[length] ? length : 0};
    const char *limit = value + length + 1, *rest;
    if (fg_text_is(kind, "wait") || fg_text_is(kind, "call"))
        return parse_length(option, limit, *value == 'w' ? &trigger->wait : &trigger->call, error);
    return (fg_text_is(kind, "cpu") && fg_read_number(limit, &trigger->cpu_percent, &rest) &&
            trigger->cpu_percent > 0 && (!*rest || !strcmp(rest, "%"))) ||
           fg_fail(error, "'%s' is not like cpu=80%%, wait=200ms or call=50ms", value);
}

static bool parse_warm_ups(const struct fg_option *option, const char *value, void *field,
                           struct fg_error *error)
{
    *(unsigned *)field = 0;
    return !strcmp(value, "0") || fg_parse_count(option, value, field, error);
}

// clang-format off
const struct fg_option fg_record_options[] = {
    {"pid", 'p', "PID,...", parse_processes, FG_FIELD(record), "record running processes, by pid or name, and their descendants; a command then only sets the duration",
     .common = FG_RECORD | FG_LIVE},
    {"tid", 't', "TID,...", parse_ids, FG_FIELD(record.threads), "record running threads"},
    {"no-inherit", 0, NULL, fg_parse_flag, FG_FIELD(record.excludes_children), "leave out child processes, but not threads"},
    {"all-cpus", 'a', NULL, fg_parse_flag, FG_FIELD(record.all_cpus), "record the whole machine",
     .common = FG_RECORD | FG_LIVE},
    {"cpu", 'C', "CPU,...", parse_ids, FG_FIELD(record.cpus), "record these CPUs, such as 0,2-3"},
    {"cgroup", 'G', "NAME,...", fg_parse_string, FG_FIELD(record.cgroups), "record the processes of these cgroups"},
    {"duration", 0, "TIME", parse_length, FG_FIELD(record.duration), "stop after TIME, such as 30 or 500ms",
     .common = FG_RECORD | FG_LIVE},
    {"idle", 0, NULL, fg_parse_flag, FG_FIELD(record.keeps_idle), "keep the samples of the idle loop"},
    {"wakers", 0, NULL, fg_parse_flag, FG_FIELD(record.keeps_wakers), "put the stack that ended each wait on top of it; implies --off-cpu"},
    {"latency", 0, "WHAT", fg_parse_strings, FG_FIELD(timed), "time the calls of [FILE:]FUNCTION, syscall:NAME, usdt:PROVIDER:START,END or disk",
     .common = FG_RECORD | FG_LIVE},
    {0},
};

const struct fg_option fg_saving_options[] = {
    {"switch-events", 0, NULL, fg_parse_flag, FG_FIELD(record.keeps_switches), "also record context switches, for a later --off-cpu"},
    {NULL, 'z', NULL, fg_parse_flag, FG_FIELD(ignored), "compress a .data file, which is the default"},
    {"no-compression", 0, NULL, fg_parse_flag, FG_FIELD(record.is_uncompressed), "do not compress a .data file, for a perf built without zstd"},
    {0},
};

const struct fg_option fg_live_options[] = {
    {"interval", 'd', "TIME", parse_length, FG_FIELD(interval), "refresh the screen, or print a table, this often (default: 1 s)",
     .common = FG_LIVE},
    {"delay", 0, "TIME", parse_length, FG_FIELD(interval)},
    {"last", 0, "TIME", parse_length, FG_FIELD(record.last), "hold this much to look back on (default: 60 s)",
     .common = FG_LIVE},
    {0},
};

const struct fg_option fg_continuous_options[] = {
    {"last", 0, "TIME", parse_length, FG_FIELD(record.last), "keep only the last TIME; SIGUSR2 writes a snapshot of it"},
    {"trigger", 0, "WHAT=LIMIT", parse_trigger, FG_FIELD(record.trigger), "write a snapshot when cpu=80%, wait=200ms or call=50ms is passed"},
    {"trigger-focus", 0, "REGEX", fg_parse_pattern, FG_FIELD(record.trigger.focus), "only a wait or a call with a matching frame is a trigger"},
    {"switch-output", 0, "WHEN", parse_switch_output, FG_FIELD(record), "start a new file after a time such as 60s, a size such as 100M, or on signal"},
    {"switch-max-files", 0, "N", fg_parse_count, FG_FIELD(record.max_files), "keep only the last N files or snapshots"},
    {0},
};

const struct fg_option fg_sampling_options[] = {
    {"event", 'e', "EVENT,...", fg_parse_strings, FG_FIELD(events), "what to sample, also uprobe:FUNCTION or usdt:NAME (default: cycles, or else cpu-clock)",
     .common = FG_RECORD | FG_LIVE},
    {"freq", 'F', "HZ", parse_rate, FG_FIELD(record.frequency), "samples per second, or max (default: 999; 99 with -a and in live, and 9973 in compare)",
     .common = FG_RECORD | FG_LIVE},
    {"count", 'c', "N", parse_rate, FG_FIELD(record.period), "sample every Nth event"},
    {"alloc", 0, "[live]", parse_allocations, FG_FIELD(record.allocations), "weight stacks by bytes allocated; with =live, by bytes never freed",
     .common = FG_RECORD | FG_LIVE},
    {"exact", 0, NULL, fg_parse_flag, FG_FIELD(record.is_exact), "keep every wait, call and block, even beyond 10,000 a second"},
    {NULL, 'g', NULL, fg_parse_flag, FG_FIELD(ignored), "record call graphs, which is the default"},
    {"call-graph", 0, "METHOD", parse_call_graph, FG_FIELD(record), "force one unwinding method: fp, dwarf, dwarf,SIZE or lbr"},
    {"mmap-pages", 'm', "SIZE", parse_ring_size, FG_FIELD(record.ring_size), "the size of each CPU's ring buffer, in pages or such as 16M"},
    {0},
};

const struct fg_option fg_compare_options[] = {
    {"together", 0, NULL, fg_parse_flag, FG_FIELD(compare.together), "run both at once on the same CPUs, so that both meet the same noise",
     .common = FG_COMPARE_COMMAND},
    {"duration", 0, "TIME", parse_length, FG_FIELD(record.duration), "stop after TIME, if the answer is not sure by then (default: 60)",
     .common = FG_COMPARE_COMMAND},
    {"runs", 'r', "N", fg_parse_count, FG_FIELD(compare.runs), "run each command exactly N times",
     .common = FG_COMPARE_COMMAND},
    {"warmup", 'w', "N", parse_warm_ups, FG_FIELD(compare.warm_ups), "first run each command N times without recording (default: 1)"},
    {"prepare", 'p', "COMMAND", fg_parse_strings, FG_FIELD(compare.prepare), "run COMMAND before every run; give it twice for one per side",
     .common = FG_COMPARE_COMMAND},
    {0},
};
// clang-format on

bool fg_check_sampling(const struct fg_settings *settings, struct fg_error *error)
{
    const struct fg_record_options *options = &settings->record;
    if (options->frequency && options->period)
        return fg_fail(error, "-F and -c exclude each other");
    if (options->allocations &&
        (options->event_count || options->frequency || options->period || settings->read.measure))
        return fg_fail(
            error, "--alloc counts every call, and so excludes -e, -F, -c, --off-cpu and --wall");
    if (settings->read.group_by == FG_GROUP_FILE)
        return fg_fail(error, "--group-by file needs files to read");
    return true;
}
