#include "render/svg/runs.h"

#include <math.h>

static int by_node(const void *left, const void *right)
{
    const struct fg_run_entry *a = left, *b = right;
    return a->stack != b->stack ? FG_COMPARE(a->stack, b->stack) : FG_COMPARE(a->block, b->block);
}

/* `nodes` has the node of each stack, or 0 if the tree lacks it. */
static bool add_run(struct fg_buffer *section, struct fg_buffer *unobserved,
                    const struct fg_run *run, const uint32_t *nodes, uint64_t step)
{
    FG_VECTOR(struct fg_run_entry) entries = {0}; /* with nodes in place of stacks */
    for (size_t i = 0; i < run->entries.count; i++) {
        struct fg_run_entry entry = run->entries.items[i];
        if ((entry.stack = nodes[entry.stack]))
            fg_vector_push(&entries, entry);
    }
    fg_vector_sort(&entries, by_node);
    bool is_sampled = false;
    fg_buffer_add_varint(section, (unsigned)run->is_baseline | (unsigned)run->has_samples << 1);
    fg_buffer_add_varint(section, run->blocks);
    fg_buffer_add_varint(section, run->times[FG_WALL_TIME]);
    fg_buffer_add_varint(section, run->times[FG_CPU_TIME]);
    fg_buffer_add_varint(section, entries.count);
    for (size_t i = 0; i < entries.count; i++) {
        struct fg_run_entry entry = entries.items[i];
        fg_buffer_add_varint(section, entry.stack - (i ? entries.items[i - 1].stack : 0));
        fg_buffer_add_varint(section, entry.block);
        fg_buffer_add_varint(section, entry.weight / step);
        fg_buffer_add_varint(section, entry.samples - entry.unobserved);
        fg_buffer_add_varint(unobserved, entry.unobserved);
        is_sampled |= entry.unobserved > 0;
    }
    free(entries.items);
    return is_sampled;
}

bool fg_runs_encode(struct fg_buffer *section, struct fg_buffer *unobserved,
                    const struct fg_document *document, uint64_t step)
{
    const struct fg_profile *profile = document->subject->profile;
    uint32_t *nodes = FG_NEW(uint32_t, fg_profile_stack_count(profile));
    for (uint32_t node = 0; node < document->tree->count; node++)
        nodes[document->tree->nodes[node].stack] = node;
    fg_buffer_add_varint(section, profile->runs.count);
    bool is_sampled = false;
    for (size_t r = 0; r < profile->runs.count; r++)
        is_sampled |= add_run(section, unobserved, &profile->runs.items[r], nodes, step);
    free(nodes);
    return is_sampled;
}

static void write_number(struct fg_xml *xml, const char *name, double value)
{
    fg_xml_format(xml, name, "%.17g", value);
}

void fg_runs_write_noise(struct fg_xml *xml, const struct fg_change *change)
{
    const struct fg_noise *noise = &change->noise;
    struct fg_buffer periods = {0}, lengths = {0};
    for (size_t r = 0; r < noise->run_count; r++) {
        fg_buffer_printf(&periods, "%s%.17g", r ? " " : "", noise->runs[r].period);
        fg_buffer_printf(&lengths, "%s%.17g", r ? " " : "", noise->runs[r].length);
    }
    fg_xml_open(xml, "noise");
    fg_xml_attribute(xml, "paired", noise->is_paired ? "1" : NULL);
    fg_xml_attribute(xml, "sizes", noise->has_sizes ? "1" : NULL);
    fg_xml_attribute(xml, "omits-preemption", change->omits_preemption ? "1" : NULL);
    write_number(xml, "whole", noise->whole);
    write_number(xml, "drift", noise->drift);
    write_number(xml, "burst", noise->burst);
    write_number(xml, "length-variance", noise->length_variance);
    if (isfinite(noise->length_freedom))
        write_number(xml, "length-freedom", noise->length_freedom);
    fg_xml_attribute(xml, "periods", fg_buffer_string(&periods));
    fg_xml_attribute(xml, "lengths", fg_buffer_string(&lengths));
    fg_xml_close_line(xml);
    fg_buffer_free(&periods);
    fg_buffer_free(&lengths);
}
