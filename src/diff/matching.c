#include "diff/matching.h"

#include "profile/rewrite.h"
#include "profile/v8.h"

static size_t count_bytes(struct fg_text text, const char *bytes)
{
    size_t count = 0;
    while (count < text.length && text.data[count] && strchr(bytes, text.data[count]))
        count++;
    return count;
}

#define DIGITS "0123456789"
#define HEX_DIGITS DIGITS "abcdefABCDEF"

/* Drops the last `separator` and what follows, if that is `min_length` or more characters, all from
 * `bytes`. */
static bool drop_number(struct fg_text *name, char separator, const char *bytes, size_t min_length)
{
    const char *at = fg_text_last(*name, separator);
    struct fg_text number = at ? fg_text_from(*name, at + 1) : FG_TEXT("");
    if (at == name->data || number.length < min_length ||
        count_bytes(number, bytes) < number.length)
        return false;
    *name = fg_text_before(*name, at);
    return true;
}

/* GCC and LLVM name the copies of a function as "parse.isra.0.cold" or "parse [clone .part.3]". */
static struct fg_text without_clone_suffixes(struct fg_text name)
{
    static const char *const suffixes[] = {" [clone .", " (.llvm.",    ".isra",       ".constprop",
                                           ".part",     ".cold",       ".llvm",       ".lto_priv",
                                           ".__uniq",   ".localalias", ".specialized"};
    for (size_t i = 0; i < FG_COUNT(suffixes); i++) {
        const char *at = fg_text_find(name, suffixes[i]);
        if (!at || at == name.data)
            continue;
        struct fg_text rest = fg_text_from(name, at + strlen(suffixes[i]));
        bool is_numbered = fg_text_drop_prefix(&rest, ".") && count_bytes(rest, DIGITS);
        if (suffixes[i][0] == ' ' || is_numbered || (!rest.length && fg_text_ends(name, ".cold")))
            name = fg_text_before(name, at);
    }
    return name;
}

static struct fg_text without_rust_hash(struct fg_text name)
{
    struct fg_text path = name;
    bool is_mangled = fg_text_starts(path, "_ZN") && fg_text_drop_suffix(&path, "E");
    bool has_hash = drop_number(&path, 'h', HEX_DIGITS, 16) &&
                    fg_text_drop_suffix(&path, is_mangled ? "17" : "::");
    return has_hash ? path : name;
}

/* V8 writes "JS:*parse /app/main.js:12:3", with a mark for the tier. The position moves with any
 * edit, but is all that an anonymous function has. .NET ends a name with its tier. */
static struct fg_text without_tier(struct fg_buffer *stable, struct fg_text name)
{
    static const char *const tiers[] = {"[QuickJitted]", "[MinOptJitted]", "[PreJIT]",
                                        "[Optimized",    "[Instrumented",  "[Tier"};
    struct fg_text function = name;
    if (fg_v8_drop_tag(&function) == FG_V8_FUNCTION) {
        fg_buffer_add(stable, FG_TEXT("JS:"));
        while (!fg_text_starts(function, " ") && drop_number(&function, ':', DIGITS, 1))
            ;
        return function;
    }
    for (size_t i = 0; i < FG_COUNT(tiers) && fg_text_ends(name, "]"); i++) {
        const char *at = fg_text_find(name, tiers[i]);
        if (at && at != name.data)
            return fg_text_before(name, at);
    }
    return name;
}

/* Where a marker is followed by one of `bytes`, those are left out. */
struct varying_part {
    const char *marker, *bytes, *replacement;
    bool starts_word; /* "640x480" holds no address */
};

static void add_without(struct fg_buffer *stable, struct fg_text name,
                        const struct varying_part *parts, size_t count)
{
    for (const char *start = name.data; name.length;) {
        size_t taken = 0;
        bool after_digit = name.data > start && fg_is_digit(name.data[-1]);
        for (size_t i = 0; i < count && !taken; i++) {
            struct fg_text rest = name;
            if (name.data[0] != parts[i].marker[0] || (after_digit && parts[i].starts_word) ||
                !fg_text_drop_prefix(&rest, parts[i].marker) || !count_bytes(rest, parts[i].bytes))
                continue;
            taken = strlen(parts[i].marker) + count_bytes(rest, parts[i].bytes);
            fg_buffer_add(stable, fg_text_of(parts[i].replacement));
        }
        if (!taken)
            fg_vector_push(stable, name.data[taken++]);
        name = fg_text_from(name, name.data + taken);
    }
}

void fg_stable_name(struct fg_buffer *stable, struct fg_text name)
{
    static const struct varying_part parts[] = {
        {"+0x", HEX_DIGITS, ""},           {"0x", HEX_DIGITS, "0x...", true},
        {"[perf-", DIGITS, "[perf-PID"},   {"[jitted-", DIGITS "-", "[jitted"},
        {"$$Lambda$", DIGITS, "$$Lambda"},
    };
    struct fg_text unnamed = name;
    if (fg_text_starts(name, "[") && fg_text_drop_suffix(&unnamed, ">]") &&
        drop_number(&unnamed, '<', HEX_DIGITS, 1)) {
        add_without(stable, fg_text_trim_end(unnamed), parts, FG_COUNT(parts));
        fg_vector_push(stable, ']');
        return;
    }
    const char *version = fg_text_first(name, '@');
    if (version && fg_text_find(fg_text_from(name, version), "GLIBC"))
        name = fg_text_before(name, version);
    name = without_rust_hash(without_clone_suffixes(without_tier(stable, name)));
    add_without(stable, name, parts, FG_COUNT(parts));
}

/* A thread is "nginx-4312" or "nginx-4312/4315", with "?" for an unknown id. */
static struct fg_text without_ids(struct fg_text name)
{
    struct fg_text comm = name;
    bool has_tid = drop_number(&comm, '/', DIGITS "?", 1);
    bool has_pid = drop_number(&comm, '-', DIGITS "?", has_tid ? 1 : 3);
    return has_pid && !fg_text_is(comm, "cpu") ? comm : name;
}

static bool has_both_ids(struct fg_text name)
{
    return drop_number(&name, '/', DIGITS "?", 1) && drop_number(&name, '-', DIGITS "?", 1);
}

enum { BEFORE = 1, AFTER = 2, BOTH = BEFORE | AFTER };

/* What is known of a name that stacks start with. */
struct root {
    uint8_t sides;
    bool is_thread, has_ids;
};

/* Returns a row for each name, for the caller to free. */
static struct root *list_roots(const struct fg_profile *profile)
{
    struct root *roots = FG_NEW(struct root, profile->frames.names.texts.count);
    uint8_t *sides = FG_NEW(uint8_t, fg_profile_stack_count(profile));
    for (fg_stack_id id = (fg_stack_id)fg_profile_stack_count(profile) - 1; id; id--) {
        struct fg_stack stack = fg_stacks_get(&profile->stacks, id);
        sides[id] |= fg_column_get(&profile->columns[FG_BASELINE_WEIGHTS], id) ? BEFORE : 0;
        sides[id] |= fg_column_get(&profile->columns[FG_WEIGHTS], id) ? AFTER : 0;
        sides[stack.parent] |= sides[id];
        if (stack.parent != FG_ROOT_STACK)
            continue;
        struct fg_frame frame = fg_frames_get(&profile->frames, stack.frame);
        roots[frame.name].sides |= sides[id];
        roots[frame.name].is_thread |= frame.kind == FG_KIND_THREAD ||
                                       has_both_ids(fg_frames_name(&profile->frames, stack.frame));
    }
    free(sides);
    return roots;
}

static bool may_have_ids(struct root root)
{
    return root.is_thread || root.sides == BEFORE || root.sides == AFTER;
}

/* Folded text does not mark threads, and "sha-256" looks like one. There a number is taken for an
 * id only if the root has no match on the other side with it, and has one without it. */
static void find_ids(struct root *roots, const struct fg_names *names)
{
    struct fg_names comms = {0};
    fg_name_id *comm_of = FG_NEW(fg_name_id, names->texts.count);
    uint8_t *sides_of_comm = FG_NEW(uint8_t, names->texts.count);
    for (fg_name_id id = 0; id < names->texts.count; id++) {
        if (!may_have_ids(roots[id]))
            continue;
        comm_of[id] = fg_names_intern(&comms, without_ids(fg_names_text(names, id)));
        sides_of_comm[comm_of[id]] |= roots[id].sides;
    }
    for (fg_name_id id = 0; id < names->texts.count; id++) {
        if (may_have_ids(roots[id]))
            roots[id].has_ids = roots[id].is_thread || sides_of_comm[comm_of[id]] == BOTH;
    }
    free(sides_of_comm);
    free(comm_of);
    fg_names_free(&comms);
}

struct matching {
    fg_name_id *names;       /* by frame: its stable name */
    struct fg_frame *chosen; /* by twice the stable name, plus one for a wait */
};

static size_t slot_of(const struct matching *matching, const struct fg_frames *frames,
                      fg_frame_id id)
{
    return 2 * (size_t)matching->names[id] + !!(fg_frames_get(frames, id).flags & FG_FRAME_WAITING);
}

/* An offset names the same function wherever the build is the same. In a saved comparison, only
 * such offsets are left. */
static bool has_stable_offsets(const struct fg_profile *profile, fg_frame_id id)
{
    return profile->origin.judged.scale > 0 ||
           fg_builds_has_one(&profile->builds, fg_frames_module(&profile->frames, id));
}

static fg_name_id stable_name_of(struct fg_profile *profile, fg_frame_id id, bool has_ids,
                                 struct fg_buffer *stable)
{
    struct fg_frames *frames = &profile->frames;
    struct fg_text name = fg_frames_name(frames, id);
    bool is_offset =
        fg_frames_get(frames, id).flags & FG_FRAME_UNNAMED && !fg_text_starts(name, "[");
    if (is_offset && has_stable_offsets(profile, id))
        return fg_frames_get(frames, id).name;
    stable->count = 0;
    if (is_offset)
        fg_vector_push(stable, '[');
    fg_stable_name(stable, has_ids ? without_ids(name) : name);
    if (is_offset)
        fg_vector_push(stable, ']');
    return fg_names_intern(&frames->names, fg_buffer_text(stable));
}

/* Frames that share a name are replaced by the one with the most specific module and kind. */
static bool is_more_specific(const struct fg_frames *frames, struct fg_frame a, struct fg_frame b)
{
    int order = fg_text_compare(fg_names_text(&frames->names, a.module),
                                fg_names_text(&frames->names, b.module));
    if (order)
        return order > 0;
    if ((a.kind == FG_KIND_INLINED) != (b.kind == FG_KIND_INLINED))
        return b.kind == FG_KIND_INLINED;
    return a.kind != b.kind ? a.kind > b.kind : a.flags > b.flags;
}

static fg_frame_id matched_frame(struct fg_frames *frames, fg_frame_id id, void *context)
{
    const struct matching *matching = context;
    return fg_frames_intern(frames, matching->chosen[slot_of(matching, frames, id)]);
}

void fg_profile_match_frames(struct fg_profile *profile)
{
    struct fg_frames *frames = &profile->frames;
    size_t count = frames->rows.count;
    struct root *roots = list_roots(profile);
    find_ids(roots, &frames->names);
    size_t max_names = frames->names.texts.count + count; /* each frame may add one */
    struct matching matching = {FG_NEW(fg_name_id, count), FG_NEW(struct fg_frame, 2 * max_names)};
    struct fg_buffer stable = {0};
    for (fg_frame_id id = 1; id < count; id++) {
        struct fg_frame frame = fg_frames_get(frames, id);
        frame.name = matching.names[id] =
            stable_name_of(profile, id, roots[frame.name].has_ids, &stable);
        struct fg_frame *chosen = &matching.chosen[slot_of(&matching, frames, id)];
        if (chosen->name != frame.name || is_more_specific(frames, frame, *chosen))
            *chosen = frame;
    }
    fg_profile_map_frames(profile, matched_frame, &matching);
    fg_buffer_free(&stable);
    free(roots);
    free(matching.names);
    free(matching.chosen);
}

static fg_frame_id stripped_frame(struct fg_frames *frames, fg_frame_id id, void *context)
{
    static const struct varying_part address = {"0x", HEX_DIGITS, "0x..."};
    struct fg_buffer *name = context;
    struct fg_frame frame = fg_frames_get(frames, id);
    name->count = 0;
    add_without(name, fg_frames_name(frames, id), &address, 1);
    frame.name = fg_names_intern(&frames->names, fg_buffer_text(name));
    return fg_frames_intern(frames, frame);
}

void fg_profile_strip_addresses(struct fg_profile *profile)
{
    struct fg_buffer name = {0};
    fg_profile_map_frames(profile, stripped_frame, &name);
    fg_buffer_free(&name);
}
