#include "record/origin.h"

#include "base/number.h"
#include "record/selection.h"

#include <sys/utsname.h>

static void describe_cpus(const struct fg_ids *cpus, struct fg_buffer *text)
{
    enum { MAX_LISTED = 8 };
    if (cpus->count > MAX_LISTED) {
        fg_buffer_printf(text, " on %zu CPUs", cpus->count);
        return;
    }
    for (size_t i = 0; i < cpus->count; i++)
        fg_buffer_printf(text, i ? ",%d" : " on CPU %d", cpus->items[i]);
}

void fg_describe_origin(const struct fg_record_options *options, struct fg_origin *origin)
{
    struct fg_buffer text = {0};
    for (size_t i = 0; fg_record_launches(options) && options->command[i]; i++)
        fg_buffer_add_words(&text, fg_text_of(options->command[i]));
    fg_selection_describe(options, &text);
    if (fg_record_is_wide(options))
        fg_buffer_printf(&text, options->cgroups ? "cgroup %s" : "all processes%s",
                         options->cgroups ? options->cgroups : "");
    describe_cpus(&options->cpus, &text);
    origin->command = fg_text_copy(fg_buffer_text(&text));
    struct utsname system;
    if (uname(&system) == 0)
        origin->host = fg_format("%s", system.nodename);
    fg_buffer_free(&text);
}

struct fg_time_of_day fg_read_time_of_day(void)
{
    uint64_t now = fg_clock(CLOCK_REALTIME);
    struct tm local = {0};
    tzset();
    localtime_r(&(time_t){(time_t)(now / FG_SECOND)}, &local);
    return (struct fg_time_of_day){.epoch = now - fg_now(), .utc_offset = (int32_t)local.tm_gmtoff};
}
