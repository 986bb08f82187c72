/* annotation.h: the rows of a table of lines that belong to one function. */
#ifndef FG_SUMMARY_ANNOTATION_H
#define FG_SUMMARY_ANNOTATION_H

#include "render/summary/ranking.h"

/* The sampled lines of one function in one file, in order. */
struct fg_line_run {
    const struct fg_line_sum *sums;
    size_t count;
    uint64_t weight; /* the sum of their totals, on both sides of a comparison */
};

struct fg_annotation {
    const struct fg_ranked *function;
    /* Its own lines, and then those of the functions that were inlined into it, heaviest first. */
    FG_VECTOR(struct fg_line_run) runs;
    const struct fg_instruction *instructions; /* in order */
    size_t instruction_count;
    uint64_t self_without_line;
};

/* An item for each module that has a function of the name, heaviest first. */
struct fg_annotations {
    struct fg_annotation *items;
    size_t count, capacity;
    struct fg_ranking ranking;
};

/* The table of lines must be sorted. */
void fg_annotations_build(struct fg_annotations *annotations, const struct fg_subject *subject,
                          const char *name);
void fg_annotations_free(struct fg_annotations *annotations);

/* Returns false if the line's text was not read. */
bool fg_find_line_text(const struct fg_line_table *table, fg_name_id file, uint32_t line,
                       struct fg_text *text);

#endif
