#include "render/summary/outline.h"

#include "profile/owners.h"
#include "profile/tree.h"

enum { MIN_SKIPPED = 2 }; /* frames of a chain */

#define CHAIN_SHARE 0.95 /* of its first frame's total, which every frame of a chain has */

enum fate { PRUNED, SKIPPED, SHOWN };

struct node {
    uint64_t total;
    uint32_t position; /* in the tree's preorder, which goes by name */
    fg_stack_id heaviest_child;
    bool is_owner, is_in_chain, is_skippable;
    enum fate fate;
};

struct stack_list {
    fg_stack_id *items;
    size_t count, capacity;
};

struct pruner {
    const struct fg_profile *profile;
    struct node *nodes;       /* by stack */
    struct stack_list ranked; /* those heavy enough to show: the heaviest, and so parents, first */
};

static fg_stack_id parent_of(const struct pruner *pruner, fg_stack_id stack)
{
    return fg_stacks_get(&pruner->profile->stacks, stack).parent;
}

static int by_weight(const void *left, const void *right, void *context)
{
    const struct node *nodes = context;
    const struct node *a = &nodes[*(const fg_stack_id *)left];
    const struct node *b = &nodes[*(const fg_stack_id *)right];
    int order = FG_COMPARE(b->total, a->total);
    return order ? order : FG_COMPARE(a->position, b->position);
}

/* Returns how many stacks under `top` have weight. */
static size_t rank_stacks(struct pruner *pruner, fg_stack_id top, double min_share)
{
    const struct fg_profile *profile = pruner->profile;
    struct fg_tree tree;
    fg_tree_build(&tree, profile);
    uint64_t *totals = fg_profile_totals(profile, &profile->columns[FG_WEIGHTS]);
    size_t count = 0;
    for (uint32_t i = 0; i < tree.count; i++) {
        fg_stack_id id = tree.nodes[i].stack;
        pruner->nodes[id] = (struct node){.total = totals[id], .position = i};
        if (id <= top || !totals[id])
            continue;
        count++;
        if ((double)totals[id] >= min_share * (double)totals[top])
            fg_vector_push(&pruner->ranked, id);
    }
    if (pruner->ranked.count)
        qsort_r(pruner->ranked.items, pruner->ranked.count, sizeof(fg_stack_id), by_weight,
                pruner->nodes);
    free(totals);
    fg_tree_free(&tree);
    return count;
}

/* A wait's chain ends in the scheduler, so the frame that tells most is in its middle. */
static void mark_owners(struct pruner *pruner)
{
    struct fg_ownership *owners = fg_profile_find_owners(pruner->profile);
    for (size_t i = 0; owners && i < pruner->ranked.count; i++) {
        struct fg_ownership own = owners[pruner->ranked.items[i]];
        pruner->nodes[own.owner].is_owner |=
            own.applies &&
            fg_column_get(&pruner->profile->columns[FG_WEIGHTS], pruner->ranked.items[i]);
    }
    free(owners);
}

/* Marks the stacks in [first, end) that are not owners, where enough of them are consecutive. */
static void mark_skippable(struct node *nodes, const fg_stack_id *first, const fg_stack_id *end)
{
    for (const fg_stack_id *at = first; at <= end; at++) {
        if (at < end && !nodes[*at].is_owner)
            continue;
        for (bool is_long = at - first >= MIN_SKIPPED; first < at; first++)
            nodes[*first].is_skippable = is_long;
        first++;
    }
}

static void mark_chains(struct pruner *pruner, size_t head, size_t tail)
{
    struct node *nodes = pruner->nodes;
    for (size_t i = pruner->ranked.count; i--;)
        nodes[parent_of(pruner, pruner->ranked.items[i])].heaviest_child = pruner->ranked.items[i];
    struct stack_list chain = {0};
    for (size_t i = 0; i < pruner->ranked.count; i++) {
        fg_stack_id id = pruner->ranked.items[i];
        double min_total = CHAIN_SHARE * (double)nodes[id].total;
        size_t kept = tail;
        chain.count = 0;
        while (id && !nodes[id].is_in_chain && (double)nodes[id].total >= min_total) {
            nodes[id].is_in_chain = true;
            fg_vector_push(&chain, id);
            kept = nodes[id].is_owner ? 1 : kept; /* only system code follows an owner */
            id = nodes[id].heaviest_child;
        }
        if (chain.count > head + kept)
            mark_skippable(nodes, chain.items + head, chain.items + chain.count - kept);
    }
    free(chain.items);
}

/* A skipped frame has no row for its other children to hang from, so they are pruned. */
static void choose_frames(struct pruner *pruner, size_t max_frames)
{
    for (size_t i = 0, shown = 0; i < pruner->ranked.count && shown < max_frames; i++) {
        fg_stack_id id = pruner->ranked.items[i];
        struct node *node = &pruner->nodes[id], *parent = &pruner->nodes[parent_of(pruner, id)];
        if (parent->fate == PRUNED || (parent->fate == SKIPPED && parent->heaviest_child != id))
            continue;
        node->fate = node->is_skippable ? SKIPPED : SHOWN;
        shown += node->fate == SHOWN;
    }
}

/* A frame that is shown, linked to its children's rows. */
struct link {
    struct fg_outline_row row;
    fg_stack_id first_child, next_sibling; /* the lightest first; FG_ROOT_STACK ends the list */
};

/* Returns a link for each stack, for the caller to free. */
static struct link *link_rows(const struct pruner *pruner, fg_stack_id top)
{
    const struct fg_profile *profile = pruner->profile;
    struct link *links = FG_NEW(struct link, fg_profile_stack_count(profile));
    for (size_t i = 0; i <= pruner->ranked.count; i++) {
        fg_stack_id id = i ? pruner->ranked.items[i - 1] : top;
        if (pruner->nodes[id].fate != SHOWN)
            continue;
        struct fg_outline_row *row = &links[id].row;
        row->frame = fg_stacks_get(&profile->stacks, id).frame;
        row->total = pruner->nodes[id].total;
        row->self = fg_column_get(&profile->columns[FG_WEIGHTS], id);
        row->pruned = row->total - row->self;
        if (id == top)
            continue;
        fg_stack_id parent = parent_of(pruner, id);
        for (; pruner->nodes[parent].fate == SKIPPED; parent = parent_of(pruner, parent))
            row->skipped++;
        row->depth = links[parent].row.depth + 1;
        links[parent].row.pruned -= row->total;
        links[id].next_sibling = links[parent].first_child;
        links[parent].first_child = id;
    }
    return links;
}

static void list_rows(struct fg_outline *outline, struct link *links, fg_stack_id top)
{
    struct stack_list pending = {0};
    fg_vector_push(&pending, top);
    while (pending.count) {
        const struct link *link = &links[pending.items[--pending.count]];
        fg_vector_push(outline, link->row);
        for (fg_stack_id id = link->first_child; id; id = links[id].next_sibling) {
            links[id].row.is_last = id == link->first_child;
            links[id].row.has_siblings = links[link->first_child].next_sibling != FG_ROOT_STACK;
            fg_vector_push(&pending, id);
        }
    }
    free(pending.items);
}

void fg_outline_build(struct fg_outline *outline, const struct fg_profile *profile, fg_stack_id top,
                      struct fg_pruning pruning)
{
    struct pruner pruner = {
        .profile = profile,
        .nodes = FG_NEW(struct node, fg_profile_stack_count(profile)),
    };
    *outline = (struct fg_outline){.frame_count = rank_stacks(&pruner, top, pruning.min_share)};
    if (pruning.keeps_owners)
        mark_owners(&pruner);
    if (pruning.chain_tail && pruner.ranked.count > pruning.max_frames)
        mark_chains(&pruner, pruning.chain_head, pruning.chain_tail);
    pruner.nodes[top].fate = SHOWN;
    choose_frames(&pruner, pruning.max_frames);
    struct link *links = link_rows(&pruner, top);
    list_rows(outline, links, top);
    free(links);
    free(pruner.ranked.items);
    free(pruner.nodes);
}
