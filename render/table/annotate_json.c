/* annotate_json.c: all of a function's sampled lines and listed instructions, for programs. */
#include "render/summary/annotation.h"
#include "render/table/annotate_report.h"

#include <inttypes.h>

struct writer {
    struct fg_json *json;
    const struct fg_subject *subject;
    const struct fg_line_table *table;
};

static void write_name(const struct writer *writer, const char *key, fg_name_id id)
{
    if (id)
        fg_json_string(writer->json, key, fg_line_table_name(writer->table, id));
}

static void write_weights(const struct writer *writer, struct fg_line_sum sum)
{
    struct fg_json *json = writer->json;
    const struct fg_change *change = writer->subject->change;
    unsigned decimals = writer->subject->profile->decimals;
    fg_json_fixed(json, change ? "self_after" : "self", sum.weights.self, decimals);
    fg_json_fixed(json, change ? "total_after" : "total", sum.weights.total, decimals);
    if (!change)
        return;
    fg_json_fixed(json, "self_before", sum.before.self, decimals);
    fg_json_fixed(json, "total_before", sum.before.total, decimals);
    fg_json_boolean(json, "significant", change->test && sum.self_verdict);
    fg_json_boolean(json, "total_significant", change->test && sum.total_verdict);
}

static void write_line(const struct writer *writer, const struct fg_line_sum *sum)
{
    static const char *const states[FG_SOURCE_STATE_COUNT] = {"missing", "current", "newer",
                                                              "differs", "missing"};
    const struct fg_source_file *file = fg_line_table_find_file(writer->table, sum->file);
    struct fg_text text;
    fg_json_open_object(writer->json, NULL);
    write_name(writer, "inlined", sum->host ? sum->function : 0);
    write_name(writer, "file", sum->file);
    fg_json_fixed(writer->json, "line", sum->line, 0);
    write_weights(writer, *sum);
    fg_json_string(writer->json, "source", fg_text_of(states[file ? file->state : 0]));
    if (fg_find_line_text(writer->table, sum->file, sum->line, &text))
        fg_json_string(writer->json, "text", text);
    fg_json_close_object(writer->json);
}

static void write_instruction(const struct writer *writer, const struct fg_instruction *row)
{
    char *address = fg_format("0x%" PRIx64, row->address);
    fg_json_open_object(writer->json, NULL);
    fg_json_string(writer->json, "address", fg_text_of(address));
    write_name(writer, "text", row->text);
    write_name(writer, "host", row->host != row->function ? row->host : 0);
    write_name(writer, "inlined", row->innermost != row->function ? row->innermost : 0);
    write_name(writer, "file", row->file);
    if (row->line)
        fg_json_fixed(writer->json, "line", row->line, 0);
    write_weights(writer, (struct fg_line_sum){.weights = row->weights});
    fg_json_close_object(writer->json);
    free(address);
}

static void write_annotation(const struct writer *writer, const struct fg_annotation *annotation)
{
    struct fg_json *json = writer->json;
    const struct fg_ranked *row = annotation->function;
    const struct fg_function *function = row->function;
    fg_json_open_object(json, NULL);
    fg_json_string(json, "name", function->name);
    if (function->module.length)
        fg_json_string(json, "module", function->module);
    write_weights(writer, (struct fg_line_sum){.weights = {row->self, function->total[FG_WEIGHTS]},
                                               .before = {function->self[FG_BASELINE_WEIGHTS],
                                                          function->total[FG_BASELINE_WEIGHTS]},
                                               .self_verdict = row->is_reported[FG_SELF],
                                               .total_verdict = row->is_reported[FG_TOTAL]});
    fg_json_open_array(json, "lines");
    for (size_t r = 0; r < annotation->runs.count; r++) {
        for (size_t i = 0; i < annotation->runs.items[r].count; i++)
            write_line(writer, &annotation->runs.items[r].sums[i]);
    }
    fg_json_close_array(json);
    fg_json_open_array(json, "instructions");
    for (size_t i = 0; i < annotation->instruction_count; i++)
        write_instruction(writer, &annotation->instructions[i]);
    fg_json_close_array(json);
    fg_json_close_object(json);
}

void fg_json_write_annotations(struct fg_json *json, const struct fg_subject *subject)
{
    struct writer writer = {json, subject, &subject->profile->lines};
    struct fg_annotations annotations;
    fg_annotations_build(&annotations, subject, subject->options->table.annotated);
    fg_json_open_array(json, "functions");
    for (size_t i = 0; i < annotations.count; i++)
        write_annotation(&writer, &annotations.items[i]);
    fg_json_close_array(json);
    fg_annotations_free(&annotations);
}
