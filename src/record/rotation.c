#include "record/rotation.h"

#include "base/number.h"

#include <strings.h>
#include <unistd.h>

#define MAX_AFTERMATH (5 * FG_SECOND)

void fg_rotation_init(struct fg_rotation *rotation, const struct fg_record_options *options,
                      struct fg_child *child)
{
    *rotation = (struct fg_rotation){.options = options, .child = child};
    fg_trigger_init(&rotation->trigger, options);
}

void fg_rotation_free(struct fg_rotation *rotation)
{
    for (size_t i = 0; i < rotation->paths.count; i++)
        free(rotation->paths.items[i]);
    free(rotation->paths.items);
    fg_trigger_free(&rotation->trigger);
}

/* Periods count from the start, so that the time spent in writing does not add up. */
static bool has_period_ended(struct fg_rotation *rotation, uint64_t now)
{
    uint64_t period = rotation->options->switch_period;
    if (!rotation->next_time)
        rotation->next_time = rotation->child->start_time + period;
    if (!period || now < rotation->next_time)
        return false;
    rotation->next_time += (now - rotation->next_time) / period * period + period;
    return true;
}

bool fg_rotation_is_due(struct fg_rotation *rotation, uint64_t size)
{
    const struct fg_record_options *options = rotation->options;
    const struct fg_trigger *trigger = &rotation->trigger;
    uint64_t now = fg_now();
    bool was_asked = rotation->child->wants_snapshot;
    rotation->child->wants_snapshot = false;
    return has_period_ended(rotation, now) || was_asked ||
           (options->switch_size && size >= options->switch_size) ||
           (trigger->reason && now >= trigger->time + FG_MIN(options->last / 3, MAX_AFTERMATH));
}

char *fg_rotation_name(const char *path, const char *extension)
{
    size_t length = strlen(path), tail = strlen(extension);
    const char *dot = fg_text_last(fg_text_basename(fg_text_of(path)), '.');
    const char *end = length > tail && !strcasecmp(path + length - tail, extension)
                          ? path + length - tail
                      : dot ? dot
                            : path + length;
    for (uint64_t now = fg_clock(CLOCK_REALTIME);; now += FG_SECOND / 1000) {
        struct tm local;
        char stamp[32];
        strftime(stamp, sizeof stamp, "%Y%m%d-%H%M%S",
                 localtime_r(&(time_t){(time_t)(now / FG_SECOND)}, &local));
        char *name = fg_format("%.*s-%s.%03u%s", (int)(end - path), path, stamp,
                               (unsigned)(now % FG_SECOND / 1000000), end);
        if (access(name, F_OK) != 0)
            return name;
        free(name);
    }
}

void fg_rotation_add(struct fg_rotation *rotation, const char *path)
{
    if (!rotation->options->max_files)
        return;
    fg_vector_push(&rotation->paths, fg_format("%s", path));
    if (rotation->paths.count <= rotation->options->max_files)
        return;
    unlink(rotation->paths.items[0]);
    free(rotation->paths.items[0]);
    memmove(rotation->paths.items, rotation->paths.items + 1,
            --rotation->paths.count * sizeof *rotation->paths.items);
}
