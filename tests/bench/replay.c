/* replay: records a command, and then replays its samples as if 256 CPUs had made them.
 *
 *     replay COMMAND...
 *
 * It prints the time for each sample, from the drained records to the summed stacks, with ever more
 * threads. The part that is left to one thread bounds the gain from more of them. */
#include "base/parallel.h"
#include "collapse/aggregate/profile_sink.h"
#include "record/perf_events/sampler.h"

#include <stdio.h>

enum { CPUS = 256, SAMPLES_PER_CPU = 10, BATCHES = 40 };

struct bench {
    struct fg_pipeline pipeline;
    struct fg_pins pins;
    struct fg_child child;
    struct fg_sampler *sampler;
    struct fg_buffer bytes; /* of the samples */
    FG_VECTOR(struct fg_text) samples;
};

/* Exits are left out, so that the processes stay alive for the replay. */
static void capture(struct bench *bench)
{
    const struct fg_batch *drained = fg_drain_take(bench->sampler->drain);
    struct fg_batch kept = {0};
    for (size_t i = 0; i < drained->count; i++) {
        struct fg_text records = drained->items[i];
        for (struct fg_perf_record record; fg_perf_record_take(&records, false, &record);) {
            if (record.type == PERF_RECORD_SAMPLE)
                fg_buffer_add(&bench->bytes, record.bytes);
            if (record.type != PERF_RECORD_EXIT)
                fg_vector_push(&kept, record.bytes);
        }
    }
    fg_intake_add(&bench->sampler->intake, &kept);
    free(kept.items);
}

static double thread_seconds(void)
{
    struct timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return (double)fg_nanoseconds(time) / 1e9;
}

/* Neighbouring samples go to different CPUs, so that all have to be merged. */
static void replay(struct bench *bench, unsigned jobs)
{
    const size_t batch_size = (size_t)CPUS * SAMPLES_PER_CPU;
    struct fg_intake *intake = &bench->sampler->intake;
    struct fg_batch batch = {0};
    intake->jobs = jobs;
    uint64_t start = fg_now(), before = bench->pipeline.recording.samples;
    double own_start = thread_seconds();
    for (size_t first = 0; first < BATCHES * batch_size; first += batch_size) {
        batch.count = 0;
        for (size_t i = 0; i < batch_size; i++) {
            size_t index = first + i % SAMPLES_PER_CPU * CPUS + i / SAMPLES_PER_CPU;
            fg_vector_push(&batch, bench->samples.items[index % bench->samples.count]);
        }
        fg_intake_add(intake, &batch);
        fg_intake_flush(intake);
    }
    double count = (double)(bench->pipeline.recording.samples - before);
    double each = (double)(fg_now() - start) / 1e3 / count;
    printf("%7u %13.2f %16.2f %18.0f\n", jobs, each, 1e6 * (thread_seconds() - own_start) / count,
           1e6 / each / 999);
    free(batch.items);
}

static bool run(struct bench *bench, struct fg_source_context *context, struct fg_error *error)
{
    struct fg_source *source = fg_sampling_source_new(context);
    bench->sampler = (struct fg_sampler *)source;
    if (!fg_child_hold(&bench->child, context->options, error) || !source->ops->open(source, error))
        return false;
    fg_pipeline_begin(&bench->pipeline);
    source->ops->start(source);
    if (!fg_child_release(&bench->child, error))
        return false;
    while (fg_child_wait(&bench->child, FG_SECOND / 100))
        capture(bench);
    struct fg_text bytes = fg_buffer_text(&bench->bytes);
    for (struct fg_perf_record record; fg_perf_record_take(&bytes, false, &record);)
        fg_vector_push(&bench->samples, record.bytes);
    if (!bench->samples.count)
        return fg_fail(error, "the command gave no samples");
    printf("%zu samples of %zu bytes on average\n", bench->samples.count,
           bench->bytes.count / bench->samples.count);
    printf("threads  µs a sample  µs of the first  busy CPUs at 999 Hz\n");
    for (unsigned jobs = 1; jobs <= FG_MAX(fg_parallel_cpus(), 8); jobs *= 2)
        replay(bench, jobs);
    return true;
}

int main(int count, char **words)
{
    static struct bench bench;
    struct fg_read_options read = {.jobs = 1};
    struct fg_record_options options = {.command = words + 1};
    struct fg_source_context context = {.options = &options,
                                        .child = &bench.child,
                                        .pipeline = &bench.pipeline,
                                        .pins = &bench.pins};
    struct fg_error error = {.message = "usage: replay COMMAND..."};
    struct fg_dsos *dsos = &bench.pipeline.dsos;
    if (count > 1 && fg_pipeline_init(&bench.pipeline, &read.naming, &error)) {
        dsos->is_live = dsos->is_own = dsos->kernel.is_running = true;
        fg_pins_init(&bench.pins, dsos);
        fg_pipeline_add_sink(&bench.pipeline, fg_profile_sink_new(&read));
        if (run(&bench, &context, &error))
            return 0;
    }
    fprintf(stderr, "replay: %s\n", error.message);
    return 1;
}
