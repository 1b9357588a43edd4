/* The tree of a turn's certain moves. A branch stops at the end of the turn or at a random event.
 */
#include <stdlib.h>

#include "searcher.h"

enum { SELLERS = 3, NO_NODE = -1 };
/* From this many expansions, each first move gets a line of its own. */
enum { EXPANSIONS_FOR_EVERY_OPENING = 30 };
/* On the clock, the tree stops growing at this share of the budget. */
static const double LATEST_SHARE = 0.5;

typedef struct {
    Step step;
    int parent, depth; /* in moves */
    bool expanded;
} Node;

typedef struct {
    const Evaluator *evaluator;
    const Lobby *root;
    const Budget *budget;
    bool is_wide; /* it has the expansions to try every opening, and in a last stand every sale */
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
    Candidate line = {.count = node->depth, .value = node->step.value};
    for (; node->parent != NO_NODE; node = &tree->nodes[node->parent])
        memcpy(&line.moves[node->depth - node->step.count], node->step.moves,
               node->step.count * sizeof(Action));
    return line;
}

/* A step that drew random numbers may still have only one result. */
static bool is_step_certain(const Lobby *state, const Step *step) {
    Lobby before, after;
    memcpy(&after, state, SOLO_SIZE);
    for (const Action *move = step->moves; move < step->moves + step->count; move++) {
        memcpy(&before, &after, SOLO_SIZE);
        bg_apply(&after, 0, *move);
        if (!is_certain(&before, &after, *move)) return false;
    }
    return true;
}

/* Adds the children that no other order of moves has reached. Returns the best of them. */
static int expand(Tree *tree, int index) {
    Lobby state;
    Step steps[MAX_STEPS];
    Candidate line = trace_back(tree, index);
    memcpy(&state, tree->root, SOLO_SIZE);
    take_moves(&state, 0, tree->evaluator->ratings, line.moves, line.count);
    tree->nodes[index].expanded = true;
    int sellers = tree->evaluator->judge && tree->is_wide ? MAX_BOARD : SELLERS;
    int count = list_steps(tree->evaluator, &state, sellers, steps), best = NO_NODE;
    for (Step *step = steps; step < steps + count; step++) {
        if (!is_new(tree, step->key)) continue;
        if (step->chance && step->phase == PHASE_SHOPPING)
            step->chance = !is_step_certain(&state, step);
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

/* A bit for what a first step is about: an offer, a held card, an option, or a kind of move. */
static uint64_t opening_of(const Step *step) {
    const Action *move = step->moves + (step->count > 1 && step->moves[0].kind == ACT_SELL);
    if (move->kind == ACT_BUY || move->kind == ACT_CHOOSE) return 1ull << (16 + move->source);
    return move->kind == ACT_PLAY ? 1ull << (32 + move->source) : 1ull << move->kind;
}

static int best_untried_opening(const Tree *tree) {
    uint64_t tried = 0;
    int end = 1, best = NO_NODE;
    for (; end < tree->count && tree->nodes[end].parent == 0; end++)
        if (tree->nodes[end].expanded) tried |= opening_of(&tree->nodes[end].step);
    for (int i = 1; i < end; i++) {
        const Node *node = &tree->nodes[i];
        if (is_leaf(node) || (opening_of(&node->step) & tried)) continue;
        if (best == NO_NODE || node->step.value > tree->nodes[best].step.value) best = i;
    }
    return best;
}

/* From the best open node it follows the best child down to a leaf, over and over. The last
 * descent goes on past the limit, so that there is a leaf. */
static void grow(Tree *tree, int expansions) {
    for (int next = 0, left = expansions; next != NO_NODE && left > -MAX_LINE_MOVES;) {
        next = expand(tree, next);
        left--;
        if (next != NO_NODE && !is_leaf(&tree->nodes[next])) continue;
        if (left <= 0 || (tree->budget->seconds && share_used(tree->budget) > LATEST_SHARE)) break;
        next = tree->is_wide && 3 * left > expansions ? best_untried_opening(tree) : NO_NODE;
        if (next == NO_NODE) next = best_unexpanded(tree, false);
    }
}

/* What is sold, aimed at or frozen is a detail, as is a refresh with no gold left to buy. At a
 * discovery, so is all that follows the choice. */
uint64_t plan_of(const Lobby *root, const Candidate *line) {
    if (line->moves[0].kind == ACT_CHOOSE) return (uint64_t)line->moves[0].source;
    Lobby state;
    const Seat *seat = state.seats;
    memcpy(&state, root, SOLO_SIZE);
    uint64_t plan = 0;
    for (const Action *move = line->moves; move < line->moves + line->count; move++) {
        int card = move->kind == ACT_BUY ? seat->tavern[move->source].card : NO_CARD;
        if (card || move->kind == ACT_UPGRADE || move->kind == ACT_POWER ||
            (move->kind == ACT_REFRESH && !is_refresh_idle(seat)))
            plan += rng_next(&(Rng){(uint64_t)card << 8 | (uint64_t)move->kind});
        bg_apply(&state, 0, *move);
    }
    return plan;
}

/* No plan may crowd out the others with its variants. */
static int pick_leaves(Tree *tree, int wanted, Candidate *candidates) {
    int count = 0, most_variants = 2 + wanted / 8;
    const Seat *seat = tree->root->seats;
    if (seat->choice_count) most_variants = max_int(1, wanted / seat->choice_count);
    for (int leaf, tries = 60 * wanted;
         count < wanted && tries > 0 && (leaf = best_unexpanded(tree, true)) != NO_NODE; tries--) {
        tree->nodes[leaf].expanded = true;
        Candidate line = trace_back(tree, leaf);
        line.plan = plan_of(tree->root, &line);
        int variants = 0;
        for (int i = 0; i < count; i++) variants += candidates[i].plan == line.plan;
        if (variants < most_variants) candidates[count++] = line;
    }
    if (count == 0) candidates[count++] = trace_back(tree, best_unexpanded(tree, false));
    return count;
}

int find_candidates(const Searcher *searcher, const Evaluator *evaluator, int expansions,
                    int wanted, Candidate *candidates, int64_t *nodes) {
    size_t capacity = 1 + (size_t)(expansions + MAX_LINE_MOVES) * MAX_STEPS, places = 1;
    while (places <= capacity) places *= 2;
    Evaluator thorough = *evaluator;
    thorough.is_thorough = true;
    Tree tree = {.evaluator = &thorough,
                 .root = &searcher->root,
                 .budget = &searcher->budget,
                 .is_wide = expansions >= EXPANSIONS_FOR_EVERY_OPENING,
                 .nodes = malloc(capacity * sizeof(Node)),
                 .count = 1,
                 .keys = calloc(places, sizeof(uint64_t)),
                 .key_mask = places - 1};
    int count = 0;
    if (tree.nodes && tree.keys) {
        tree.nodes[0] = (Node){.parent = NO_NODE};
        grow(&tree, expansions);
        count = pick_leaves(&tree, wanted, candidates);
        *nodes += tree.count;
    }
    free(tree.nodes);
    free(tree.keys);
    return count;
}
