/* compare.c: the command that runs two shell commands until their diff is sure. */
#include "cli/comparison.h"
#include "cli/filter_names.h"
#include "cli/inputs.h"
#include "cli/messages.h"
#include "cli/option.h"

#include "base/number.h"
#include "collapse/aggregate/profile_sink.h"
#include "diff/stopping.h"
#include "diff/timing.h"
#include "profile/merge.h"
#include "profile/rewrite.h"
#include "record/trial.h"
#include "render/summary/description.h"

#include <math.h>

/* Small changes take many samples. The rate is prime, so that it keeps step with no timer. */
enum { DEFAULT_FREQUENCY = 9973, DEFAULT_SECONDS = 60, MAX_OUTPUT_LINES = 20 };

struct experiment {
    const struct fg_settings *settings;
    struct fg_record_options recording;
    struct fg_kernel kernel;
    struct fg_profile comparison;
    uint64_t start_time, budget;
    size_t pairs;
    double parallelism; /* the most CPUs that a warm-up run kept busy */
    bool was_interrupted, is_out_of_time;
    struct fg_error error;
};

static const char *side_name(bool is_baseline)
{
    return is_baseline ? "before" : "after";
}

static void show_output(struct fg_text output)
{
    size_t lines = 0;
    output = fg_text_trim_end(output);
    for (struct fg_text rest = output; rest.length; fg_text_take_until(&rest, '\n'))
        lines++;
    for (; output.length; lines--) {
        struct fg_text line = fg_text_take_until(&output, '\n');
        if (lines <= MAX_OUTPUT_LINES)
            fg_complain("| %.*s", FG_PRINTED(line));
    }
}

/* Returns false if the experiment cannot go on. That is an error unless it `was_interrupted`. */
static bool run_trials(struct experiment *experiment, struct fg_trial *trials, size_t count)
{
    const struct fg_read_options *read = &experiment->settings->read;
    struct fg_session_config config = {
        .options = &experiment->recording,
        .symbols = &read->naming,
        .defaults = {.measure = read->measure,
                     .min_wait = read->min_wait,
                     .wait_state = read->wait_state},
        .weight_field = read->weight_field,
        .jobs = read->jobs,
        .kernel = &experiment->kernel,
    };
    bool done = fg_trials_run(trials, count, &config, &experiment->error);
    for (size_t i = 0; i < count; i++)
        experiment->was_interrupted |= trials[i].was_interrupted;
    for (size_t i = 0; i < count; i++) {
        if (done && trials[i].status && !experiment->was_interrupted) {
            show_output(fg_buffer_text(&trials[i].output));
            done = fg_fail(&experiment->error, "'%s' failed with exit status %d", trials[i].command,
                           trials[i].status);
        }
        fg_buffer_free(&trials[i].output);
    }
    return done && !experiment->was_interrupted;
}

/* As in hyperfine, --prepare is given once for both commands, or once for each. */
static bool prepare(struct experiment *experiment, bool is_baseline)
{
    const struct fg_strings *commands = &experiment->settings->compare.prepare;
    if (!commands->count)
        return true;
    struct fg_trial trial = {commands->items[is_baseline ? 0 : commands->count - 1]};
    return run_trials(experiment, &trial, 1);
}

static const char *command_of(const struct experiment *experiment, bool is_baseline)
{
    return experiment->settings->operands.items[!is_baseline];
}

static bool warm_up(struct experiment *experiment, bool is_baseline)
{
    struct fg_trial trial = {command_of(experiment, is_baseline)};
    fg_show_status("warming up (%s)", side_name(is_baseline));
    if (!prepare(experiment, is_baseline) || !run_trials(experiment, &trial, 1))
        return false;
    experiment->parallelism = fmax(experiment->parallelism, (double)trial.times[FG_CPU_TIME] /
                                                                (double)trial.times[FG_WALL_TIME]);
    return true;
}

static bool add_run(struct experiment *experiment, const struct fg_trial *trial, bool is_baseline)
{
    struct fg_profile *comparison = &experiment->comparison;
    struct fg_filter filter = fg_comparison_early_filter(experiment->settings);
    fg_profile_filter(trial->profile, &filter);
    fg_profile_drop_similar_notes(trial->profile, comparison);
    if (!fg_profile_add_run(comparison, trial->profile, is_baseline, &experiment->error))
        return false;
    memcpy(fg_vector_last(&comparison->runs).times, trial->times, sizeof trial->times);
    return true;
}

/* The order changes from pair to pair (ABBA), so that drift and going first favour neither side. */
static bool run_pair(struct experiment *experiment)
{
    struct fg_read_options read = experiment->settings->read;
    read.keep_timeline = !experiment->pairs; /* Blocks matter only if there is no second pair. */
    bool is_baseline[2] = {experiment->pairs % 2 == 0, experiment->pairs % 2 == 1};
    struct fg_profile profiles[2];
    struct fg_trial trials[2];
    for (size_t i = 0; i < 2; i++) {
        fg_profile_init(&profiles[i]);
        trials[i] = (struct fg_trial){command_of(experiment, is_baseline[i]),
                                      fg_profile_sink_new(&read), &profiles[i]};
    }
    bool done = true;
    if (experiment->settings->compare.together) {
        done = prepare(experiment, true) && prepare(experiment, false) &&
               run_trials(experiment, trials, 2);
    } else {
        for (size_t i = 0; done && i < 2; i++)
            done = prepare(experiment, is_baseline[i]) && run_trials(experiment, &trials[i], 1);
    }
    for (size_t i = 0; i < 2; i++) {
        done = done && add_run(experiment, &trials[i], is_baseline[i]);
        fg_profile_sink_free(trials[i].aggregator);
        fg_profile_free(&profiles[i]);
    }
    experiment->pairs += done;
    return done;
}

static bool is_sure(const struct experiment *experiment)
{
    const double default_resolution = 0.01;
    struct fg_settings looking = *experiment->settings;
    looking.change.alpha = fg_stopping_alpha(looking.change.alpha);
    double resolution = looking.fail_above > 0 ? fmin(looking.fail_above / 100, default_resolution)
                                               : default_resolution;
    struct fg_profile copy;
    struct fg_change look;
    fg_profile_copy(&copy, &experiment->comparison);
    fg_comparison_analyze(&look, &copy, &looking);
    bool is_sure =
        fg_stopping_is_sure(&look, &copy, experiment->settings->change.alpha, resolution);
    fg_change_free(&look);
    fg_profile_free(&copy);
    return is_sure;
}

static void show_progress(const struct experiment *experiment)
{
    struct fg_buffer text = {0};
    fg_buffer_printf(&text, "pair %zu", experiment->pairs + 1);
    if (experiment->settings->compare.runs)
        fg_buffer_printf(&text, " of %u", experiment->settings->compare.runs);
    else
        fg_buffer_printf(&text, ", %s of at most %s",
                         fg_number_duration((double)(fg_now() - experiment->start_time)).text,
                         fg_number_duration((double)experiment->budget).text);
    if (experiment->pairs > 2) {
        struct fg_timing cpu =
            fg_timing_of(&experiment->comparison, FG_CPU_TIME, experiment->settings->change.alpha);
        fg_buffer_printf(&text, ": CPU time %+.1f%% ± %.1f%%", 100 * cpu.change, 100 * cpu.error);
    }
    fg_show_status("%s", fg_buffer_string(&text));
    fg_buffer_free(&text);
}

/* A pair that would overrun the budget is not begun, unless it is the first. */
static bool run_pairs(struct experiment *experiment)
{
    unsigned runs = experiment->settings->compare.runs;
    for (uint64_t first_start = fg_now();;) {
        show_progress(experiment);
        if (!run_pair(experiment))
            return experiment->was_interrupted && experiment->pairs;
        if (runs ? experiment->pairs == runs
                 : fg_stopping_is_due(experiment->pairs) && is_sure(experiment))
            return true;
        uint64_t now = fg_now(), pair_time = (now - first_start) / experiment->pairs;
        if (!runs && now + pair_time - experiment->start_time > experiment->budget)
            return experiment->is_out_of_time = true;
    }
}

static bool run_experiment(struct experiment *experiment)
{
    const struct fg_compare_options *options = &experiment->settings->compare;
    for (unsigned i = 0; i < options->warm_ups; i++) {
        if (!warm_up(experiment, true) || !warm_up(experiment, false))
            return false;
    }
    /* On CPUs of their own the two would meet different noise, so they get only as many as one of
     * them uses. */
    if (options->together && options->warm_ups)
        experiment->recording.confined_cpus = (unsigned)fmax(round(experiment->parallelism), 1);
    return run_pairs(experiment);
}

/* Of the notes that differ only in their numbers, the first run's was kept. */
static void qualify_shares(struct fg_profile *comparison)
{
    for (size_t i = 0; i < comparison->notes.count; i++) {
        char *text = comparison->notes.items[i].text;
        if (!strchr(text, '%'))
            continue;
        comparison->notes.items[i].text = fg_format("%s (the figures are of one run)", text);
        free(text);
    }
}

static void say_timings(const struct experiment *experiment)
{
    const struct fg_change method = {.options = experiment->settings->change};
    struct fg_buffer text = {0};
    for (enum fg_time_kind clock = 0; clock < FG_TIME_KINDS; clock++) {
        fg_describe_timing(&method, &experiment->comparison, clock, &text);
        fg_say("%s: %s", fg_timing_title(clock), fg_buffer_string(&text));
        text.count = 0;
    }
    fg_buffer_free(&text);
}

static void describe(struct experiment *experiment)
{
    struct fg_profile *comparison = &experiment->comparison;
    qualify_shares(comparison);
    free(comparison->origin.command);
    comparison->origin.command = NULL;
    fg_profile_add_fact(comparison, FG_INPUTS_FACT, "'%s' (before) vs '%s' (after)",
                        command_of(experiment, true), command_of(experiment, false));
    fg_name_filters(experiment->settings, comparison);
    if (experiment->was_interrupted)
        fg_profile_note(comparison, FG_HINT,
                        "interrupted; this is the result of %zu pair%s of runs", experiment->pairs,
                        fg_plural(experiment->pairs));
    else if (experiment->is_out_of_time && !fg_stopping_has_looked(experiment->pairs))
        fg_profile_note(comparison, FG_WARNING,
                        "the time ran out after %zu pair%s of runs, which show only large changes; "
                        "give a longer --duration, or --runs 6",
                        experiment->pairs, fg_plural(experiment->pairs));
}

static int compare_and_report(struct fg_destination *destination,
                              const struct fg_settings *settings)
{
    struct experiment experiment = {
        .settings = settings,
        .recording = settings->record,
        .start_time = fg_now(),
        .budget =
            settings->record.duration ? settings->record.duration : DEFAULT_SECONDS * FG_SECOND,
    };
    experiment.recording.duration = 0;
    fg_profile_init(&experiment.comparison);
    bool done = run_experiment(&experiment);
    fg_clear_progress();
    if (done)
        describe(&experiment);
    else if (experiment.was_interrupted)
        fg_error_set(&experiment.error, "interrupted before both commands had been recorded");
    if (done && destination->writer->is_picture)
        say_timings(&experiment);
    struct fg_settings outcome = *settings;
    outcome.compare.was_interrupted = experiment.was_interrupted;
    int status = done ? fg_comparison_report(destination, &outcome, &experiment.comparison)
                      : fg_failed(&experiment.error);
    fg_profile_free(&experiment.comparison);
    fg_kernel_free(&experiment.kernel);
    return status;
}

static bool check_choices(const struct fg_settings *settings, struct fg_error *error)
{
    if (settings->operands.count != 2)
        return fg_fail(error, "name two shell commands, each in quotes: 'BEFORE' 'AFTER'");
    if (settings->compare.prepare.count > 2)
        return fg_fail(error, "give --prepare once for both commands, or once for each");
    if (settings->compare.runs && settings->record.duration)
        return fg_fail(error, "--runs and --duration exclude each other");
    if (settings->compare.together && !settings->compare.warm_ups)
        return fg_fail(error, "--together needs a warm-up, to see how many CPUs the commands use");
    return fg_check_sampling(settings, error) && fg_comparison_check_options(settings, error);
}

static void apply_defaults(struct fg_settings *settings)
{
    struct fg_record_options *record = &settings->record;
    record->events = settings->events.items;
    record->event_count = settings->events.count;
    record->default_frequency = DEFAULT_FREQUENCY;
    /* Two builds often have different names, and so have their threads. */
    if (!fg_option_is_given(settings, "group-by"))
        settings->read.group_by = FG_GROUP_NONE;
    settings->change.scaling = FG_SCALE_NONE;
    settings->change.pairing = settings->compare.together ? FG_PAIRED_TOGETHER : FG_PAIRED_IN_TURN;
}

static int run_compare(struct fg_settings *settings)
{
    struct fg_error error;
    struct fg_destination destination;
    apply_defaults(settings);
    if (!check_choices(settings, &error) ||
        !fg_destination_choose(&destination, &fg_compare_command, settings, &error))
        return fg_misused(&fg_compare_command, &error);
    int status = fg_destination_open(&destination, settings, &error)
                     ? compare_and_report(&destination, settings)
                     : fg_failed(&error);
    fg_destination_close(&destination);
    return status;
}

const struct fg_command fg_compare_command = {
    .name = "compare",
    .operands = "'BEFORE' 'AFTER'",
    .summary = "run two commands until it is sure what changed",
    .examples = "fgraph compare './old input' './new input'\ttimes, and the functions behind them\n"
                "fgraph compare --together ./old ./new -o diff.svg\ton a noisy machine\n"
                "fgraph compare ./old ./new -o pr.md --fail-above 2\ta gate for CI\n",
    .formats = "text svg png markdown json folded",
    .output_stem = "diff",
    .bit = FG_COMPARE_COMMAND,
    .run = run_compare,
};
