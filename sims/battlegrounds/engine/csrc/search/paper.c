/* The paper's Monte Carlo tree search. docs/search.md lists the choices made here. */
#include <math.h>
#include <stdlib.h>

#include "objective.h"

enum { MAX_BRANCHES = 96, LEAST_GOLD_TO_SELL = 2, BATTLES_PER_OPPONENT = 4 };
enum { MAX_NODES = 50000, NODES_PER_BOARD = 8, MEMORY_SIZE = 4096 };

typedef struct {
    uint64_t board; /* its battle_key */
    double value;   /* the win rate plus the mean damage dealt */
    int64_t taken;  /* the damage taken, which only breaks ties */
} Score;

typedef struct Node {
    SoloLobby state;
    Action move;
    Action untried[MAX_BRANCHES];
    int untried_count, depth, visits;
    bool exhausted; /* every line through it is in the tree */
    Score own;
    double total; /* of the values backed up through it */
    struct Node *parent, *child, *sibling;
    struct Node *best; /* the best place to end the turn, here or below; NULL if there is none */
} Node;

typedef struct {
    const Search *search;
    int battles_per_node;
    Node *nodes;
    int count, capacity;
    Rng rng;
    uint64_t battle_seed;
    int64_t battles;
    Score memory[MEMORY_SIZE];
    Lobby lobby;
} Tree;

static bool is_considered(const Lobby *lobby, Action action) {
    const Seat *seat = lobby->seats;
    switch (action.kind) {
    case ACT_BUY: return !is_repeat(seat->tavern, action.source);
    case ACT_SELL: return seat->gold >= LEAST_GOLD_TO_SELL;
    case ACT_PLAY:
        return !is_repeat(seat->hand, action.source) &&
               (action.position == seat->board_count ||
                !is_minion(lobby->patch, &seat->hand[action.source]));
    default: return action.kind == ACT_UPGRADE || action.kind == ACT_CHOOSE;
    }
}

static int compare(Score a, Score b) {
    if (a.value != b.value) return a.value > b.value ? 1 : -1;
    return (a.taken < b.taken) - (a.taken > b.taken);
}

/* Every node meets the same opponents with the same dice, so a board is fought only once. */
static Score simulate(Tree *tree) {
    Lobby *lobby = &tree->lobby;
    bg_apply(lobby, 0, act_on(ACT_END_TURN, 0));
    if (lobby->seats[0].health <= 0) return (Score){.value = -1};
    uint64_t board = battle_key(lobby->seats);
    Score *known = &tree->memory[board % MEMORY_SIZE];
    if (known->board == board) return *known;
    Rng picker = {tree->battle_seed};
    Tally tally = {0};
    while (tally.battles < tree->battles_per_node) {
        const Seat *opponent = sample_opponent(tree->search, lobby->turn, &picker);
        Rng dice = {rng_next(&picker)};
        int battles = min_int(BATTLES_PER_OPPONENT, tree->battles_per_node - (int)tally.battles);
        bg_simulate(lobby->patch, lobby->seats, opponent, lobby->tribes, battles, &dice, &tally);
    }
    tree->battles += tally.battles;
    return *known = (Score){board, paper_score(&tally), tally.damage_taken};
}

/* The root always gets one child, so that there is a move to make. */
static bool has_budget(const Tree *tree) {
    return tree->count < 2 || (tree->count < tree->capacity &&
                               tree->battles + tree->battles_per_node <= tree->search->battles);
}

/* Makes a node of the tree's lobby. */
static Node *add_node(Tree *tree, Node *parent, Action move) {
    Node *node = &tree->nodes[tree->count++];
    *node = (Node){.move = move, .parent = parent, .depth = parent ? parent->depth + 1 : 0};
    if (parent) node->sibling = parent->child, parent->child = node;
    save_solo(&node->state, &tree->lobby);
    Action actions[MAX_ACTIONS];
    int count = node->depth < MAX_PLAN - 1 ? bg_legal_actions(&tree->lobby, 0, actions) : 0;
    for (int i = 0; i < count && node->untried_count < MAX_BRANCHES; i++)
        if (is_considered(&tree->lobby, actions[i]))
            node->untried[node->untried_count++] = actions[i];
    if (!tree->lobby.seats[0].choice_count) node->best = node;
    node->own = simulate(tree);
    return node;
}

static bool is_exhausted(const Node *node) {
    for (const Node *child = node->child; child; child = child->sibling)
        if (!child->exhausted) return false;
    return node->untried_count == 0;
}

static void back_up(Node *leaf) {
    for (Node *node = leaf; node; node = node->parent) {
        node->visits++;
        node->total += leaf->own.value;
        node->exhausted = is_exhausted(node);
        if (leaf->best && (!node->best || compare(leaf->own, node->best->own) > 0))
            node->best = leaf;
    }
}

static Node *select_node(Node *node, double exploration) {
    while (node->untried_count == 0) {
        Node *chosen = NULL;
        double highest = -INFINITY;
        for (Node *child = node->child; child; child = child->sibling) {
            double bound = child->total / child->visits +
                           exploration * sqrt(log(node->visits) / child->visits);
            if (!child->exhausted && bound > highest) chosen = child, highest = bound;
        }
        node = chosen;
    }
    return node;
}

/* Adds random actions one below another, until none can be made. */
static void expand(Tree *tree, Node *node) {
    while (node->untried_count && has_budget(tree)) {
        int drawn = rng_below(&tree->rng, node->untried_count);
        Action move = node->untried[drawn];
        node->untried[drawn] = node->untried[--node->untried_count];
        load_solo(&tree->lobby, &node->state);
        bg_apply(&tree->lobby, 0, move);
        node = add_node(tree, node, move);
        back_up(node);
    }
}

static void write_line(Tree *tree, const Node *last, Line *line) {
    line->value = (float)last->own.value;
    line->count = last->depth + (last->best != NULL);
    Action move = act_on(ACT_END_TURN, 0);
    for (const Node *node = last; node; move = node->move, node = node->parent) {
        load_solo(&tree->lobby, &node->state);
        line->moves[node->depth] = move;
        line->expected[node->depth] = bg_fingerprint(&tree->lobby, 0);
    }
}

/* One line for each first move, ending the turn included. Ties go to the line found first. */
static void write_plan(Tree *tree, Plan *plan) {
    const Node *root = tree->nodes, *ends[MAX_BRANCHES + 1];
    int count = 0;
    if (root->best == root || !root->child) ends[count++] = root;
    for (const Node *child = root->child; child; child = child->sibling)
        ends[count++] = child->best ? child->best : child;
    for (plan->line_count = 0; count && plan->line_count < MAX_LINES; plan->line_count++) {
        int best = 0;
        for (int i = 1; i < count; i++) {
            int lead = compare(ends[i]->own, ends[best]->own);
            if (lead > 0 || (lead == 0 && ends[i] < ends[best])) best = i;
        }
        write_line(tree, ends[best], &plan->lines[plan->line_count]);
        ends[best] = ends[--count];
    }
    plan->nodes = tree->count;
    plan->battles = tree->battles;
}

bool bg_search_as_paper(const Lobby *lobby, int seat, const Search *search, int battles_per_node,
                        double exploration, Plan *plan) {
    double deadline = read_clock() + search->seconds;
    double wanted = NODES_PER_BOARD * ((double)search->battles / battles_per_node);
    Tree tree = {.search = search, .battles_per_node = battles_per_node, .rng = {search->seed}};
    tree.capacity = wanted < MAX_NODES ? max_int(2, (int)wanted) : MAX_NODES;
    tree.nodes = malloc((size_t)tree.capacity * sizeof(Node));
    if (!tree.nodes) return false;
    tree.battle_seed = rng_next(&tree.rng);
    imagine(&tree.lobby, lobby, seat, rng_next(&tree.rng));
    Node *root = add_node(&tree, NULL, act_on(ACT_END_TURN, 0));
    back_up(root);
    while (!root->exhausted && has_budget(&tree)) {
        expand(&tree, select_node(root, exploration));
        if (search->seconds > 0 && read_clock() > deadline) break;
    }
    write_plan(&tree, plan);
    free(tree.nodes);
    return true;
}
