#include "render/picture/palette.h"

#include "render/picture/color_map.h"

#include <sys/random.h>

enum family {
    WARM,
    MEMORY,
    IO,
    RED,
    GREEN,
    BLUE,
    AQUA,
    YELLOW,
    PURPLE,
    PINK,
    ORANGE,
    SAND,
    STEEL,
    ICE,
    NAVY,
    GREY,
    STONE
};

static const struct {
    fg_color from, to;
} families[] = {
    [WARM] = {0xf0703c, 0xfbb848},
    [MEMORY] = {0x4cc47a, 0x8fdcb4},
    [IO] = {0x6f94e8, 0x9cc0f6},
    [RED] = {0xe05a54, 0xf88a80},
    [GREEN] = {0x62c060, 0xa4dc7c},
    [BLUE] = {0x6884ec, 0x94acfa},
    [AQUA] = {0x4cbcc0, 0x8adcdc},
    [YELLOW] = {0xd4c444, 0xeee070},
    [PURPLE] = {0xb874dc, 0xdca0f0},
    [ORANGE] = {0xe88428, 0xfca848},
    [SAND] = {0xf6d488, 0xfae4ac},
    [STEEL] = {0x7fa8d8, 0xaccbec},
    /* These two differ from IO in lightness, which the colour-blind see too. */
    [ICE] = {0xc8e0ff, 0xd8eaff},
    [NAVY] = {0x3450b0, 0x3c5cc0},
    [GREY] = {0xb8b4b0, 0xccc8c4},
    [STONE] = {0xdcd2c4, 0xe4dcd0},
    [PINK] = {FG_RUN_QUEUE_COLOR, FG_RUN_QUEUE_COLOR},
};

/* A colour family, and its label in the legend or NULL. */
struct category {
    enum family family;
    const char *label;
};

struct palette {
    const char *name;
    enum family family;
    struct category (*classify)(const struct palette *palette, struct fg_frame frame,
                                struct fg_text name);
};

static struct category classify_uniform(const struct palette *palette, struct fg_frame frame,
                                        struct fg_text name)
{
    (void)frame, (void)name;
    return (struct category){palette->family, NULL};
}

static struct category classify_by_kind(const struct palette *palette, struct fg_frame frame,
                                        struct fg_text name)
{

    if (frame.kind == FG_KIND_STATE && fg_text_is(name, FG_PREEMPTED))
        return (struct category){PURPLE, "preempted"};
    if (frame.kind == FG_KIND_STATE && fg_text_is(name, FG_RUNNABLE))
        return (struct category){PINK, "runnable"};
    if (frame.kind == FG_KIND_WAKER)
        return (struct category){YELLOW, "waker"};
    if (frame.flags & FG_FRAME_WAITING)
        return (struct category){IO, "waiting"};
    if (frame.kind == FG_KIND_STATE)
        return (struct category){NAVY, "blocked"};
    if (frame.kind == FG_KIND_THREAD)
        return (struct category){STONE, "thread"};
    if (frame.flags & (FG_FRAME_UNNAMED | FG_FRAME_CUT))
        return (struct category){GREY, "unnamed or cut"};
    if (frame.kind == FG_KIND_KERNEL)
        return (struct category){palette->family == MEMORY ? STEEL : AQUA, "kernel"};
    if (frame.kind == FG_KIND_JIT)
        return (struct category){palette->family == MEMORY ? YELLOW : GREEN, "interpreted or JIT"};
    if (frame.kind == FG_KIND_INLINED)
        return (struct category){palette->family == IO ? ICE : SAND, "inlined"};
    return (struct category){palette->family, "user"};
}

static struct category classify_chain(const struct palette *palette, struct fg_frame frame,
                                      struct fg_text name)
{
    (void)palette, (void)name;
    return frame.kind == FG_KIND_WAKER ? (struct category){AQUA, "waker"}
                                       : (struct category){BLUE, "off-CPU"};
}

static struct category classify_runtime(struct fg_frame frame, struct fg_text name)
{
    if (frame.kind == FG_KIND_KERNEL)
        return (struct category){ORANGE, "kernel"};
    return fg_text_find(name, "::") ? (struct category){YELLOW, "C++"}
                                    : (struct category){RED, "system"};
}

static struct category classify_java(const struct palette *palette, struct fg_frame frame,
                                     struct fg_text name)
{
    static const char *const packages[] = {"java/", "javax/", "jdk/", "sun/",
                                           "com/",  "org/",   "net/", "io/"};
    bool is_java = frame.kind == FG_KIND_JIT || fg_text_find(name, ":::");
    struct fg_text class = name;
    fg_text_drop_prefix(&class, "L");
    for (size_t i = 0; i < FG_COUNT(packages); i++)
        is_java |= fg_text_starts(class, packages[i]);
    if (frame.kind == FG_KIND_INLINED)
        return (struct category){AQUA, "inlined"};
    return is_java ? (struct category){palette->family, "Java"} : classify_runtime(frame, name);
}

static struct category classify_javascript(const struct palette *palette, struct fg_frame frame,
                                           struct fg_text name)
{
    const char *path = fg_text_first(name, '/');
    if (frame.kind != FG_KIND_JIT && fg_text_find(name, "::"))
        return classify_runtime(frame, name);
    bool has_file = path || (fg_text_ends(name, ")") && fg_text_find(name, " ("));
    if (frame.kind == FG_KIND_JIT ? has_file
                                  : path && fg_text_find(fg_text_from(name, path), ".js"))
        return (struct category){palette->family, "JavaScript"};
    if (frame.kind == FG_KIND_JIT || fg_text_first(name, ':'))
        return (struct category){AQUA, "built-in"};
    return classify_runtime(frame, name);
}

static struct category classify_perl(const struct palette *palette, struct fg_frame frame,
                                     struct fg_text name)
{
    bool is_perl =
        !fg_text_find(name, "::") && (fg_text_find(name, "Perl") || fg_text_find(name, ".pl"));
    return is_perl ? (struct category){palette->family, "Perl"} : classify_runtime(frame, name);
}

static const struct palette palettes[] = {
    {"hot", WARM, classify_by_kind},      {"mem", MEMORY, classify_by_kind},
    {"io", IO, classify_by_kind},         {"wakeup", AQUA, classify_uniform},
    {"chain", BLUE, classify_chain},      {"java", GREEN, classify_java},
    {"js", GREEN, classify_javascript},   {"perl", GREEN, classify_perl},
    {"red", RED, classify_uniform},       {"green", GREEN, classify_uniform},
    {"blue", BLUE, classify_uniform},     {"aqua", AQUA, classify_uniform},
    {"yellow", YELLOW, classify_uniform}, {"purple", PURPLE, classify_uniform},
    {"orange", ORANGE, classify_uniform},
};

const char *fg_palette_name(size_t index)
{
    return index < FG_COUNT(palettes) ? palettes[index].name : NULL;
}

static const struct palette *choose_palette(const struct fg_subject *subject)
{
    const struct fg_profile *profile = subject->profile;
    const char *name = subject->options->palette;
    if (!name)
        name = profile->origin.waits ? "io" : profile->unit == FG_UNIT_BYTES ? "mem" : "hot";
    const struct palette *palette = palettes;
    while (strcmp(palette->name, name) != 0)
        palette++;
    return palette;
}

static fg_color family_color(enum family family, double share)
{
    return fg_color_mix(families[family].from, families[family].to, share);
}

static void add_key(struct fg_coloring *coloring, struct category category)
{
    for (size_t i = 0; category.label && i < coloring->key_count; i++) {
        if (!strcmp(coloring->keys[i].label, category.label))
            return;
    }
    if (category.label)
        coloring->keys[coloring->key_count++] =
            (struct fg_key){family_color(category.family, 0.5), category.label};
}

void fg_coloring_build(struct fg_coloring *coloring, const struct fg_subject *subject,
                       const fg_frame_id *frames, size_t count)
{
    const struct fg_frames *table = &subject->profile->frames;
    const struct fg_render_options *options = subject->options;
    const struct palette *palette = choose_palette(subject);
    *coloring = (struct fg_coloring){.of_frame = FG_NEW(fg_color, table->rows.count)};
    coloring->of_frame[FG_ROOT_FRAME] = 0xe3e0dc;
    uint64_t seed = 0;
    if (options->random_colors && getrandom(&seed, sizeof seed, 0) < 0)
        seed = 1;
    for (size_t i = 0; i < count; i++) {
        if (frames[i] == FG_ROOT_FRAME)
            continue;
        struct fg_text name = fg_frames_name(table, frames[i]);
        struct category category =
            palette->classify(palette, fg_frames_get(table, frames[i]), name);
        /* Other tools separate the two halves of a stack with these. */
        if (fg_text_is(name, "-") || fg_text_is(name, "--"))
            category = (struct category){GREY, NULL};
        uint16_t hash = (uint16_t)fg_hash_pair(fg_hash_text(name), seed);
        fg_color color = family_color(category.family, hash / (double)UINT16_MAX);
        coloring->of_frame[frames[i]] =
            options->color_map ? fg_color_map_keep(options->color_map, table, frames[i], color)
                               : color;
        add_key(coloring, category);
    }
    if (coloring->key_count == 1)
        coloring->key_count = 0;
}
