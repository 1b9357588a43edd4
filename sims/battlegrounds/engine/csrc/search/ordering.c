/* The order of battle. This is the only search for one: bots, advice, reviews and odds all use it.
 *
 * There are up to 5,040 orders, and few battles for each. So battles first fit a linear model, of
 * which minion stands where and which pairs have swapped, in which every battle tells something
 * about every order. The orders that the model likes best then race. */
#include <math.h>

#include "race.h"
#include "searcher.h"

enum {
    MAX_ORDERS = 5040,
    FEATURES = 2 * MAX_BOARD * MAX_BOARD, /* a minion at a place, and then a swapped pair */
    MOST_ACTIVE = MAX_BOARD * (MAX_BOARD + 1) / 2,
    ORDERS_PER_BLOCK = 12, /* that meet one opponent with the same dice */
    MODEL_ROUNDS = 3,
    NARROWING = 10, /* each round samples from this many times fewer orders */
    FEWEST_SAMPLED = 24,
    SOLVER_SWEEPS = 25,
    BATTLES_PER_RACER = 60,
    FEWEST_BATTLES = 40
};
static const double MODEL_SHARE = 0.6;
/* Most swaps make a sensible order worse. In points of score, and then in battles. */
static const float SWAP_PRIOR = -0.1f, RIDGE = 150, MODEL_WEIGHT_IN_RACE = 60;

/* The points for each result, and for each point of damage. */
typedef struct {
    float win, loss, dealt, taken, kill, death;
} Stakes;

/* For a search, a point is about one of the hero's health. `odds` asks for results alone. */
static const Stakes IN_LOBBY = {1.5f, -1.5f, 0.4f, -1, 0, -40};
static const Stakes IN_FINAL = {1.5f, -1.5f, 1, -1, 30, -40};
static const Stakes FOR_ODDS = {10, -10, 0.1f, -0.1f, 10, -10};

typedef struct {
    uint8_t minions[MAX_BOARD]; /* by their places in the order that the search starts from */
} Order;

typedef struct {
    const Patch *patch;
    const Lobby *imagined; /* unless NULL, its seat ends the turn before each battle */
    Seat seat;             /* in the starting order */
    const Seat *const *opponents;
    int opponent_count, tribes;
    int last_health; /* of the only opponent left, or else 0 */
    Stakes stakes;
    Budget *budget;
    Order orders[MAX_ORDERS];
    int count;
} OrderSearch;

/* A ridge regression, by its normal equations. */
typedef struct {
    float products[FEATURES][FEATURES], targets[FEATURES], weights[FEATURES];
} Model;

static bool are_alike(Minion first, Minion second) {
    return first.card == second.card && first.attack == second.attack &&
           first.health == second.health && first.keywords == second.keywords &&
           first.counter == second.counter &&
           !memcmp(first.gained, second.gained, sizeof first.gained);
}

/* The starting order comes first. Swapping two equal minions makes no new order. */
static void list_orders(OrderSearch *search, Order order, int place, unsigned left,
                        const uint8_t *twins_before) {
    if (!left) search->orders[search->count++] = order;
    for (unsigned bits = left; bits; bits &= bits - 1) {
        int minion = order.minions[place] = (uint8_t)__builtin_ctz(bits);
        if (!(twins_before[minion] & left))
            list_orders(search, order, place + 1, left & ~(1u << minion), twins_before);
    }
}

static float fight_in_order(void *context, int index, uint64_t seed) {
    OrderSearch *search = context;
    Lobby ended;
    Seat *seat = ended.seats, last;
    Rng rng = {seed};
    if (search->imagined) memcpy(&ended, search->imagined, offsetof(Lobby, seats));
    *seat = search->seat;
    for (int place = 0; place < seat->board_count; place++)
        seat->board[place] = search->seat.board[search->orders[index].minions[place]];
    if (search->imagined) {
        seat->effect_rng.state = rng_next(&rng);
        bg_apply(&ended, 0, act_on(ACT_END_TURN, 0));
    }
    const Seat *opponent = search->opponents[rng_below(&rng, search->opponent_count)];
    if (search->last_health) {
        last = *opponent;
        last.health = (int16_t)search->last_health;
        opponent = &last;
    }
    Tally tally = {0};
    charge(search->budget, 1,
           bg_simulate(search->patch, seat, opponent, search->tribes, 1, &rng, &tally));
    const Stakes *stakes = &search->stakes;
    return stakes->win * tally.wins + stakes->loss * tally.losses +
           stakes->dealt * tally.damage_dealt + stakes->taken * tally.damage_taken +
           stakes->kill * tally.lethal_wins + stakes->death * tally.lethal_losses;
}

static int list_features(const Order *order, int size, uint8_t *features) {
    int count = 0;
    for (int place = 0; place < size; place++) {
        int minion = order->minions[place];
        features[count++] = (uint8_t)(minion * MAX_BOARD + place);
        for (int before = 0; before < place; before++) {
            features[count] = (uint8_t)((MAX_BOARD + minion) * MAX_BOARD + order->minions[before]);
            count += order->minions[before] > minion;
        }
    }
    return count;
}

/* Each score counts beside the block's mean, which takes out the luck of the opponent. */
static void observe_block(OrderSearch *search, const Contestant *sampled, int count, Model *model,
                          Rng *rng) {
    uint64_t seed = rng_next(rng);
    float sums[FEATURES] = {0}, total = 0;
    for (int i = 0; i < ORDERS_PER_BLOCK; i++) {
        uint8_t features[MOST_ACTIVE + 1];
        int index = sampled[rng_below(rng, count)].index;
        int active = list_features(&search->orders[index], search->seat.board_count, features);
        float score = fight_in_order(search, index, seed);
        total += score;
        for (int a = 0; a < active; a++) {
            sums[features[a]]++;
            model->targets[features[a]] += score;
            for (int b = 0; b < active; b++) model->products[features[a]][features[b]]++;
        }
    }
    for (int a = 0; a < FEATURES; a++) {
        float mean = sums[a] / ORDERS_PER_BLOCK;
        model->targets[a] -= mean * total;
        for (int b = 0; mean && b < FEATURES; b++) model->products[a][b] -= mean * sums[b];
    }
}

static float prior_of(int feature) { return feature < FEATURES / 2 ? 0 : SWAP_PRIOR; }

/* By Gauss and Seidel's iteration, from the last solution. */
static void solve(Model *model) {
    for (int sweep = 0; sweep < SOLVER_SWEEPS; sweep++)
        for (int a = 0; a < FEATURES; a++) {
            float rest = model->targets[a] + RIDGE * (prior_of(a) - model->weights[a]);
            for (int b = 0; model->products[a][a] && b < FEATURES; b++)
                rest -= model->products[a][b] * model->weights[b];
            model->weights[a] += rest / (model->products[a][a] + RIDGE);
        }
}

static void rank(const OrderSearch *search, const Model *model, Contestant *entries, int count) {
    for (Contestant *entry = entries; entry < entries + count; entry++) {
        uint8_t features[MOST_ACTIVE + 1];
        float score = 0;
        for (int i =
                 list_features(&search->orders[entry->index], search->seat.board_count, features);
             i--;)
            score += model->weights[features[i]];
        entry->total = (entry->weight = MODEL_WEIGHT_IN_RACE) * score;
    }
    sort_by_mean(entries, count);
}

/* Leaves the `racers` orders that it likes best at the front. */
static void fit_model(OrderSearch *search, double until, Contestant *entries, int racers,
                      Rng *rng) {
    Model model = {0};
    double block = ORDERS_PER_BLOCK / nominal_battles(search->budget);
    int sampled = search->count;
    for (int round = MODEL_ROUNDS; round > 0; round--) {
        double used = share_used(search->budget), end = used + (until - used) / round;
        while (share_used(search->budget) + block <= end)
            observe_block(search, entries, sampled, &model, rng);
        solve(&model);
        rank(search, &model, entries, min_int(search->count, 4 * sampled));
        sampled = min_int(max_int(sampled / NARROWING, racers + FEWEST_SAMPLED), search->count);
    }
}

static void search_orders(OrderSearch *search, const Seat *seat, double until, Rng *rng,
                          int *order) {
    double used = share_used(search->budget);
    double battles = (until - used) * nominal_battles(search->budget);
    int size = seat->board_count, start[MAX_BOARD];
    if (size < 2 || battles < FEWEST_BATTLES) return;
    memcpy(start, order, (size_t)size * sizeof *start);
    search->seat = *seat;
    line_up(&search->seat, start);
    uint8_t twins_before[MAX_BOARD] = {0};
    for (int i = 0; i < size; i++)
        for (int j = 0; j < i; j++)
            twins_before[i] |= are_alike(search->seat.board[i], search->seat.board[j]) << j;
    search->count = 0;
    list_orders(search, (Order){0}, 0, (1u << size) - 1, twins_before);

    Contestant entries[MAX_ORDERS];
    for (int i = 0; i < search->count; i++) entries[i] = (Contestant){i, 0, 1};
    int racers = search->count;
    if (racers > battles / BATTLES_PER_RACER) {
        racers = (int)fmin(2 + (1 - MODEL_SHARE) * battles / BATTLES_PER_RACER, racers);
        fit_model(search, used + MODEL_SHARE * (until - used), entries, racers, rng);
    }
    Race race = {fight_in_order, search, 1, search->budget, until, 1, INFINITY};
    run_race(&race, entries, racers, rng);
    for (int place = 0; place < size; place++)
        order[place] = start[search->orders[entries[0].index].minions[place]];
}

void improve_order(Searcher *searcher, const Lobby *imagined, double until, int *order) {
    const Standings *standings = &searcher->evaluator.standings;
    bool is_final = standings->players == 2;
    OrderSearch search = {.patch = imagined->patch,
                          .imagined = imagined,
                          .opponents = searcher->opponents.warbands,
                          .opponent_count = searcher->opponents.count,
                          .tribes = imagined->tribes,
                          .last_health = is_final ? (int)standings->next_health : 0,
                          .stakes = is_final ? IN_FINAL : IN_LOBBY,
                          .budget = &searcher->budget};
    Seat seat = imagined->seats[0];
    seat.choice_count = seat.pending_count = 0;
    search_orders(&search, &seat, until, &searcher->rng, order);
}

void bg_search_order(const Lobby *lobby, int seat, const Search *search, const Network *network,
                     int *order) {
    Searcher searcher;
    open_searcher(&searcher, lobby, seat, search, network);
    plan_line_up(searcher.root.seats, search->ratings, order);
    improve_order(&searcher, &searcher.root, 1, order);
}

void bg_best_order(const Patch *patch, const Seat *warband, const Seat *const *opponents,
                   int opponent_count, int tribes, int64_t battles, uint64_t seed, int *order) {
    Budget budget = open_budget(battles, 0);
    OrderSearch search = {.patch = patch,
                          .opponents = opponents,
                          .opponent_count = opponent_count,
                          .tribes = tribes,
                          .stakes = FOR_ODDS,
                          .budget = &budget};
    for (int place = 0; place < warband->board_count; place++) order[place] = place;
    search_orders(&search, warband, 1, &(Rng){seed}, order);
}
