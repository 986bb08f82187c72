#include "process/address_space.h"

#include <assert.h>

/* A node of an AVL tree. Each function below that is given a tree takes over the caller's reference
 * to it, and returns one to the changed tree. */
struct fg_mapping_node {
    struct fg_mapping mapping;
    struct fg_mapping_node *children[2]; /* at lower addresses, and at higher ones */
    uint32_t references;
    int height;
};

typedef struct fg_mapping_node node;

static node *ref(node *tree)
{
    if (tree)
        tree->references++;
    return tree;
}

static void unref(node *tree)
{
    if (!tree || --tree->references)
        return;
    unref(tree->children[0]);
    unref(tree->children[1]);
    if (tree->mapping.dso)
        tree->mapping.dso->mappings--;
    free(tree);
}

static int height_of(const node *tree)
{
    return tree ? tree->height : 0;
}

static node *measure(node *tree)
{
    tree->height = 1 + FG_MAX(height_of(tree->children[0]), height_of(tree->children[1]));
    return tree;
}

static node *new_node(struct fg_mapping mapping, node *lower, node *higher)
{
    node *tree = FG_NEW(node, 1);
    *tree = (node){.mapping = mapping, .children = {lower, higher}, .references = 1};
    if (mapping.dso)
        mapping.dso->mappings++;
    return measure(tree);
}

/* Returns a root that no other tree shares, and that can therefore be changed. */
static node *unshare(node *tree)
{
    if (tree->references == 1)
        return tree;
    tree->references--;
    return new_node(tree->mapping, ref(tree->children[0]), ref(tree->children[1]));
}

/* Makes the child on that side the root. */
static node *rotate(node *tree, int side)
{
    tree = unshare(tree);
    node *child = unshare(tree->children[side]);
    tree->children[side] = child->children[!side];
    child->children[!side] = measure(tree);
    return measure(child);
}

/* The root must not be shared. */
static node *rebalance(node *tree)
{
    int tilt = height_of(tree->children[1]) - height_of(tree->children[0]), side = tilt > 0;
    if (abs(tilt) < 2)
        return measure(tree);
    node *child = tree->children[side];
    assert(child);
    if (height_of(child->children[!side]) > height_of(child->children[side]))
        tree->children[side] = rotate(child, !side);
    return rotate(tree, side);
}

static node *insert(node *tree, struct fg_mapping mapping)
{
    if (!tree)
        return new_node(mapping, NULL, NULL);
    tree = unshare(tree);
    int side = mapping.start > tree->mapping.start;
    tree->children[side] = insert(tree->children[side], mapping);
    return rebalance(tree);
}

/* Removes the mapping that starts there, which must exist. */
static node *erase(node *tree, uint64_t start)
{
    assert(tree);
    if (start != tree->mapping.start) {
        tree = unshare(tree);
        int side = start > tree->mapping.start;
        tree->children[side] = erase(tree->children[side], start);
        return rebalance(tree);
    }
    node *lower = ref(tree->children[0]), *higher = ref(tree->children[1]);
    unref(tree);
    if (!higher)
        return lower;
    const node *next = higher;
    while (next->children[0])
        next = next->children[0];
    struct fg_mapping successor = next->mapping;
    return rebalance(new_node(successor, lower, erase(higher, successor.start)));
}

/* Returns any mapping that overlaps the addresses from `first` to `last`, both included. */
static const struct fg_mapping *find_overlap(const node *tree, uint64_t first, uint64_t last)
{
    while (tree && (last < tree->mapping.start || first >= tree->mapping.end))
        tree = tree->children[first >= tree->mapping.end];
    return tree ? &tree->mapping : NULL;
}

static void set_root(struct fg_address_space *space, node *root)
{
    *space = (struct fg_address_space){.root = root};
}

void fg_address_space_map(struct fg_address_space *space, struct fg_mapping mapping)
{
    if (mapping.end <= mapping.start)
        return;
    node *root = space->root;
    for (const struct fg_mapping *old;
         (old = find_overlap(root, mapping.start, mapping.end - 1));) {
        struct fg_mapping below = *old, above = *old;
        below.end = mapping.start;
        above.start = mapping.end;
        root = erase(root, below.start);
        if (below.start < below.end)
            root = insert(root, below);
        if (above.start < above.end)
            root = insert(root, above);
    }
    set_root(space, insert(root, mapping));
}

void fg_address_space_copy(struct fg_address_space *space, const struct fg_address_space *from)
{
    node *root = ref(from->root);
    unref(space->root);
    set_root(space, root);
}

void fg_address_space_clear(struct fg_address_space *space)
{
    unref(space->root);
    set_root(space, NULL);
}

const struct fg_mapping *fg_address_space_search(const struct fg_address_space *space,
                                                 uint64_t address)
{
    return find_overlap(space->root, address, address);
}

const struct fg_mapping *fg_address_space_next(const struct fg_address_space *space,
                                               uint64_t address)
{
    const struct fg_mapping *next = NULL;
    for (const node *tree = space->root; tree; tree = tree->children[tree->mapping.end <= address])
        next = tree->mapping.end > address ? &tree->mapping : next;
    return next;
}
