#include "collapse/format/jfr/settings.h"

#include "base/number.h"

struct update {
    struct fg_jfr_settings *settings;
    const struct fg_jfr_records *records;
    struct fg_buffer text;
    bool has_values;
};

static uint64_t intern_field(struct update *update, struct fg_jfr_record event,
                             enum fg_jfr_field_name field)
{
    return fg_names_intern(&update->settings->texts,
                           fg_jfr_string(update->records, event, field, &update->text));
}

static void take_setting(struct update *update, struct fg_jfr_record event)
{
    struct fg_jfr_settings *settings = update->settings;
    if (!update->has_values)
        fg_map_free(&settings->values);
    update->has_values = true;
    const struct fg_jfr_type *type =
        fg_jfr_find_type(&update->records->metadata, (uint64_t)fg_jfr_integer(event, FG_JFR_ID));
    if (!type)
        return;
    uint64_t type_name = fg_names_intern(&settings->texts, type->name);
    uint64_t name = intern_field(update, event, FG_JFR_NAME);
    uint64_t value = intern_field(update, event, FG_JFR_VALUE);
    fg_map_at(&settings->values, type_name << 32 | name)->number = value;
}

static void take_jvm(struct update *update, struct fg_jfr_record event)
{
    struct fg_jfr_settings *settings = update->settings;
    struct fg_text arguments =
        fg_jfr_string(update->records, event, FG_JFR_JAVA_ARGUMENTS, &update->text);
    settings->pid = (int32_t)(fg_jfr_integer(event, FG_JFR_PID) & INT32_MAX);
    if (!settings->command && arguments.length)
        settings->command = fg_format("java %.*s", FG_PRINTED(arguments));
}

static void take_data_loss(struct update *update, struct fg_jfr_record event)
{
    update->settings->lost_bytes += (uint64_t)fg_jfr_integer(event, FG_JFR_AMOUNT);
}

static void take_lost_samples(struct update *update, struct fg_jfr_record event)
{
    update->settings->lost_cpu_time_samples += (uint32_t)fg_jfr_integer(event, FG_JFR_LOST_SAMPLES);
}

static const struct handler {
    const char *type;
    void (*take)(struct update *update, struct fg_jfr_record event);
} handlers[] = {
    {"jdk.ActiveSetting", take_setting},
    {"jdk.JVMInformation", take_jvm},
    {"jdk.DataLoss", take_data_loss},
    {"jdk.CPUTimeSamplesLost", take_lost_samples},
};

static const struct handler *handler_of(const struct fg_jfr_type *type)
{
    for (size_t i = 0; type && i < FG_COUNT(handlers); i++) {
        if (fg_text_is(type->name, handlers[i].type))
            return &handlers[i];
    }
    return NULL;
}

bool fg_jfr_settings_update(struct fg_jfr_settings *settings, const struct fg_jfr_records *records)
{
    struct update update = {.settings = settings, .records = records};
    const struct fg_jfr_chunk *chunk = &records->chunk;
    if (chunk->start > settings->end + FG_SECOND || chunk->start + FG_SECOND < settings->end)
        fg_map_free(&settings->values);
    settings->end = chunk->start + chunk->duration;

    struct fg_jfr_values values = {0};
    struct fg_cursor events = fg_jfr_events_of(chunk);
    for (struct fg_jfr_event event; fg_jfr_next_event(&events, &event);) {
        const struct fg_jfr_type *type = fg_jfr_event_type(records, event);
        const struct handler *handler = handler_of(type);
        if (handler)
            handler->take(&update, fg_jfr_take_record(records, type, &event.body, &values));
        events.overrun |= event.body.overrun;
    }
    free(values.items);
    fg_buffer_free(&update.text);
    return !events.overrun;
}

void fg_jfr_settings_free(struct fg_jfr_settings *settings)
{
    fg_names_free(&settings->texts);
    fg_map_free(&settings->values);
    free(settings->command);
}

struct fg_text fg_jfr_setting(const struct fg_jfr_settings *settings, const char *type,
                              const char *name)
{
    fg_name_id type_id, name_id;
    if (!fg_names_find(&settings->texts, fg_text_of(type), &type_id) ||
        !fg_names_find(&settings->texts, fg_text_of(name), &name_id))
        return FG_TEXT("");
    const union fg_value *value = fg_map_find(&settings->values, (uint64_t)type_id << 32 | name_id);
    return value ? fg_names_text(&settings->texts, (fg_name_id)value->number) : FG_TEXT("");
}
