#include "diff/evidence.h"

#include <math.h>

struct observation {
    struct fg_count count;
    size_t part;
};

/* Nodes are in preorder, so the observations of a subtree are one range. */
struct node {
    size_t first;                   /* of its observations, which end at the next node's first */
    uint32_t end;                   /* the node after its last descendant */
    uint32_t next[FG_EXTENT_COUNT]; /* the next node of the same function's weight, or 0 */
};

struct fg_evidence {
    const struct fg_profile *profile;
    const struct fg_tree *tree;
    struct observation *observations;
    struct node *nodes;                  /* with one more, which marks the end */
    uint32_t (*firsts)[FG_EXTENT_COUNT]; /* by function: its first node, or 0 */
    struct fg_count *tally;
    size_t part_count;
};

static struct fg_count count_of(const struct fg_noise *noise, const struct fg_run *run,
                                double period, struct fg_run_entry entry)
{
    double samples = fmax((double)(entry.samples - entry.unobserved), 1);
    if (noise->has_sizes)
        return (struct fg_count){samples, (double)entry.weight};
    /* A sample, however long its period, is the evidence of at most two. */
    double effective =
        fmin((double)entry.weight / period, run->has_samples ? 2 * samples : INFINITY);
    return (struct fg_count){effective, effective};
}

static void gather(struct fg_evidence *evidence, const struct fg_noise *noise,
                   bool omits_preemption)
{
    const struct fg_profile *profile = evidence->profile;
    const struct fg_run *runs = profile->runs.items;
    /* By stack: first how many entries it has, and then where its next observation goes. */
    size_t *places = FG_NEW(size_t, fg_profile_stack_count(profile)), count = 0;
    for (size_t r = 0; r < profile->runs.count; r++) {
        for (size_t i = 0; i < runs[r].entries.count; i++)
            places[runs[r].entries.items[i].stack]++;
    }
    bool *is_wanted = FG_NEW(bool, fg_profile_stack_count(profile));
    for (size_t i = 0; i < evidence->tree->count; i++) {
        fg_stack_id stack = evidence->tree->nodes[i].stack;
        is_wanted[stack] = !omits_preemption || !fg_profile_is_preemption(profile, stack);
        evidence->nodes[i].first = count;
        count += is_wanted[stack] ? places[stack] : 0;
        places[stack] = evidence->nodes[i].first;
    }
    evidence->nodes[evidence->tree->count].first = count;
    evidence->observations = FG_NEW(struct observation, count);
    for (size_t r = 0; r < profile->runs.count; r++) {
        for (size_t i = 0; i < runs[r].entries.count; i++) {
            struct fg_run_entry entry = runs[r].entries.items[i];
            size_t part = fg_noise_has_replicates(noise) ? r : r * runs[0].blocks + entry.block;
            if (is_wanted[entry.stack])
                evidence->observations[places[entry.stack]++] = (struct observation){
                    count_of(noise, &runs[r], noise->runs[r].period, entry), part};
        }
    }
    free(is_wanted);
    free(places);
}

static void link_nodes(struct fg_evidence *evidence, const struct fg_functions *functions)
{
    const struct fg_tree *tree = evidence->tree;
    struct node *nodes = evidence->nodes;
    for (uint32_t i = (uint32_t)tree->count; i--;) {
        uint32_t end = i + 1;
        while (end < tree->count && tree->nodes[end].depth > tree->nodes[i].depth)
            end = nodes[end].end;
        nodes[i].end = end;
        for (enum fg_extent extent = 0; extent < FG_EXTENT_COUNT; extent++) {
            uint32_t function = (extent == FG_SELF ? functions->of_self
                                                   : functions->of_total)[tree->nodes[i].stack];
            if (function == FG_NO_FUNCTION)
                continue;
            nodes[i].next[extent] = evidence->firsts[function][extent];
            evidence->firsts[function][extent] = i;
        }
    }
}

struct fg_evidence *fg_evidence_new(const struct fg_profile *comparison, const struct fg_tree *tree,
                                    const struct fg_functions *functions,
                                    const struct fg_noise *noise, bool omits_preemption)
{
    struct fg_evidence *evidence = FG_NEW(struct fg_evidence, 1);
    *evidence = (struct fg_evidence){
        .profile = comparison,
        .tree = tree,
        .nodes = FG_NEW(struct node, tree->count + 1),
        .firsts = fg_allocate(functions->count, sizeof *evidence->firsts),
        .tally = FG_NEW(struct fg_count, fg_noise_part_count(noise)),
        .part_count = fg_noise_part_count(noise),
    };
    gather(evidence, noise, omits_preemption);
    link_nodes(evidence, functions);
    return evidence;
}

void fg_evidence_free(struct fg_evidence *evidence)
{
    free(evidence->observations);
    free(evidence->nodes);
    free(evidence->firsts);
    free(evidence->tally);
    free(evidence);
}

struct fg_count fg_evidence_sum(const struct fg_evidence *evidence)
{
    struct fg_count sum = {0};
    for (size_t i = 0; i < evidence->nodes[evidence->tree->count].first; i++) {
        sum.events += evidence->observations[i].count.events;
        sum.weight += evidence->observations[i].count.weight;
    }
    return sum;
}

static void add_node(struct fg_evidence *evidence, size_t node, enum fg_extent extent)
{
    const struct node *nodes = evidence->nodes;
    size_t end = nodes[extent == FG_SELF ? node + 1 : nodes[node].end].first;
    for (size_t i = nodes[node].first; i < end; i++) {
        const struct observation *observation = &evidence->observations[i];
        evidence->tally[observation->part].events += observation->count.events;
        evidence->tally[observation->part].weight += observation->count.weight;
    }
}

const struct fg_count *fg_evidence_of_function(struct fg_evidence *evidence, size_t function,
                                               enum fg_extent extent)
{
    memset(evidence->tally, 0, evidence->part_count * sizeof *evidence->tally);
    for (uint32_t node = evidence->firsts[function][extent]; node;
         node = evidence->nodes[node].next[extent])
        add_node(evidence, node, extent);
    return evidence->tally;
}

static bool is_charged(const struct fg_evidence *evidence, size_t node)
{
    return fg_profile_is_charged(evidence->profile, evidence->tree->nodes[node].stack);
}

const struct fg_count *fg_evidence_of_node(struct fg_evidence *evidence, size_t node,
                                           enum fg_extent extent)
{
    memset(evidence->tally, 0, evidence->part_count * sizeof *evidence->tally);
    if (extent == FG_TOTAL || is_charged(evidence, node)) {
        add_node(evidence, node, FG_TOTAL);
        return evidence->tally;
    }
    add_node(evidence, node, FG_SELF);
    for (size_t child = node + 1; child < evidence->nodes[node].end;
         child = evidence->nodes[child].end) {
        if (is_charged(evidence, child))
            add_node(evidence, child, FG_TOTAL);
    }
    return evidence->tally;
}

bool fg_evidence_repeats_total(const struct fg_evidence *evidence, size_t node)
{
    const struct node *nodes = evidence->nodes;
    return nodes[node].first == nodes[node - 1].first && nodes[node].end == nodes[node - 1].end;
}
