#include "collapse/format/json/firefox_frame.h"

struct tables {
    const struct fg_firefox_file *file;
    const struct fg_firefox_thread *thread;
};

/* NAN if the row is none of the column's, so that lookups can be chained. */
static double cell(struct tables tables, enum fg_firefox_column_id id, double row)
{
    const struct fg_firefox_column *column = fg_firefox_column(tables.file, tables.thread, id);
    return fg_firefox_is_row(row, column->count) ? column->items[(size_t)row] : NAN;
}

/* Fails, and gives the empty text, if there is no such string. */
static bool find_string(struct tables tables, double index, struct fg_text *text)
{
    double id = cell(tables, FG_FIREFOX_STRINGS, index);
    *text = fg_names_text(&tables.file->texts, (fg_name_id)fg_firefox_whole(id));
    return !isnan(id);
}

static const struct fg_firefox_process *process_of(struct tables tables)
{
    return &tables.file->processes.items[tables.thread->process];
}

static bool is_address(struct fg_text name, uint64_t *address)
{
    return fg_text_drop_prefix(&name, "0x") && fg_text_to_hex(name, address);
}

static void set_lib(struct tables tables, struct fg_firefox_frame *frame,
                    struct fg_firefox_lib *lib)
{
    frame->lib = lib;
    frame->module = fg_names_text(&tables.file->texts, lib->path ? lib->path : lib->name);
}

static bool read_processed(struct tables tables, double row, struct fg_firefox_frame *frame)
{
    double function = cell(tables, FG_FIREFOX_FRAME_FUNCTION, row);
    if (!find_string(tables, cell(tables, FG_FIREFOX_FUNCTION_NAME, function), &frame->name))
        return false;
    double source = cell(tables, FG_FIREFOX_FUNCTION_SOURCE, function);
    if (!find_string(tables, cell(tables, FG_FIREFOX_SOURCE_FILE, source), &frame->source))
        find_string(tables, cell(tables, FG_FIREFOX_FUNCTION_FILE, function), &frame->source);
    double lib = cell(tables, FG_FIREFOX_FRAME_LIB, row);
    if (isnan(lib))
        lib = cell(tables, FG_FIREFOX_RESOURCE_LIB,
                   cell(tables, FG_FIREFOX_FUNCTION_RESOURCE, function));
    if (fg_firefox_is_row(lib, process_of(tables)->libs.count))
        set_lib(tables, frame, &process_of(tables)->libs.items[(size_t)lib]);
    else if (lib >= 0)
        return false;
    frame->first_line = fg_firefox_whole(cell(tables, FG_FIREFOX_FUNCTION_LINE, function));
    frame->is_inlined = cell(tables, FG_FIREFOX_FRAME_INLINE_DEPTH, row) > 0;
    double address = cell(tables, FG_FIREFOX_FRAME_ADDRESS, row);
    if (cell(tables, FG_FIREFOX_FUNCTION_IS_JS, function) > 0) {
        frame->kind = FG_FIREFOX_SCRIPT;
    } else if (is_address(frame->name, &frame->address)) {
        frame->kind = FG_FIREFOX_ADDRESS;
        frame->address = address >= 0 ? fg_firefox_whole(address) : frame->address;
        frame->lib = address >= 0 ? frame->lib : NULL;
    } else if (frame->lib) {
        frame->kind = FG_FIREFOX_SYMBOL;
    }
    return true;
}

static int compare_with_lib(const void *key, const void *item)
{
    uint64_t address = *(const uint64_t *)key;
    const struct fg_firefox_lib *lib = item;
    return address < fg_firefox_whole(lib->start) ? -1 : address >= fg_firefox_whole(lib->end);
}

static void place_address(struct tables tables, struct fg_firefox_frame *frame)
{
    const struct fg_firefox_process *process = process_of(tables);
    struct fg_firefox_lib *lib = process->libs.count
                                     ? bsearch(&frame->address, process->libs.items,
                                               process->libs.count, sizeof *lib, compare_with_lib)
                                     : NULL;
    if (!lib)
        return;
    set_lib(tables, frame, lib);
    frame->address += fg_firefox_whole(lib->offset) - fg_firefox_whole(lib->start);
}

/* Removes the separator and the number that end the text, if they do. */
static bool take_last_number(struct fg_text *text, char separator, uint64_t *number)
{
    const char *at = fg_text_last(*text, separator);
    if (!at || !fg_text_to_decimal(fg_text_from(*text, at + 1), number))
        return false;
    *text = fg_text_before(*text, at);
    return true;
}

/* Splits "name (inner)" where the last `opening` is. */
static bool split_last(struct fg_text text, const char *opening, struct fg_text *name,
                       struct fg_text *inner)
{
    if (!fg_text_drop_suffix(&text, ")"))
        return false;
    for (*name = text; name->length; name->length--) {
        if (fg_text_ends(*name, opening)) {
            *inner = fg_text_from(text, fg_text_end(*name));
            return fg_text_drop_suffix(name, opening);
        }
    }
    return false;
}

/* "name (in module)", perhaps followed by " + 12" */
static bool parse_symbol(struct fg_text location, struct fg_firefox_frame *frame)
{
    uint64_t offset;
    struct fg_text name;
    if (take_last_number(&location, ' ', &offset))
        fg_text_drop_suffix(&location, " +");
    if (!split_last(location, " (in ", &name, &frame->module))
        return false;
    frame->name = name;
    return true;
}

/* "name (url:line:column)[source]". Only a label has neither a line nor a source, or has spaces
 * in place of a name. */
static bool parse_script(struct fg_text location, struct fg_firefox_frame *frame)
{
    uint64_t source, line = 0;
    bool has_source = fg_text_drop_suffix(&location, "]");
    if (has_source && !take_last_number(&location, '[', &source))
        return false;
    struct fg_text name, url;
    if (!split_last(location, " (", &name, &url)) {
        if (fg_text_first(location, ' ') && !fg_text_find(location, "> "))
            return false;
        name = FG_TEXT("");
        url = location;
    }
    if (!take_last_number(&url, ':', &line) && !(has_source && fg_text_first(url, ':')))
        return false;
    take_last_number(&url, ':', &line);
    frame->name = name;
    frame->source = url;
    frame->first_line = line ? line : 1;
    return true;
}

/* Gecko has return addresses, which the processed format has moved into the call. */
static bool read_gecko(struct tables tables, double row, bool is_leaf,
                       struct fg_firefox_frame *frame)
{
    if (!find_string(tables, cell(tables, FG_FIREFOX_FRAME_LOCATION, row), &frame->name))
        return false;
    if (is_address(frame->name, &frame->address)) {
        frame->kind = FG_FIREFOX_ADDRESS;
        frame->address -= !is_leaf && frame->address;
        place_address(tables, frame);
    } else if (parse_symbol(frame->name, frame)) {
        frame->kind = FG_FIREFOX_SYMBOL;
    } else if (parse_script(frame->name, frame)) {
        frame->kind = FG_FIREFOX_SCRIPT;
    }
    return true;
}

bool fg_firefox_frame_read(const struct fg_firefox_file *file,
                           const struct fg_firefox_thread *thread, size_t row, bool is_leaf,
                           struct fg_firefox_frame *frame)
{
    struct tables tables = {file, thread};
    *frame = (struct fg_firefox_frame){
        .module = FG_TEXT(""),
        .source = FG_TEXT(""),
        .line = fg_firefox_whole(cell(tables, FG_FIREFOX_FRAME_LINE, (double)row)),
    };
    return file->is_processed ? read_processed(tables, (double)row, frame)
                              : read_gecko(tables, (double)row, is_leaf, frame);
}
