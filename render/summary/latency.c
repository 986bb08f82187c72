#include "render/summary/latency.h"

const char *const fg_percentile_names[FG_PERCENTILE_COUNT] = {"p50", "p90", "p99", "max"};
const unsigned fg_percentile_ranks[FG_PERCENTILE_COUNT] = {50, 90, 99, 100};

static int by_duration(const void *left, const void *right)
{
    const struct fg_call *a = left, *b = right;
    return FG_COMPARE(a->duration, b->duration);
}

/* Frames that differ only in their kind or flags are one function. */
static int compare_functions(const struct fg_frames *frames, fg_frame_id left, fg_frame_id right)
{
    struct fg_frame a = fg_frames_get(frames, left), b = fg_frames_get(frames, right);
    return a.name != b.name ? FG_COMPARE(a.name, b.name) : FG_COMPARE(a.module, b.module);
}

static int by_function(const void *left, const void *right, void *frames)
{
    const struct fg_call *a = left, *b = right;
    int order = compare_functions(frames, a->function, b->function);
    return order ? order : by_duration(a, b);
}

static int by_total(const void *left, const void *right)
{
    const struct fg_latency *a = left, *b = right;
    int order = FG_COMPARE(b->total, a->total);
    order = order ? order : fg_text_compare(a->name, b->name);
    return order ? order : fg_text_compare(a->module, b->module);
}

/* The calls are in order of duration. A percentile is the shortest that covers its share. */
static struct fg_latency summarize(const struct fg_call *calls, size_t count)
{
    struct fg_latency latency = {0};
    for (size_t i = 0; i < count; i++) {
        latency.count += calls[i].count;
        latency.total += (double)calls[i].duration * calls[i].count;
    }
    uint64_t seen = 0;
    for (size_t i = 0, next = 0; i < count; i++) {
        seen += calls[i].count;
        while (next < FG_PERCENTILE_COUNT &&
               100 * seen >= fg_percentile_ranks[next] * latency.count)
            latency.percentiles[next++] = calls[i].duration;
    }
    return latency;
}

void fg_latencies_build(struct fg_latencies *latencies, const struct fg_profile *profile)
{
    *latencies = (struct fg_latencies){0};
    const struct fg_frames *frames = &profile->frames;
    size_t count = profile->calls.count;
    if (!count)
        return;
    struct fg_call *calls = FG_NEW(struct fg_call, count);
    memcpy(calls, profile->calls.items, count * sizeof *calls);
    qsort(calls, count, sizeof *calls, by_duration);
    latencies->all = summarize(calls, count);
    qsort_r(calls, count, sizeof *calls, by_function, (void *)frames);
    for (size_t first = 0, end = 0; first < count; first = end) {
        fg_frame_id function = calls[first].function;
        while (end < count && !compare_functions(frames, function, calls[end].function))
            end++;
        struct fg_latency row = summarize(calls + first, end - first);
        row.name = fg_frames_name(frames, function);
        row.module = fg_frames_module(frames, function);
        fg_vector_push(latencies, row);
    }
    fg_vector_sort(latencies, by_total);
    free(calls);
}
