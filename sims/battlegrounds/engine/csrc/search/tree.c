#include "tree.h"

#include <stdlib.h>

enum { SELLERS = 3, NO_NODE = -1 };

typedef struct {
    Step step;
    int parent, depth; /* in moves */
    bool expanded;
} Node;

typedef struct {
    const Evaluator *evaluator;
    const Lobby *root;
    Node *nodes;
    int count;
    uint64_t *keys; /* an open-addressed set of the states in the tree; 0 is a free place */
    size_t key_mask;
} Tree;

static bool is_leaf(const Node *node) {
    return node->step.chance || node->step.phase != PHASE_SHOPPING ||
           node->depth + MAX_STEP_MOVES > MAX_LINE_MOVES;
}

static bool is_new(Tree *tree, uint64_t key) {
    size_t place = key & tree->key_mask;
    for (; tree->keys[place]; place = (place + 1) & tree->key_mask)
        if (tree->keys[place] == key) return false;
    tree->keys[place] = key;
    return true;
}

static Candidate trace_back(const Tree *tree, int index) {
    const Node *node = &tree->nodes[index];
    Candidate line = {.count = node->depth, .value = node->step.value, .key = node->step.key};
    for (; node->parent != NO_NODE; node = &tree->nodes[node->parent])
        memcpy(&line.moves[node->depth - node->step.count], node->step.moves,
               node->step.count * sizeof(Action));
    return line;
}

/* Adds the children that no other order of moves has reached. Returns the best of them. */
static int expand(Tree *tree, int index) {
    Lobby state;
    Step steps[MAX_STEPS];
    Candidate line = trace_back(tree, index);
    memcpy(&state, tree->root, SOLO_SIZE);
    take_moves(&state, 0, tree->evaluator->ratings, line.moves, line.count);
    tree->nodes[index].expanded = true;
    int count = list_steps(tree->evaluator, &state, SELLERS, steps), best = NO_NODE;
    for (const Step *step = steps; step < steps + count; step++) {
        if (!is_new(tree, step->key)) continue;
        if (best == NO_NODE || step->value > tree->nodes[best].step.value) best = tree->count;
        tree->nodes[tree->count++] = (Node){*step, index, line.count + step->count, false};
    }
    return best;
}

static int best_unexpanded(const Tree *tree, bool leaf) {
    int best = NO_NODE;
    for (int i = 0; i < tree->count; i++) {
        const Node *node = &tree->nodes[i];
        if (node->expanded || is_leaf(node) != leaf) continue;
        if (best == NO_NODE || node->step.value > tree->nodes[best].step.value) best = i;
    }
    return best;
}

/* From the best open node it follows the best child down to a leaf, over and over. */
static void grow(Tree *tree, int expansions) {
    for (int next = 0; next != NO_NODE && expansions > 0; expansions--) {
        next = expand(tree, next);
        if (next == NO_NODE || is_leaf(&tree->nodes[next])) next = best_unexpanded(tree, false);
    }
}

int find_candidates(const Evaluator *evaluator, const Lobby *imagined, int expansions, int wanted,
                    Candidate *candidates, int64_t *nodes) {
    size_t capacity = 1 + (size_t)expansions * MAX_STEPS, places = 1;
    while (places <= capacity) places *= 2;
    Tree tree = {
        evaluator, imagined, malloc(capacity * sizeof(Node)), 1, calloc(places, sizeof(uint64_t)),
        places - 1};
    int count = 0;
    if (tree.nodes && tree.keys) {
        tree.nodes[0] = (Node){.parent = NO_NODE};
        grow(&tree, expansions);
        for (int leaf; count < wanted && (leaf = best_unexpanded(&tree, true)) != NO_NODE;) {
            tree.nodes[leaf].expanded = true;
            candidates[count++] = trace_back(&tree, leaf);
        }
        if (count == 0) candidates[count++] = trace_back(&tree, best_unexpanded(&tree, false));
        *nodes = tree.count;
    }
    free(tree.nodes);
    free(tree.keys);
    return count;
}
