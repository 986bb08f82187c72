#include "symbol/source_text.h"

#include "base/files.h"
#include "base/lines.h"
#include "base/number.h"

#include <sys/stat.h>

/* libiberty has this, but installs no header for it. */
void *md5_buffer(const char *bytes, size_t length, void *checksum);

enum { CONTEXT_LINES = 3, MAX_FILE_SIZE = 64 << 20, MAX_LINE_LENGTH = 240, TAB_WIDTH = 8 };

struct wanted {
    fg_name_id file;
    uint32_t first, last;
};

struct wanted_list {
    struct wanted *items;
    size_t count, capacity;
};

const char *fg_source_problem(enum fg_source_state state)
{
    static const char *const problems[FG_SOURCE_STATE_COUNT] = {
        [FG_SOURCE_NEWER] = "is newer than the code that ran, so its lines may have moved",
        [FG_SOURCE_DIFFERS] = "is not the file that was compiled: its checksum differs",
        [FG_SOURCE_MISSING] = "was not found; give its directory with --source-path",
    };
    return problems[state];
}

/* The files of /proc and /sys are regular too, but are not as long as they claim. */
static bool read_text(const char *path, struct fg_buffer *text, uint64_t *modified)
{
    struct stat status;
    int descriptor = fg_open_regular(AT_FDCWD, path);
    if (descriptor < 0 || fstat(descriptor, &status) != 0 || !status.st_size ||
        status.st_size > MAX_FILE_SIZE) {
        fg_close(descriptor);
        return false;
    }
    *modified = fg_nanoseconds(status.st_mtim);
    text->count = 0;
    return fg_read_and_close(descriptor, text) && text->count == (size_t)status.st_size &&
           !fg_text_first(fg_buffer_text(text), '\0');
}

static void add_candidate(struct fg_names *candidates, struct fg_text directory,
                          struct fg_text rest)
{
    char *path = fg_format("%.*s%s%.*s", FG_PRINTED(directory),
                           fg_text_starts(rest, "/") ? "" : "/", FG_PRINTED(rest));
    fg_names_intern(candidates, fg_text_of(path));
    free(path);
}

/* Under a directory it tries the whole path, and then ever less of its start. Many files have the
 * same name, so the name alone comes last, after the path itself. */
static void list_candidates(struct fg_names *candidates, struct fg_text path,
                            struct fg_source_request request)
{
    for (size_t i = 0; i < request.path_count; i++) {
        struct fg_text directory = fg_text_of(request.paths[i]), rest = path;
        if (fg_text_first(directory, '=')) {
            char *old = fg_text_copy(fg_text_take_until(&directory, '='));
            if (fg_text_drop_prefix(&rest, old))
                add_candidate(candidates, directory, rest);
            free(old);
            continue;
        }
        for (; fg_text_first(rest, '/'); fg_text_take_until(&rest, '/'))
            add_candidate(candidates, directory, rest);
    }
    fg_names_intern(candidates, path);
    for (size_t i = 0; i < request.path_count; i++) {
        if (!strchr(request.paths[i], '='))
            add_candidate(candidates, fg_text_of(request.paths[i]), fg_text_basename(path));
    }
}

static enum fg_source_state judge(const struct fg_source_file *file, const struct fg_origin *origin,
                                  struct fg_text text, uint64_t modified)
{
    uint32_t checksum[FG_MD5_SIZE / sizeof(uint32_t)];
    if (file->has_checksum)
        return memcmp(md5_buffer(text.data, text.length, checksum), file->checksum, FG_MD5_SIZE)
                   ? FG_SOURCE_DIFFERS
                   : FG_SOURCE_CURRENT;
    uint64_t ran = file->built ? file->built : origin->start.epoch;
    return ran && modified > ran ? FG_SOURCE_NEWER : FG_SOURCE_CURRENT;
}

static fg_name_id add_line(struct fg_line_table *table, struct fg_text line,
                           struct fg_buffer *shown)
{
    shown->count = 0;
    line = fg_text_trim_end(line);
    size_t i = 0;
    for (;
         i < line.length && (shown->count < MAX_LINE_LENGTH || !fg_starts_character(line.data[i]));
         i++) {
        do
            fg_vector_push(shown, line.data[i] == '\t' ? ' ' : line.data[i]);
        while (line.data[i] == '\t' && shown->count % TAB_WIDTH);
    }
    fg_buffer_printf(shown, "%s", i < line.length ? " ..." : "");
    return fg_line_table_intern(table, fg_buffer_text(shown));
}

/* The ranges are all of one file, in order of their first lines. */
static void add_lines(struct fg_line_table *table, struct fg_text text, const struct wanted *ranges,
                      size_t count)
{
    struct fg_buffer shown = {0};
    fg_text_drop_prefix(&text, FG_BYTE_ORDER_MARK);
    size_t next = 0;
    for (uint32_t number = 1, last = 0; text.length && (next < count || number <= last); number++) {
        struct fg_text line = fg_text_take_until(&text, '\n');
        for (; next < count && ranges[next].first <= number; next++)
            last = FG_MAX(last, ranges[next].last);
        if (number <= last) {
            fg_name_id id = add_line(table, line, &shown);
            fg_map_at(&table->texts, fg_line_key(ranges->file, number))->number = id;
        }
    }
    fg_buffer_free(&shown);
}

static void read_file(struct fg_profile *profile, struct fg_source_request request,
                      const struct wanted *ranges, size_t count, struct fg_names *read)
{
    struct fg_line_table *table = &profile->lines;
    struct fg_source_file *file = fg_line_table_file(table, ranges->file);
    if (file->state != FG_SOURCE_UNREAD && file->state != FG_SOURCE_MISSING)
        return;
    file->state = FG_SOURCE_MISSING;
    struct fg_names candidates = {0};
    struct fg_buffer text = {0};
    list_candidates(&candidates, fg_line_table_name(table, file->path), request);
    for (fg_name_id i = 0; i < candidates.texts.count && file->state == FG_SOURCE_MISSING; i++) {
        uint64_t modified;
        if (!read_text(fg_names_text(&candidates, i).data, &text, &modified))
            continue;
        file->state = judge(file, &profile->origin, fg_buffer_text(&text), modified);
        file->found = fg_line_table_intern(table, fg_names_text(&candidates, i));
        fg_names_intern(read, fg_names_text(&candidates, i));
        add_lines(table, fg_buffer_text(&text), ranges, count);
    }
    fg_buffer_free(&text);
    fg_names_free(&candidates);
}

static bool is_same_stretch(const struct fg_line_sum *a, const struct fg_line_sum *b)
{
    return a->function == b->function && a->module == b->module && a->host == b->host &&
           a->file == b->file;
}

static struct wanted around(fg_name_id file, uint32_t line, uint32_t before, uint32_t after)
{
    return (struct wanted){file, line - FG_MIN(line, before),
                           line + FG_MIN(UINT32_MAX - line, after)};
}

static void list_wanted(struct wanted_list *list, const struct fg_line_table *table,
                        const char *function)
{
    const struct fg_line_sum *sums = table->sums.items;
    for (size_t i = 0; i < table->sums.count; i++) {
        uint32_t before =
            i && is_same_stretch(&sums[i - 1], &sums[i]) ? sums[i].line - sums[i - 1].line : 0;
        uint32_t after = i + 1 < table->sums.count && is_same_stretch(&sums[i], &sums[i + 1])
                             ? sums[i + 1].line - sums[i].line
                             : 0;
        if (!function)
            fg_vector_push(list, around(sums[i].file, sums[i].line, FG_MIN(before, CONTEXT_LINES),
                                        FG_MIN(after, CONTEXT_LINES)));
        else if (fg_text_is(
                     fg_line_table_name(table, sums[i].host ? sums[i].host : sums[i].function),
                     function))
            fg_vector_push(list, around(sums[i].file, sums[i].line, CONTEXT_LINES, CONTEXT_LINES));
    }
    for (size_t i = 0; function && i < table->instructions.count; i++) {
        const struct fg_instruction *row = &table->instructions.items[i];
        if (row->line && fg_text_is(fg_line_table_name(table, row->function), function))
            fg_vector_push(list, around(row->file, row->line, 0, 0));
    }
}

static int by_place(const void *left, const void *right, void *table)
{
    const struct wanted *a = left, *b = right;
    return a->file != b->file ? fg_text_compare(fg_line_table_name(table, a->file),
                                                fg_line_table_name(table, b->file))
                              : FG_COMPARE(a->first, b->first);
}

void fg_read_sources(struct fg_profile *profile, struct fg_source_request request,
                     struct fg_names *read)
{
    struct wanted_list list = {0};
    list_wanted(&list, &profile->lines, request.function);
    if (list.count)
        qsort_r(list.items, list.count, sizeof *list.items, by_place, &profile->lines);
    for (size_t first = 0, end = 0; first < list.count; first = end) {
        while (end < list.count && list.items[end].file == list.items[first].file)
            end++;
        read_file(profile, request, list.items + first, end - first, read);
    }
    free(list.items);
}
