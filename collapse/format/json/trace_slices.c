/* trace_slices.c: nests the events that have durations into stacks. */
#include "base/number.h"
#include "collapse/format/json/trace_file.h"

/* Writers round times, so an overlap of up to this many nanoseconds is not reported. */
enum { ROUNDING = 1000 };

struct defects {
    uint64_t unfinished, unopened, overlapping;
};

/* A B event, while the E events are paired with them. */
struct opening {
    struct fg_trace_slice *slice;
    size_t outer; /* the next that is open and has the same name: an index plus one, or 0 */
};

/* A slice that the sweep is within. */
struct level {
    int64_t end;
    fg_stack_id stack;
};

struct sweep {
    struct fg_importer *importer;
    const struct fg_trace_file *file;
    bool is_inner_first;
    size_t *innermost; /* by name: the open B event, as an index plus one; or 0 */
    struct fg_track track;
    int64_t origin, time; /* of the timeline; and up to which the thread's time is counted */
    FG_VECTOR(struct level) levels;
    struct defects defects;
};

static int by_start(const void *left, const void *right)
{
    const struct fg_trace_slice *a = left, *b = right;
    if (a->thread != b->thread)
        return FG_COMPARE(a->thread, b->thread);
    return a->start != b->start ? FG_COMPARE(a->start, b->start) : FG_COMPARE(a->order, b->order);
}

static int outermost_first(const void *left, const void *right)
{
    const struct fg_trace_slice *a = left, *b = right;
    if (a->start != b->start)
        return FG_COMPARE(a->start, b->start);
    return a->end != b->end ? FG_COMPARE(b->end, a->end) : FG_COMPARE(a->order, b->order);
}

static bool encloses(const struct fg_trace_slice *a, const struct fg_trace_slice *b)
{
    return a->thread == b->thread && a->phase == FG_TRACE_COMPLETE &&
           b->phase == FG_TRACE_COMPLETE && a->start <= b->start && b->end <= a->end;
}

/* Of two slices with the same times, only their order tells which is the outer one. Chrome writes
 * that first, and clang and tsc write it last. */
static bool writes_inner_first(const struct fg_trace_file *file)
{
    const struct fg_trace_slice *slices = file->slices.items;
    int64_t votes = 0;
    for (size_t i = 1; i < file->slices.count; i++)
        votes += encloses(&slices[i], &slices[i - 1]) - encloses(&slices[i - 1], &slices[i]);
    return votes > 0;
}

/* An E event ends the innermost B event of its name, or else the innermost of all. */
static void pair(struct sweep *sweep, struct fg_trace_slice *slices, size_t count)
{
    FG_VECTOR(struct opening) open = {0};
    size_t *innermost = sweep->innermost;
    for (struct fg_trace_slice *slice = slices; slice < slices + count; slice++) {
        if (slice->phase == FG_TRACE_BEGIN) {
            fg_vector_push(&open, (struct opening){slice, innermost[slice->name]});
            innermost[slice->name] = open.count;
        } else if (slice->phase == FG_TRACE_END && !open.count) {
            sweep->defects.unopened++;
        } else if (slice->phase == FG_TRACE_END) {
            size_t same = innermost[slice->name];
            struct opening ended = open.items[(same ? same : open.count) - 1];
            innermost[ended.slice->name] = ended.outer;
            ended.slice->end = slice->start;
            ended.slice->phase = FG_TRACE_COMPLETE;
            ended.slice->order = sweep->is_inner_first ? slice->order : ended.slice->order;
            while (open.count && fg_vector_last(&open).slice->phase == FG_TRACE_COMPLETE)
                open.count--;
        }
    }
    for (size_t i = 0; i < open.count; i++)
        innermost[open.items[i].slice->name] = 0;
    free(open.items);
}

/* Gives the time up to `time` to the innermost slice. */
static void count_until(struct sweep *sweep, int64_t time)
{
    if (sweep->levels.count)
        fg_importer_add_span(sweep->importer, (struct fg_timed_sample){
                                                  .time = (uint64_t)(sweep->time - sweep->origin),
                                                  .weight = (uint64_t)(time - sweep->time),
                                                  .stack = fg_vector_last(&sweep->levels).stack,
                                                  .tid = sweep->track.tid,
                                              });
    sweep->time = time;
}

static void advance(struct sweep *sweep, int64_t time)
{
    for (; sweep->levels.count && fg_vector_last(&sweep->levels).end <= time; sweep->levels.count--)
        count_until(sweep, fg_vector_last(&sweep->levels).end);
    count_until(sweep, time);
}

/* Where a slice outlasts the one that it begins in, the smaller cut is made: to its own end, or to
 * the other's. Returns its end. */
static int64_t fit(struct sweep *sweep, const struct fg_trace_slice *slice)
{
    bool is_unfinished = slice->phase != FG_TRACE_COMPLETE, overlaps = false;
    int64_t end = slice->end;
    while (sweep->levels.count && fg_vector_last(&sweep->levels).end < end) {
        int64_t outer_end = fg_vector_last(&sweep->levels).end;
        int64_t inside = outer_end - slice->start, outside = end - outer_end;
        overlaps |= FG_MIN(inside, outside) > ROUNDING && !is_unfinished;
        if (outside <= inside || is_unfinished)
            end = outer_end;
        else
            sweep->levels.count--;
    }
    sweep->defects.overlapping += overlaps;
    sweep->defects.unfinished += is_unfinished;
    return end;
}

static void enter(struct sweep *sweep, const struct fg_trace_slice *slice)
{
    advance(sweep, slice->start);
    int64_t end = fit(sweep, slice);
    struct fg_text label = fg_names_text(&sweep->file->texts, slice->label);
    fg_stack_id stack = fg_stacks_child(&sweep->importer->profile->stacks,
                                        sweep->levels.count ? fg_vector_last(&sweep->levels).stack
                                                            : sweep->track.root,
                                        fg_importer_label(sweep->importer, label));
    fg_vector_push(&sweep->levels, (struct level){.end = end, .stack = stack});
}

static void add_thread(struct sweep *sweep, struct fg_trace_slice *slices, size_t count)
{
    sweep->track = fg_trace_track(sweep->file, slices->thread, sweep->importer);
    if (sweep->track.root == FG_NO_STACK)
        return;
    int64_t last_time = sweep->file->threads.items[slices->thread].last_time;
    pair(sweep, slices, count);
    for (struct fg_trace_slice *slice = slices; slice < slices + count; slice++) {
        if (slice->phase == FG_TRACE_BEGIN || slice->phase == FG_TRACE_UNFINISHED)
            slice->end = last_time;
        else if (sweep->is_inner_first)
            slice->order = SIZE_MAX - slice->order;
    }
    qsort(slices, count, sizeof *slices, outermost_first);
    for (size_t i = 0; i < count; i++) {
        if (slices[i].phase != FG_TRACE_END)
            enter(sweep, &slices[i]);
    }
    advance(sweep, last_time);
}

static void note_defects(struct fg_profile *profile, struct defects defects)
{
    if (defects.overlapping)
        fg_profile_note(profile, FG_WARNING,
                        "%s event%s overlapped another without nesting in it, so one of the two "
                        "is cut short",
                        fg_number_grouped(defects.overlapping).text,
                        fg_plural(defects.overlapping));
    if (defects.unfinished)
        fg_profile_note(profile, FG_WARNING,
                        "%s event%s did not finish in the trace, and %s drawn up to the thread's "
                        "last event",
                        fg_number_grouped(defects.unfinished).text, fg_plural(defects.unfinished),
                        defects.unfinished == 1 ? "is" : "are");
    if (defects.unopened)
        fg_profile_note(profile, FG_WARNING, "%s event%s began before the trace, and %s left out",
                        fg_number_grouped(defects.unopened).text, fg_plural(defects.unopened),
                        defects.unopened == 1 ? "is" : "are");
}

bool fg_trace_import_slices(struct fg_trace_file *file, struct fg_importer *importer,
                            struct fg_error *error)
{
    struct sweep sweep = {.importer = importer, .file = file, .origin = INT64_MAX};
    struct fg_trace_slice *slices = file->slices.items;
    int64_t end = INT64_MIN;
    for (size_t i = 0; i < file->slices.count; i++) {
        sweep.origin = FG_MIN(sweep.origin, slices[i].start);
        end = FG_MAX(end, slices[i].end);
    }
    if (file->epoch > 0)
        importer->profile->origin.start =
            fg_time_of_day_of((uint64_t)(file->epoch + sweep.origin), 0);
    if (!fg_importer_set_duration(importer, (uint64_t)(end - sweep.origin), error))
        return false;
    sweep.is_inner_first = writes_inner_first(file);
    sweep.innermost = FG_NEW(size_t, file->texts.texts.count);
    fg_vector_sort(&file->slices, by_start);
    for (size_t first = 0, next = 0; first < file->slices.count; first = next) {
        while (next < file->slices.count && slices[next].thread == slices[first].thread)
            next++;
        add_thread(&sweep, slices + first, next - first);
    }
    note_defects(importer->profile, sweep.defects);
    free(sweep.innermost);
    free(sweep.levels.items);
    return true;
}
