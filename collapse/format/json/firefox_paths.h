/* firefox_paths.h: where the values that firefox_file.c wants are in the document. */
#ifndef FG_JSON_FIREFOX_PATHS_H
#define FG_JSON_FIREFOX_PATHS_H

#include "collapse/format/json/firefox_file.h"
#include "collapse/format/json/walk.h"

/* Gecko's tables. */
enum table { SAMPLES, STACKS, FRAMES, TABLE_COUNT };

/* A column's field is its id. */
enum field {
    STRING_TABLE = FG_FIREFOX_COLUMN_COUNT,
    PROCESS,
    RECORDED_PROFILE,
    SHARED,
    THREAD,
    LIB,
    META,
    VERSION,
    PROCESSED_VERSION,
    START_TIME,
    LIB_START,
    LIB_END,
    LIB_OFFSET,
    JS_ALLOCATION,
    NATIVE_ALLOCATION,

    PRODUCT,
    SYSTEM,
    TIME_UNIT,
    CPU_UNIT,
    THREAD_NAME,
    PROCESS_NAME,
    PID,
    TID,
    WEIGHT_TYPE,
    LIB_NAME,
    LIB_PATH,
    CODE_ID,
    BREAKPAD_ID,

    FIRST_CELL, /* one for each table */
    FIRST_ROW = FIRST_CELL + TABLE_COUNT,
    FIRST_SCHEMA = FIRST_ROW + TABLE_COUNT, /* one for each of schema_columns */
};

static const struct {
    enum table table;
    enum fg_firefox_column_id column;
} schema_columns[] = {
    {SAMPLES, FG_FIREFOX_SAMPLE_STACK}, {SAMPLES, FG_FIREFOX_SAMPLE_TIME},
    {SAMPLES, FG_FIREFOX_SAMPLE_CPU},   {STACKS, FG_FIREFOX_STACK_FRAME},
    {STACKS, FG_FIREFOX_STACK_PREFIX},  {FRAMES, FG_FIREFOX_FRAME_LOCATION},
    {FRAMES, FG_FIREFOX_FRAME_LINE},
};

static const char *const paths[] = {
    [FG_FIREFOX_SAMPLE_STACK] = ".threads[].samples.stack[]",
    [FG_FIREFOX_SAMPLE_TIME] = ".threads[].samples.time[]",
    [FG_FIREFOX_SAMPLE_TIME_DELTA] = ".threads[].samples.timeDeltas[]",
    [FG_FIREFOX_SAMPLE_WEIGHT] = ".threads[].samples.weight[]",
    [FG_FIREFOX_SAMPLE_CPU] = ".threads[].samples.threadCPUDelta[]",
    [FG_FIREFOX_STACK_FRAME] = ".threads[].stackTable.frame[]",
    [FG_FIREFOX_STACK_PREFIX] = ".threads[].stackTable.prefix[]",
    [FG_FIREFOX_STACK_PREFIX_OFFSET] = ".threads[].stackTable.prefixOffset[]",
    [FG_FIREFOX_FRAME_FUNCTION] = ".threads[].frameTable.func[]",
    [FG_FIREFOX_FRAME_LOCATION] = ".threads[].frameTable.location[]",
    [FG_FIREFOX_FRAME_ADDRESS] = ".threads[].frameTable.address[]",
    [FG_FIREFOX_FRAME_LINE] = ".threads[].frameTable.line[]",
    [FG_FIREFOX_FRAME_INLINE_DEPTH] = ".threads[].frameTable.inlineDepth[]",
    [FG_FIREFOX_FRAME_LIB] = ".threads[].frameTable.lib[]",
    [FG_FIREFOX_FUNCTION_NAME] = ".threads[].funcTable.name[]",
    [FG_FIREFOX_FUNCTION_IS_JS] = ".threads[].funcTable.isJS[]",
    [FG_FIREFOX_FUNCTION_RESOURCE] = ".threads[].funcTable.resource[]",
    [FG_FIREFOX_FUNCTION_FILE] = ".threads[].funcTable.fileName[]",
    [FG_FIREFOX_FUNCTION_SOURCE] = ".threads[].funcTable.source[]",
    [FG_FIREFOX_FUNCTION_LINE] = ".threads[].funcTable.lineNumber[]",
    [FG_FIREFOX_RESOURCE_LIB] = ".threads[].resourceTable.lib[]",
    [FG_FIREFOX_SOURCE_FILE] = ".threads[].sources.filename[]",
    [FG_FIREFOX_STRINGS] = ".threads[].stringArray[]",
    [STRING_TABLE] = ".threads[].stringTable[]",
    [PROCESS] = ".processes[]",
    [RECORDED_PROFILE] = ".profile",
    [SHARED] = ".shared",
    [THREAD] = ".threads[]",
    [LIB] = ".libs[]",
    [META] = ".meta",
    [VERSION] = ".meta.version",
    [PROCESSED_VERSION] = ".meta.preprocessedProfileVersion",
    [START_TIME] = ".meta.startTime",
    [LIB_START] = ".libs[].start",
    [LIB_END] = ".libs[].end",
    [LIB_OFFSET] = ".libs[].offset",
    [JS_ALLOCATION] = ".threads[].jsAllocations.stack[]",
    [NATIVE_ALLOCATION] = ".threads[].nativeAllocations.stack[]",
    [PRODUCT] = ".meta.product",
    [SYSTEM] = ".meta.oscpu",
    [TIME_UNIT] = ".meta.sampleUnits.time",
    [CPU_UNIT] = ".meta.sampleUnits.threadCPUDelta",
    [THREAD_NAME] = ".threads[].name",
    [PROCESS_NAME] = ".threads[].processName",
    [PID] = ".threads[].pid",
    [TID] = ".threads[].tid",
    [WEIGHT_TYPE] = ".threads[].samples.weightType",
    [LIB_NAME] = ".libs[].name",
    [LIB_PATH] = ".libs[].path",
    [CODE_ID] = ".libs[].codeId",
    [BREAKPAD_ID] = ".libs[].breakpadId",
    [FIRST_CELL + SAMPLES] = ".threads[].samples.data[][]",
    [FIRST_CELL + STACKS] = ".threads[].stackTable.data[][]",
    [FIRST_CELL + FRAMES] = ".threads[].frameTable.data[][]",
    [FIRST_ROW + SAMPLES] = ".threads[].samples.data[]",
    [FIRST_ROW + STACKS] = ".threads[].stackTable.data[]",
    [FIRST_ROW + FRAMES] = ".threads[].frameTable.data[]",
    [FIRST_SCHEMA] = ".threads[].samples.schema.stack",
    ".threads[].samples.schema.time",
    ".threads[].samples.schema.threadCPUDelta",
    ".threads[].stackTable.schema.frame",
    ".threads[].stackTable.schema.prefix",
    ".threads[].frameTable.schema.location",
    ".threads[].frameTable.schema.line",
};

/* The performance panel of Firefox's older developer tools saved Gecko's profile as "profile". */
static const struct fg_json_alias aliases[] = {
    {PROCESS, ""},
    {RECORDED_PROFILE, ""},
    {SHARED, ".threads[]"},
};

#endif
