#include "record/perf_events/tracefs.h"

#include "base/files.h"
#include "base/proc.h"
#include "perf/coder.h"
#include "record/perf_events/errors.h"

#include <fnmatch.h>
#include <linux/mount.h>
#include <sys/syscall.h>
#include <unistd.h>

/* A detached mount: no other process sees it, and it is gone when its descriptor is closed. */
static int mount_privately(void)
{
    int context = (int)syscall(SYS_fsopen, "tracefs", FSOPEN_CLOEXEC);
    bool is_made =
        context >= 0 && syscall(SYS_fsconfig, context, FSCONFIG_CMD_CREATE, NULL, NULL, 0) == 0;
    int root = is_made ? (int)syscall(SYS_fsmount, context, FSMOUNT_CLOEXEC, 0) : -1;
    fg_close(context);
    return root;
}

bool fg_tracefs_open(struct fg_tracefs *tracefs, struct fg_error *error)
{
    static const char *const mount_points[] = {"/sys/kernel/tracing", "/sys/kernel/debug/tracing"};
    for (size_t i = 0; !tracefs->is_open && i <= FG_COUNT(mount_points); i++) {
        tracefs->root = i < FG_COUNT(mount_points) ? fg_open_directory(AT_FDCWD, mount_points[i])
                                                   : mount_privately();
        tracefs->is_open = faccessat(tracefs->root, "events/header_page", R_OK, AT_EACCESS) == 0;
        fg_close(tracefs->is_open ? -1 : tracefs->root);
    }
    return tracefs->is_open ||
           fg_fail(
               error,
               "tracepoints and probes need tracefs, which this user can neither read nor mount; "
               "run fgraph with %sCAP_SYS_ADMIN, which a container gets from --cap-add SYS_ADMIN",
               fg_sudo_or());
}

void fg_tracefs_close(struct fg_tracefs *tracefs)
{
    fg_close(tracefs->is_open ? tracefs->root : -1);
    fg_buffer_free(&tracefs->formats);
}

static void add_file(struct fg_buffer *data, const struct fg_buffer *contents)
{
    fg_put_u64(data, contents->count);
    fg_buffer_add(data, fg_buffer_text(contents));
}

static bool explain_missing(struct fg_text system, struct fg_text name, struct fg_error *error)
{
    return fg_fail(error,
                   "this kernel has no tracepoint %.*s:%.*s; list them with %scat "
                   "/sys/kernel/tracing/available_events",
                   FG_PRINTED(system), FG_PRINTED(name), fg_sudo());
}

bool fg_tracefs_find(struct fg_tracefs *tracefs, struct fg_text system, struct fg_text name,
                     uint64_t *id, struct fg_error *error)
{
    if (!fg_tracefs_open(tracefs, error))
        return false;
    struct fg_buffer format = {0};
    fg_read_and_close(fg_open_formatted(tracefs->root, "events/%.*s/%.*s/format",
                                        FG_PRINTED(system), FG_PRINTED(name)),
                      &format);
    bool exists = fg_text_to_decimal(fg_proc_field(fg_buffer_text(&format), "ID:"), id);
    if (exists) {
        fg_buffer_add(&tracefs->formats, system);
        fg_vector_push(&tracefs->formats, '\0');
        fg_put_u32(&tracefs->formats, 1);
        add_file(&tracefs->formats, &format);
        tracefs->format_count++;
    }
    fg_buffer_free(&format);
    return exists || explain_missing(system, name, error);
}

bool fg_tracefs_match(struct fg_tracefs *tracefs, struct fg_text pattern, struct fg_buffer *matches,
                      struct fg_error *error)
{
    if (!fg_tracefs_open(tracefs, error))
        return false;
    struct fg_buffer available = {0};
    char *glob = fg_text_copy(pattern);
    fg_read_and_close(fg_open_regular(tracefs->root, "available_events"), &available);
    for (struct fg_text lines = fg_buffer_text(&available); lines.length;) {
        char *name = fg_text_copy(fg_text_take_until(&lines, '\n'));
        if (fnmatch(glob, name, 0) == 0)
            fg_buffer_printf(matches, "%s\n", name);
        free(name);
    }
    free(glob);
    fg_buffer_free(&available);
    struct fg_text system = fg_text_take_until(&pattern, ':');
    return matches->count || explain_missing(system, pattern, error);
}

void fg_tracefs_tracing_data(const struct fg_tracefs *tracefs, struct fg_buffer *data)
{
    static const char signature[] = "\x17\x08\x44tracing0.6";
    static const char *const headers[] = {"header_page", "header_event"};
    if (!tracefs->format_count)
        return;
    fg_buffer_add_bytes(data, signature, sizeof signature);
    fg_vector_push(data, __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__);
    fg_vector_push(data, sizeof(long));
    fg_put_u32(data, (uint32_t)sysconf(_SC_PAGESIZE));
    for (size_t i = 0; i < FG_COUNT(headers); i++) {
        struct fg_buffer contents = {0};
        fg_read_and_close(fg_open_formatted(tracefs->root, "events/%s", headers[i]), &contents);
        fg_buffer_add_bytes(data, headers[i], strlen(headers[i]) + 1);
        add_file(data, &contents);
        fg_buffer_free(&contents);
    }
    fg_put_u32(data, 0); /* the number of ftrace formats */
    fg_put_u32(data, tracefs->format_count);
    fg_buffer_add(data, fg_buffer_text(&tracefs->formats));
    fg_put_u32(data, 0); /* the sizes of kallsyms, of printk's formats and of the saved names */
    fg_put_u32(data, 0);
    fg_put_u64(data, 0);
}
