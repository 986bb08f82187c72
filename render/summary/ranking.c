#include "render/summary/ranking.h"

#include "diff/verdict.h"

static int compare_ranked(const void *left, const void *right, void *context)
{
    const struct fg_ranked *a = left, *b = right;
    enum fg_extent extent = *(const enum fg_extent *)context;
    int by_self = FG_COMPARE(b->self, a->self);
    int by_total = FG_COMPARE(b->function->total[FG_WEIGHTS], a->function->total[FG_WEIGHTS]);
    int orders[] = {FG_COMPARE(b->shares[extent], a->shares[extent]),
                    extent == FG_SELF ? by_self : by_total, extent == FG_SELF ? by_total : by_self};
    for (size_t i = 0; i < FG_COUNT(orders); i++) {
        if (orders[i])
            return orders[i];
    }
    return FG_COMPARE(a->function, b->function); /* which is by name */
}

void fg_ranking_sort(struct fg_ranking *ranking, enum fg_extent sort_by)
{
    qsort_r(ranking->items, ranking->count, sizeof *ranking->items, compare_ranked, &sort_by);
}

void fg_ranking_build(struct fg_ranking *ranking, const struct fg_subject *subject,
                      enum fg_extent sort_by)
{
    struct fg_tree tree = {0};
    if (!subject->change)
        fg_tree_build(&tree, subject->profile);
    fg_ranking_build_from(ranking, subject, &tree, sort_by);
    fg_tree_free(&tree);
}

void fg_ranking_build_from(struct fg_ranking *ranking, const struct fg_subject *subject,
                           const struct fg_tree *tree, enum fg_extent sort_by)
{
    *ranking = (struct fg_ranking){0};
    const struct fg_change *change = subject->change;
    if (!change) {
        fg_functions_build(&ranking->functions, subject->profile, tree);
        ranking->owned = fg_owned_sum(subject->profile, &ranking->functions);
    }
    const struct fg_functions *functions = change ? &change->functions : &ranking->functions;
    ranking->count = functions->count;
    ranking->items = FG_NEW(struct fg_ranked, ranking->count);
    for (size_t i = 0; i < ranking->count; i++) {
        struct fg_ranked *row = &ranking->items[i];
        row->function = &functions->items[i];
        row->owned = ranking->owned ? &ranking->owned[i] : NULL;
        row->self = row->function->self[FG_WEIGHTS];
        for (enum fg_extent extent = 0; change && extent < FG_EXTENT_COUNT; extent++) {
            row->shares[extent] = fg_change_share(change, subject->profile, i, extent);
            row->is_reported[extent] =
                fg_change_is_reported(change, i, extent, row->shares[extent]);
        }
    }
    fg_ranking_sort(ranking, sort_by);
}

void fg_ranking_prefer_owners(struct fg_ranking *ranking, enum fg_extent sort_by)
{
    if (!ranking->owned)
        return;
    size_t kept = 0;
    for (size_t i = 0; i < ranking->count; i++) {
        struct fg_ranked row = ranking->items[i];
        row.self = row.owned->weight;
        if (row.self || row.owned->is_program || sort_by == FG_TOTAL)
            ranking->items[kept++] = row;
    }
    ranking->count = kept;
    fg_ranking_sort(ranking, sort_by);
}

void fg_ranking_free(struct fg_ranking *ranking)
{
    free(ranking->items);
    free(ranking->owned);
    fg_functions_free(&ranking->functions);
}
