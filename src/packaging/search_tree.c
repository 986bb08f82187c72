/* search_tree.c: functions that libelf.a and libdw.a of elfutils 0.192, as in Debian 13, call but
 * do not contain. */
#include <elfutils/version.h>
#include <search.h>
#include <stddef.h>

#if _ELFUTILS_VERSION == 192

/* A lock may follow the root. fgraph needs none, since it also works with versions that lack it. */
struct tree {
    void *root;
};

typedef int comparison(const void *, const void *);
typedef void *operation(const void *key, struct tree *tree, comparison *compare);
typedef void destructor(struct tree *tree, void (*free_node)(void *));

operation eu_tsearch, eu_tfind, eu_tdelete;
destructor eu_tdestroy, eu_search_tree_fini;
void eu_search_tree_init(struct tree *tree);

void *eu_tsearch(const void *key, struct tree *tree, comparison *compare)
{
    return tsearch(key, &tree->root, compare);
}

void *eu_tfind(const void *key, struct tree *tree, comparison *compare)
{
    return tfind(key, &tree->root, compare);
}

void *eu_tdelete(const void *key, struct tree *tree, comparison *compare)
{
    return tdelete(key, &tree->root, compare);
}

void eu_tdestroy(struct tree *tree, void (*free_node)(void *))
{
    tdestroy(tree->root, free_node);
    *tree = (struct tree){NULL};
}

void eu_search_tree_init(struct tree *tree)
{
    *tree = (struct tree){NULL};
}

void eu_search_tree_fini(struct tree *tree, void (*free_node)(void *))
{
    eu_tdestroy(tree, free_node);
}

#endif
