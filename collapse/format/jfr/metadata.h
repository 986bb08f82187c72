/* metadata.h: the types that a JFR chunk declares for its events and constants. */
#ifndef FG_JFR_METADATA_H
#define FG_JFR_METADATA_H

#include "base/cursor.h"
#include "base/map.h"
#include "base/names.h"

/* The fields that fgraph reads, in whichever type has them. Each is named as in the file. */
enum fg_jfr_field_name {
    FG_JFR_NO_FIELD,
    /* Of events: */
    FG_JFR_START_TIME,
    FG_JFR_DURATION,
    FG_JFR_EVENT_THREAD,
    FG_JFR_SAMPLED_THREAD,
    FG_JFR_STACK_TRACE,
    FG_JFR_STATE,
    FG_JFR_SAMPLES,
    FG_JFR_TIME_SPAN,
    FG_JFR_SAMPLING_PERIOD,
    FG_JFR_WEIGHT,
    FG_JFR_SIZE,
    FG_JFR_ALLOCATION_SIZE,
    FG_JFR_TLAB_SIZE,
    FG_JFR_OBJECT_CLASS,
    FG_JFR_MONITOR_CLASS,
    FG_JFR_PARKED_CLASS,
    FG_JFR_THROWN_CLASS,
    FG_JFR_ID,
    FG_JFR_VALUE,
    FG_JFR_PID,
    FG_JFR_JAVA_ARGUMENTS,
    FG_JFR_AMOUNT,
    FG_JFR_LOST_SAMPLES,
    /* Of constants: */
    FG_JFR_JAVA_NAME,
    FG_JFR_JAVA_THREAD_ID,
    FG_JFR_OS_NAME,
    FG_JFR_OS_THREAD_ID,
    FG_JFR_VIRTUAL,
    FG_JFR_TRUNCATED,
    FG_JFR_FRAMES,
    FG_JFR_METHOD,
    FG_JFR_LINE_NUMBER,
    FG_JFR_TYPE,
    FG_JFR_NAME,
    FG_JFR_DESCRIPTOR,
    FG_JFR_FIELD_NAME_COUNT
};

/* How a type's values are written. */
enum fg_jfr_form {
    FG_JFR_STRUCT,
    FG_JFR_BYTE,
    FG_JFR_INT,
    FG_JFR_LONG,
    FG_JFR_FLOAT,
    FG_JFR_DOUBLE,
    FG_JFR_STRING,
};

struct fg_jfr_field {
    uint64_t type_id;
    const struct fg_jfr_type *type; /* NULL if the chunk does not declare it */
    bool is_pooled;                 /* its value is the key of a constant */
    bool is_array;
    uint32_t time_unit; /* of a duration, in nanoseconds; 0 for ticks */
};

struct fg_jfr_type {
    uint64_t id;
    size_t index; /* in the metadata's `types` */
    struct fg_text name;
    enum fg_jfr_form form;
    FG_VECTOR(struct fg_jfr_field) fields;
    uint32_t positions[FG_JFR_FIELD_NAME_COUNT]; /* an index in `fields` plus one, or 0 */
};

/* Zeroed metadata is empty. */
struct fg_jfr_metadata {
    FG_VECTOR(struct fg_jfr_type) types;
    struct fg_map indexes; /* in `types`, by id */
    struct fg_names strings;
    int64_t utc_offset; /* in seconds */
};

/* Parses the body of a metadata event. Returns false if it is damaged. */
bool fg_jfr_metadata_parse(struct fg_jfr_metadata *metadata, struct fg_cursor event);
void fg_jfr_metadata_free(struct fg_jfr_metadata *metadata);

/* Returns NULL if no type has the id. */
static inline const struct fg_jfr_type *fg_jfr_find_type(const struct fg_jfr_metadata *metadata,
                                                         uint64_t id)
{
    const union fg_value *index = fg_map_find(&metadata->indexes, id);
    return index ? &metadata->types.items[index->number] : NULL;
}

#endif
