#include "collapse/format/perf_script/perf_chain.h"

#include "collapse/format/perf_script/inline_finder.h"

/* Addresses that never repeat would make the table as large as the input. */
enum { MAX_KNOWN_LINES = 1 << 20 };

/* A frame usually has the same caller as last time. Each line caches its last caller and the
 * resulting stack, so most lines cost one comparison and no hash lookup. */
struct fg_known_line {
    struct fg_text text;
    fg_name_id next;           /* the line that last followed it */
    fg_stack_id parent, stack; /* its last use as a plain frame; 0 and 0 before any */
    uint64_t address;
    uint32_t first, count; /* its frames in the chain's list */
    fg_name_id position;   /* "file:line", if this is a source line */
    bool is_source_line;
    bool inlined;
    bool expanded; /* its frames include the calls that were inlined into it */
};

void fg_perf_chain_init(struct fg_perf_chain *chain, struct fg_frames *frames,
                        const struct fg_symbol_options *naming)
{
    *chain = (struct fg_perf_chain){.builder = {.frames = frames, .options = naming}};
    if (naming->expand_inlines && !naming->no_inline)
        chain->inline_finder = fg_inline_finder_new(naming);
}

void fg_perf_chain_free(struct fg_perf_chain *chain)
{
    fg_inline_finder_free(chain->inline_finder);
    fg_frame_builder_free(&chain->builder);
    fg_names_free(&chain->texts);
    free(chain->known.items);
    free(chain->frames.items);
    free(chain->lines.items);
}

void fg_perf_chain_clear(struct fg_perf_chain *chain)
{
    chain->lines.count = 0;
    if (chain->known.count > MAX_KNOWN_LINES) {
        fg_names_free(&chain->texts);
        chain->known.count = chain->frames.count = 0;
    }
}

static void append(struct fg_perf_chain *chain, fg_name_id id)
{
    if (chain->lines.count)
        chain->known.items[fg_vector_last(&chain->lines)].next = id;
    fg_vector_push(&chain->lines, id);
}

/* A leaf and a caller at one address have different inlined calls, because a return address points
 * after the call. So when inlines are looked up, a leaf's line gets a separate key. */
static struct fg_text key_of(const struct fg_perf_chain *chain, struct fg_text line)
{
    return chain->inline_finder && !chain->lines.count ? fg_text_trim(line) : line;
}

bool fg_perf_chain_add_known(struct fg_perf_chain *chain, struct fg_text line)
{
    fg_name_id id;
    bool is_known = line.length && fg_names_find(&chain->texts, key_of(chain, line), &id);
    if (is_known)
        append(chain, id);
    return is_known;
}

static void take_expected(struct fg_perf_chain *chain, struct fg_lines *lines)
{
    struct fg_text rest = lines->rest;
    size_t before = chain->lines.count;
    for (fg_name_id id = chain->known.items[fg_vector_last(&chain->lines)].next;;) {
        const struct fg_known_line *line = &chain->known.items[id];
        size_t length = line->text.length;
        if (length >= rest.length || rest.data[length] != '\n' ||
            memcmp(rest.data, line->text.data, length) != 0)
            break;
        fg_vector_push(&chain->lines, id);
        rest = fg_text_from(rest, rest.data + length + 1);
        id = line->next;
    }
    lines->rest = rest;
    lines->number += chain->lines.count - before;
}

bool fg_perf_chain_take_known(struct fg_perf_chain *chain, struct fg_lines *lines)
{
    size_t before = chain->lines.count;
    for (;;) {
        struct fg_text rest = lines->rest;
        if (!fg_perf_chain_add_known(chain, fg_text_trim_end(fg_text_take_until(&rest, '\n'))))
            return chain->lines.count > before;
        lines->rest = rest;
        lines->number++;
        take_expected(chain, lines);
    }
}

static void add_line(struct fg_perf_chain *chain, struct fg_text line, struct fg_known_line known)
{
    fg_name_id id = known.next = fg_names_intern(&chain->texts, key_of(chain, line));
    known.text = fg_names_text(&chain->texts, id);
    if (id == chain->known.count)
        fg_vector_push(&chain->known, known);
    append(chain, id);
}

void fg_perf_chain_add_frame(struct fg_perf_chain *chain, struct fg_text line,
                             const struct fg_perf_frame *frame)
{
    struct fg_known_line known = {.address = frame->address,
                                  .first = (uint32_t)chain->frames.count,
                                  .inlined = frame->inlined};
    enum fg_kind kind = fg_module_kind(frame->module);
    if (!frame->has_module && frame->address >> 56 == 0xff && frame->address != UINT64_MAX)
        kind = FG_KIND_KERNEL;
    /* The cookie of a deferred call chain is printed among the frames, but is not a frame. */
    bool is_cookie = fg_text_is(frame->module, "cookie");
    known.expanded =
        chain->inline_finder && kind == FG_KIND_NATIVE && frame->has_offset &&
        fg_inline_finder_add(chain->inline_finder, &chain->builder, frame->module, frame->symbol,
                             frame->offset, frame->address, !chain->lines.count, &chain->frames);
    if (frame->symbol.length && !is_cookie && !known.expanded)
        fg_frame_builder_add(&chain->builder, frame->symbol, frame->module, kind, &chain->frames);
    else if (!frame->symbol.length && !is_cookie)
        fg_vector_push(&chain->frames, fg_frame_builder_unnamed(&chain->builder, frame->module,
                                                                kind, frame->address));
    known.count = (uint32_t)chain->frames.count - known.first;
    add_line(chain, line, known);
}

void fg_perf_chain_add_source_line(struct fg_perf_chain *chain, struct fg_text line,
                                   struct fg_text position, bool inlined)
{
    struct fg_known_line known = {.is_source_line = true, .inlined = inlined};
    if (chain->builder.options->source_lines)
        known.position = fg_names_intern(&chain->builder.frames->names, position);
    chain->saw_source_lines = true;
    add_line(chain, line, known);
}

/* perf prints no module for an inlined call. Take it from the containing function, which perf
 * prints on a later line with the same address. */
static fg_frame_id as_inlined(struct fg_frames *frames, fg_frame_id id, fg_frame_id container)
{
    struct fg_frame frame = fg_frames_get(frames, id);
    frame.kind = FG_KIND_INLINED;
    frame.module = fg_frames_get(frames, container).module;
    return fg_frames_intern(frames, frame);
}

/* `container` is the line of the function that this one was inlined into, or NULL. */
static fg_stack_id extend(struct fg_perf_chain *chain, struct fg_stacks *stacks, fg_stack_id stack,
                          const struct fg_known_line *line, const struct fg_known_line *container,
                          fg_name_id position)
{
    struct fg_frames *frames = chain->builder.frames;
    for (uint32_t k = 0; k < line->count && !(container && container->expanded); k++) {
        fg_frame_id frame = chain->frames.items[line->first + k];
        if (container)
            frame = as_inlined(frames, frame, fg_stacks_get(stacks, stack).frame);
        if (position && k + 1 == line->count && !line->expanded)
            frame = fg_frames_at_position(frames, frame, fg_names_text(&frames->names, position));
        stack = fg_stacks_child(stacks, stack, frame);
    }
    return stack;
}

fg_stack_id fg_perf_chain_build(struct fg_perf_chain *chain, struct fg_stacks *stacks,
                                fg_stack_id base)
{
    static const struct fg_known_line no_line;
    const struct fg_known_line *source = &no_line, *outer = NULL;
    fg_stack_id stack = base;
    for (size_t i = chain->lines.count; i--;) {
        struct fg_known_line *line = &chain->known.items[chain->lines.items[i]];
        if (line->is_source_line) {
            source = line;
            continue;
        }
        chain->cut_count += !outer && line->address == UINT64_MAX;
        /* If perf omits the containing function, the outermost inlined call replaces it. */
        bool inlined =
            (line->inlined || source->inlined) && outer && outer->address == line->address;
        if (inlined || source->position) {
            stack = extend(chain, stacks, stack, line, inlined ? outer : NULL, source->position);
        } else {
            if (line->parent != stack || !line->stack)
                line->stack = extend(chain, stacks, line->parent = stack, line, NULL, FG_NO_NAME);
            stack = line->stack;
        }
        outer = inlined ? outer : line;
        source = &no_line;
    }
    return stack;
}
