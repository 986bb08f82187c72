/* settings.h: what a JFR chunk says of its JVM, and of how it was recorded. */
#ifndef FG_JFR_SETTINGS_H
#define FG_JFR_SETTINGS_H

#include "collapse/format/jfr/records.h"

/* Zeroed settings are empty. async-profiler writes them only in its first chunk, so they hold
 * until a chunk has others, or is of another recording. */
struct fg_jfr_settings {
    struct fg_names texts;
    struct fg_map values; /* from the ids of an event type's name and a setting's to the value's */
    int32_t pid;          /* 0 if unknown */
    char *command;        /* of the first JVM, or NULL */
    uint64_t end;         /* of the last chunk */
    uint64_t lost_bytes, lost_cpu_time_samples;
};

/* Takes in a chunk. Returns false if an event is damaged. */
bool fg_jfr_settings_update(struct fg_jfr_settings *settings, const struct fg_jfr_records *records);
void fg_jfr_settings_free(struct fg_jfr_settings *settings);

/* Returns the last value of an event type's setting, or "". It lasts as long as the settings. */
struct fg_text fg_jfr_setting(const struct fg_jfr_settings *settings, const char *type,
                              const char *name);

#endif
