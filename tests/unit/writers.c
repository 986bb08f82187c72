/* writers.c: writing a profile leaves it as it was. */
#include "profile/timeline.h"
#include "render/writer.h"
#include "tests/unit/unit.h"

enum { SAMPLE_COUNT = 200, MILLISECOND = 1000 * 1000, MAX_JOBS = 64 };

struct job {
    const struct fg_writer *writer;
    const struct fg_render_options *options;
};

static const struct fg_render_options variants[] = {
    {.jobs = 1},
    {.jobs = 1, .addresses = true, .chart = true},
    {.jobs = 1, .reverse = true},
    /* Drops samples, shortens the duration, and adds a warning and percentiles. */
    {.jobs = 1, .is_heat_map = true, .heat = {.min = 20, .max_columns = 10}},
};

/* Has all that a writer might want to change: frames that folded text merges, a timeline that is
 * out of order, and fractional weights, which pprof notes. */
static void build_profile(struct fg_profile *profile)
{
    fg_profile_init(profile);
    struct fg_frames *frames = &profile->frames;
    fg_frame_id ids[] = {
        fg_frames_add(frames, FG_TEXT("main"), FG_TEXT("/bin/app"), FG_KIND_NATIVE, 0),
        fg_frames_add(frames, FG_TEXT("main"), FG_TEXT("/bin/other"), FG_KIND_INLINED, 0),
        fg_frames_add(frames, FG_TEXT("z+0x10"), FG_TEXT("/z"), FG_KIND_NATIVE, FG_FRAME_UNNAMED),
        fg_frames_add(frames, FG_TEXT("z+0x20"), FG_TEXT("/z"), FG_KIND_NATIVE, FG_FRAME_UNNAMED),
    };
    for (uint64_t i = 0; i < SAMPLE_COUNT; i++) {
        fg_stack_id caller = fg_stacks_child(&profile->stacks, FG_ROOT_STACK, ids[i % 2]);
        fg_stack_id stack = fg_stacks_child(&profile->stacks, caller, ids[1 + i % 3]);
        fg_timeline_add(profile, i * 37 % SAMPLE_COUNT * MILLISECOND, stack, (i + 1) * 1000);
    }
    fg_profile_recount(profile);
    profile->unit = FG_UNIT_NANOSECONDS;
    profile->decimals = 1;
    profile->origin.timed = profile->origin.waits = true;
    profile->origin.duration = (uint64_t)SAMPLE_COUNT * MILLISECOND;
    fg_profile_note(profile, FG_WARNING, "some samples were lost");
    fg_profile_add_fact(profile, "threads", "2");
}

/* Returns the output, followed by the writer's notes. */
static struct fg_buffer run_job(struct job job, const struct fg_profile *profile)
{
    char *bytes;
    size_t size;
    FILE *stream = open_memstream(&bytes, &size);
    struct fg_notes notes = {0};
    struct fg_error error;
    struct fg_subject subject = {.profile = profile, .options = job.options, .notes = &notes};
    assert_true(job.writer->write(&subject, stream, &error));
    assert_int_equal(fclose(stream), 0);
    assert_true(size > 0);
    struct fg_buffer result = {0};
    fg_buffer_add_bytes(&result, bytes, size);
    for (size_t i = 0; i < notes.count; i++)
        fg_buffer_printf(&result, "note: %s\n", notes.items[i].text);
    fg_notes_free(&notes);
    free(bytes);
    return result;
}

static struct fg_buffer run_alone(struct job job)
{
    struct fg_profile profile;
    build_profile(&profile);
    struct fg_buffer result = run_job(job, &profile);
    fg_profile_free(&profile);
    return result;
}

TEST(every_writer_gives_the_same_bytes_after_any_other)
{
    struct job jobs[MAX_JOBS];
    size_t count = 0;
    for (size_t i = 0; fg_writer_at(i); i++) {
        for (size_t k = 0; k < FG_COUNT(variants); k++) {
            assert_true(count < MAX_JOBS);
            jobs[count++] = (struct job){fg_writer_at(i), &variants[k]};
        }
    }
    struct fg_profile profile;
    build_profile(&profile);
    /* Forwards, and then backwards. */
    for (size_t turn = 0; turn < 2 * count; turn++) {
        struct job job = jobs[turn < count ? turn : 2 * count - 1 - turn];
        struct fg_buffer alone = run_alone(job), shared = run_job(job, &profile);
        if (!fg_text_equal(fg_buffer_text(&alone), fg_buffer_text(&shared)))
            fail_msg("%s differs with variant %td", job.writer->name, job.options - variants);
        fg_buffer_free(&alone);
        fg_buffer_free(&shared);
    }
    assert_int_equal(profile.notes.count, 1);
    assert_int_equal(profile.timeline.items[6].time, 22 * MILLISECOND); /* still out of order */
    fg_profile_free(&profile);
}

static void assert_output_has(struct job job, const char *wanted)
{
    struct fg_buffer result = run_alone(job);
    if (!memmem(result.items, result.count, wanted, strlen(wanted)))
        fail_msg("%s does not write '%s'", job.writer->name, wanted);
    fg_buffer_free(&result);
}

TEST(a_writer_s_notes_reach_the_caller_and_its_warnings_the_file)
{
    struct job heat_map = {&fg_svg_writer, &variants[3]};
    assert_output_has(heat_map, "note: --minlat, --maxlat or --maxcol left out");
    assert_output_has(heat_map, "<warning>--minlat, --maxlat or --maxcol left out");
    assert_output_has(heat_map, "<fact label=\"p99\"");
    assert_output_has((struct job){&fg_pprof_writer, &variants[0]}, "note: pprof has no fractions");
}

TEST(folded_text_merges_the_frames_that_it_cannot_tell_apart)
{
    struct fg_buffer result = run_alone((struct job){&fg_folded_writer, &variants[0]});
    assert_text_is(fg_buffer_text(&result), "main;[z] 1340000\nmain;main 670000\n");
    fg_buffer_free(&result);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_writer_gives_the_same_bytes_after_any_other),
        cmocka_unit_test(a_writer_s_notes_reach_the_caller_and_its_warnings_the_file),
        cmocka_unit_test(folded_text_merges_the_frames_that_it_cannot_tell_apart),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
