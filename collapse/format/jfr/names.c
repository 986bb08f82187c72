#include "collapse/format/jfr/names.h"

#include "runtime/hotspot/encodings.h"

/* A hidden class ends in an address, a hash or both, as "LambdaForm$MH+0x00007f3c.1234567" does. */
static struct fg_text without_numbers(struct fg_text class)
{
    for (size_t i = class.length; i-- > 1;) {
        char byte = class.data[i];
        if (byte != '/' && byte != '.' && byte != '+')
            continue;
        if (i + 1 == class.length || !fg_is_digit(class.data[i + 1]))
            break;
        class.length = i;
    }
    return class;
}

/* JFR does not record source files. Java's are named after the outermost class. */
static void add_source_file(struct fg_buffer *file, struct fg_text class)
{
    struct fg_text name = fg_text_basename(class);
    const char *nested = name.length ? fg_text_first(fg_text_from(name, name.data + 1), '$') : NULL;
    fg_buffer_add(file, nested ? fg_text_before(class, nested) : class);
    fg_buffer_add(file, FG_TEXT(".java"));
}

static fg_frame_id runtime_frame(struct fg_frame_builder *builder, struct fg_symbol symbol)
{
    struct fg_symbols symbols = {.calls = {.items = &symbol, .count = 1}};
    struct fg_locations locations = {0};
    fg_location_id id = fg_frame_builder_locate_runtime(builder, &symbols, &locations);
    fg_frame_id frame = locations.items[id].function;
    free(locations.items);
    return frame;
}

static fg_frame_id java_frame(struct fg_frame_builder *builder, struct fg_jfr_method method)
{
    struct fg_buffer label = {0}, file = {0};
    struct fg_text class = without_numbers(method.class);
    if (!fg_hotspot_add_class(&label, class))
        add_source_file(&file, class);
    fg_buffer_printf(&label, ".%.*s", FG_PRINTED(method.name));
    fg_hotspot_add_arguments(&label, method.descriptor);
    fg_frame_id frame = runtime_frame(builder, (struct fg_symbol){.name = fg_buffer_text(&label),
                                                                  .file = fg_buffer_string(&file)});
    fg_buffer_free(&label);
    fg_buffer_free(&file);
    return frame;
}

/* async-profiler writes a function as a method of its library, with no type for the result. It has
 * a frame of its own for the missing root of a stack. */
static fg_frame_id native_frame(struct fg_frame_builder *builder, struct fg_jfr_method method)
{
    if (!method.class.length && fg_text_is(method.name, "truncated"))
        return fg_frames_add_spelled(builder->frames, FG_TEXT(FG_TRUNCATED));
    /* Its hooks stand in for the allocator, whose caller owns the bytes. */
    if (fg_text_starts(method.class, "libasyncProfiler") && !fg_text_starts(method.name, "_"))
        fg_text_drop_suffix(&method.name, "_hook");
    builder->list.count = 0;
    fg_frame_builder_add(builder, method.name, method.class,
                         method.is_in_kernel ? FG_KIND_KERNEL : FG_KIND_NATIVE, &builder->list);
    return fg_vector_last(&builder->list);
}

fg_frame_id fg_jfr_method_frame(struct fg_frame_builder *builder, struct fg_jfr_method method)
{
    if (!method.name.length)
        return runtime_frame(builder, (struct fg_symbol){.name = FG_TEXT("[unknown Java]")});
    bool is_java = method.class.length && fg_text_starts(method.descriptor, "(") &&
                   !fg_text_ends(method.descriptor, ")L;");
    return (is_java ? java_frame : native_frame)(builder, method);
}

/* An array's class is named by a descriptor, such as "[[I" or "[Ljava/lang/String;". */
fg_frame_id fg_jfr_class_frame(struct fg_frame_builder *builder, struct fg_text class)
{
    size_t dimensions = 0;
    while (fg_text_drop_prefix(&class, "["))
        dimensions++;
    struct fg_buffer text = {0};
    bool is_primitive = dimensions && !fg_text_drop_prefix(&class, "L");
    if (is_primitive)
        fg_buffer_add(&text, fg_hotspot_take_type(&class));
    else
        fg_hotspot_add_class(&text, without_numbers(fg_text_take_until(&class, ';')));
    while (dimensions--)
        fg_buffer_add(&text, FG_TEXT("[]"));
    struct fg_text name = fg_buffer_text(&text);
    const char *dot = builder->options->signatures ? NULL : fg_text_last(name, '.');
    builder->name.count = 0;
    fg_add_foldable(&builder->name,
                    dot && dot + 1 < fg_text_end(name) ? fg_text_from(name, dot + 1) : name);
    fg_buffer_free(&text);
    return fg_frames_add(builder->frames, fg_buffer_text(&builder->name), FG_TEXT(""),
                         FG_KIND_NATIVE, 0);
}
