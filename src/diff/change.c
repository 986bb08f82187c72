#include "diff/change.h"

#include "diff/calibration.h"
#include "diff/drift.h"

#include <assert.h>

static void prepare(struct fg_change *change, const struct fg_profile *comparison)
{
    assert(comparison->runs.count >= 2);
    fg_tree_build(&change->tree, comparison);
    fg_functions_build(&change->functions, comparison, &change->tree);
    for (enum fg_extent extent = 0; extent < FG_EXTENT_COUNT; extent++) {
        change->of_function[extent] = FG_NEW(int8_t, change->functions.count);
        change->of_stack[extent] = FG_NEW(int8_t, fg_profile_stack_count(comparison));
    }
}

static struct fg_evidence *gather_evidence(const struct fg_change *change,
                                           const struct fg_profile *comparison)
{
    return fg_evidence_new(comparison, &change->tree, &change->functions, &change->noise,
                           change->omits_preemption);
}

static void test(struct fg_change *change, struct fg_evidence *evidence)
{
    const struct fg_node *nodes = change->tree.nodes;
    for (enum fg_extent extent = 0; extent < FG_EXTENT_COUNT; extent++) {
        for (size_t i = 0; i < change->functions.count; i++)
            change->of_function[extent][i] =
                fg_noise_test(&change->noise, fg_evidence_of_function(evidence, i, extent), NULL);
        int8_t *verdicts = change->of_stack[extent];
        for (size_t i = 0; i < change->tree.count; i++) {
            if (i && extent == FG_TOTAL && fg_evidence_repeats_total(evidence, i))
                verdicts[nodes[i].stack] = verdicts[nodes[i - 1].stack];
            else
                verdicts[nodes[i].stack] =
                    fg_noise_test(&change->noise, fg_evidence_of_node(evidence, i, extent), NULL);
        }
    }
}

void fg_change_analyze(struct fg_change *change, const struct fg_profile *comparison,
                       const struct fg_change_options *options)
{
    *change = (struct fg_change){.options = *options,
                                 .weight = comparison->columns[FG_WEIGHTS].total +
                                           comparison->columns[FG_BASELINE_WEIGHTS].total};
    prepare(change, comparison);
    fg_change_calibrate(change, comparison);
    if (!change->test)
        return;
    struct fg_evidence *evidence = gather_evidence(change, comparison);
    struct fg_count all = fg_evidence_sum(evidence);
    change->noise.whole = all.weight;
    change->events = all.events;
    change->noise.drift =
        options->drift > 0 ? options->drift
                           : fg_drift_estimate(&change->noise, evidence, change->functions.count);
    change->noise.burst =
        options->is_one_recording ? 1 : fg_drift_burst(&change->noise, all.events);
    test(change, evidence);
    fg_evidence_free(evidence);
}

void fg_change_analyze_part(struct fg_change *change, const struct fg_profile *part,
                            const struct fg_change *whole)
{
    *change = *whole;
    change->is_part = true;
    prepare(change, part);
    change->lacks_stacks |=
        part->columns[FG_WEIGHTS].total + part->columns[FG_BASELINE_WEIGHTS].total < whole->weight;
    change->noise.runs = FG_NEW(struct fg_noise_run, whole->noise.run_count);
    memcpy(change->noise.runs, whole->noise.runs,
           whole->noise.run_count * sizeof *whole->noise.runs);
    if (!change->test)
        return;
    struct fg_evidence *evidence = gather_evidence(change, part);
    test(change, evidence);
    fg_evidence_free(evidence);
}

void fg_change_free(struct fg_change *change)
{
    free(change->noise.runs);
    fg_tree_free(&change->tree);
    fg_functions_free(&change->functions);
    for (enum fg_extent extent = 0; extent < FG_EXTENT_COUNT; extent++) {
        free(change->of_function[extent]);
        free(change->of_stack[extent]);
    }
}

const char *fg_test_name(enum fg_test test)
{
    return (const char *[]){"none", "samples", "runs"}[test];
}
