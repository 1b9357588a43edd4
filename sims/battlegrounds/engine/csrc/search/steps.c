/* The steps that can be taken from a state, each valued by the network. */
#include "evaluation.h"

enum { LAST_FREE_ACTION = MAX_TURN_ACTIONS - MAX_STEP_MOVES - MAX_BOARD };
/* The outcomes over which a random hero power is valued. One alone would reward a lucky draw. */
enum { POWER_DRAWS = 4 };

typedef struct {
    const Evaluator *evaluator;
    Step *steps;
    int count;
    uint16_t sellers[MAX_BOARD]; /* board positions to try selling, least valuable first */
    int seller_count;
    Appraisal appraisal; /* which a tree that is judged by battles does not ask */
} StepList;

/* order[k] is the present position of the minion that goes to k. */
void line_up(Seat *seat, const int *order) {
    Minion board[MAX_BOARD];
    memcpy(board, seat->board, sizeof board);
    for (int i = 0; i < seat->board_count; i++) seat->board[i] = board[order[i]];
}

/* Applies moves while they are legal. Before the turn ends, the board takes the expert's order. */
bool take_moves(Lobby *lobby, int seat, const CardRating *ratings, const Action *moves, int count) {
    for (int i = 0; i < count; i++) {
        if (moves[i].kind == ACT_END_TURN) {
            int order[MAX_BOARD];
            plan_line_up(&lobby->seats[seat], ratings, order);
            line_up(&lobby->seats[seat], order);
        }
        if (!bg_apply(lobby, seat, moves[i])) return false;
    }
    return true;
}

static bool is_refreshing(const Patch *patch, int power) {
    const Ability *ability = &patch->abilities[patch->cards[power].forms[0].first_ability];
    return patch->effects[ability->first_effect].op == OP_REFRESH;
}

/* Makes `to` the state after one more move of the step. */
static bool extend(const StepList *list, Lobby *to, const Lobby *from, Step *step, Action move) {
    if (!bg_is_legal(from, 0, move)) return false;
    memcpy(to, from, SOLO_SIZE);
    take_moves(to, 0, list->evaluator->ratings, &move, 1);
    const Seat *before = from->seats, *after = to->seats;
    step->moves[step->count++] = move;
    bool refreshes = move.kind == ACT_REFRESH ||
                     (move.kind == ACT_POWER && is_refreshing(from->patch, before->power));
    step->chance |= refreshes || before->effect_rng.state != after->effect_rng.state ||
                    before->tavern_rng.state != after->tavern_rng.state;
    step->phase = after->ready          ? PHASE_ENDED
                  : after->choice_count ? PHASE_DISCOVERING
                  : refreshes           ? PHASE_REFRESHED
                                        : PHASE_SHOPPING;
    return true;
}

static void add_step(StepList *list, const Lobby *state, Step step) {
    if (list->count == MAX_STEPS) return;
    const Evaluator *evaluator = list->evaluator;
    step.value = evaluator->judge ? evaluator->judge(evaluator->context, state)
                                  : evaluate_state(evaluator, state, step.phase);
    step.key = unordered_key(state->seats, step.phase == PHASE_SHOPPING) + step.phase;
    for (int i = 0; i < state->seats->board_count; i++) step.board[i] = state->seats->board[i].card;
    list->steps[list->count++] = step;
}

static bool try_move(StepList *list, const Lobby *state, Step step, Action move) {
    Lobby next;
    if (!extend(list, &next, state, &step, move)) return false;
    add_step(list, &next, step);
    return true;
}

static void try_targets(StepList *list, const Lobby *state, Step step, Action move, int card) {
    if (try_move(list, state, step, move)) return;
    for (uint32_t left = bg_targets(state, 0, card); left; left &= left - 1) {
        move.target = (int8_t)__builtin_ctz(left);
        try_move(list, state, step, move);
    }
}

static void try_plays(StepList *list, const Lobby *state, Step step, int held) {
    const Seat *seat = state->seats;
    const Minion *card = &seat->hand[held];
    int last = is_minion(state->patch, card) ? seat->board_count : 0;
    for (int at = position_matters(state->patch, card->card) ? 0 : last; at <= last; at++)
        try_targets(list, state, step, act(ACT_PLAY, held, at, NO_TARGET), card->card);
    for (int host = 0; (card->keywords & KW_MAGNETIC) && host < seat->board_count; host++)
        try_move(list, state, step, act(ACT_MAGNETISE, held, 0, host));
}

static void try_making_room(StepList *list, const Lobby *state, Step step, int held) {
    const Seat *seat = state->seats;
    if (seat->board_count < MAX_BOARD || !is_minion(state->patch, &seat->hand[held])) {
        try_plays(list, state, step, held);
        return;
    }
    for (int i = 0; i < list->seller_count && step.count + 2 <= MAX_STEP_MOVES; i++) {
        Lobby sold;
        Step longer = step;
        if (!list->evaluator->judge &&
            !may_replace(&list->appraisal, &seat->board[list->sellers[i]], &seat->hand[held]))
            continue;
        if (extend(list, &sold, state, &longer, act_on(ACT_SELL, list->sellers[i])) &&
            held < sold.seats[0].hand_count)
            try_plays(list, &sold, longer, held);
    }
}

static void try_power(StepList *list, const Lobby *state) {
    int first = list->count;
    try_targets(list, state, (Step){0}, act_on(ACT_POWER, 0), state->seats[0].power);
    for (Step *step = list->steps + first; step < list->steps + list->count; step++) {
        if (!step->chance || step->phase != PHASE_SHOPPING || list->evaluator->judge) continue;
        for (int draw = 1; draw < POWER_DRAWS; draw++) {
            Lobby again;
            memcpy(&again, state, SOLO_SIZE);
            bg_reseed(&again, state->seats[0].effect_rng.state + (uint64_t)draw);
            bg_apply(&again, 0, step->moves[0]);
            step->value += evaluate_state(list->evaluator, &again, PHASE_SHOPPING);
        }
        step->value /= POWER_DRAWS;
    }
}

/* Buying or choosing a card, and then holding it or playing it. */
static bool try_taking(StepList *list, const Lobby *state, Step step, Action move, int use) {
    Lobby taken;
    if (!extend(list, &taken, state, &step, move)) return false;
    const Seat *seat = taken.seats;
    if (use == TO_PLAY_OR_HOLD || step.phase != PHASE_SHOPPING) add_step(list, &taken, step);
    bool gained =
        seat->hand_count > state->seats[0].hand_count || seat->triples > state->seats[0].triples;
    if (gained && seat->hand_count && step.phase == PHASE_SHOPPING)
        try_making_room(list, &taken, step, seat->hand_count - 1);
    return true;
}

static void try_offer(StepList *list, const Lobby *state, int offer) {
    Action buy = act_on(ACT_BUY, offer);
    const Seat *seat = state->seats;
    int use = use_of(&list->appraisal, &seat->tavern[offer]);
    if (list->evaluator->judge)
        use = copies_held(seat, seat->tavern[offer].card) == 2 ? TO_PLAY_OR_HOLD : TO_PLAY;
    if (use == OF_NO_USE || try_taking(list, state, (Step){0}, buy, use)) return;
    for (int i = 0; i < list->seller_count; i++) {
        int seller = list->sellers[i];
        if (seat->gold + bg_sell_price(state->patch, &seat->board[seller]) < seat->minion_cost)
            continue;
        bool is_sensible =
            seat->board_count < MAX_BOARD
                ? may_raise_gold(&list->appraisal, seller)
                : copies_held(seat, seat->tavern[offer].card) == 2 ||
                      may_replace(&list->appraisal, &seat->board[seller], &seat->tavern[offer]);
        if (!is_sensible && !list->evaluator->judge) continue;
        Lobby sold;
        Step step = {0};
        if (extend(list, &sold, state, &step, act_on(ACT_SELL, seller)))
            try_taking(list, &sold, step, buy, use);
    }
}

/* A sale by itself is tried only if it pays for something. Any other can wait until a purchase or a
 * play needs it, which is a step of its own. Battles can tell when an empty place is worth more. */
static bool is_worth_selling(const StepList *list, const Lobby *state, int position) {
    const Seat *seat = state->seats;
    const Minion *minion = &seat->board[position];
    int gold = seat->gold + bg_sell_price(state->patch, minion);
    if (list->evaluator->judge && seat->board_count == MAX_BOARD) return true;
    if (!list->evaluator->judge && !may_raise_gold(&list->appraisal, position)) return false;
    return (minion->hooks & HOOK(ON_SOLD)) || gold == seat->minion_cost - 1 ||
           (seat->tier < MAX_TIER && seat->gold < seat->upgrade_cost &&
            gold >= seat->upgrade_cost) ||
           (!seat->power_used && gold == seat->power_cost);
}

static bool needs_sellers(const StepList *list, const Lobby *state) {
    const Seat *seat = state->seats;
    bool is_full = seat->board_count == MAX_BOARD;
    for (int i = 0; i < seat->hand_count; i++)
        if (is_full && is_minion(state->patch, &seat->hand[i])) return true;
    for (int i = 0; i < seat->board_count; i++) {
        int gold = seat->gold + bg_sell_price(state->patch, &seat->board[i]);
        if (gold >= seat->minion_cost && (is_full || seat->gold < seat->minion_cost)) return true;
        if (is_worth_selling(list, state, i)) return true;
    }
    return false;
}

static void try_sales(StepList *list, const Lobby *state, int sellers) {
    if (!needs_sellers(list, state)) return;
    int count = 0;
    float values[MAX_BOARD];
    for (int at = 0; at < state->seats[0].board_count; at++) {
        if (!list->evaluator->judge && !may_make_room(&list->appraisal, at)) continue;
        if (!try_move(list, state, (Step){0}, act_on(ACT_SELL, at))) continue;
        values[at] = list->steps[list->count - 1].value;
        list->count -= !is_worth_selling(list, state, at);
        int place = count++;
        for (; place > 0 && values[list->sellers[place - 1]] < values[at]; place--)
            list->sellers[place] = list->sellers[place - 1];
        list->sellers[place] = (uint16_t)at;
    }
    list->seller_count = min_int(count, sellers);
}

/* A minion that has room, or a triple's reward, which gains nothing by waiting. */
static bool has_idle_card(const Lobby *state) {
    const Seat *seat = state->seats;
    for (const Minion *card = seat->hand; card < seat->hand + seat->hand_count; card++)
        if (card->card == state->patch->triple_reward ||
            (seat->board_count < MAX_BOARD && is_minion(state->patch, card)))
            return true;
    return false;
}

/* Wasteful endings are not left to the network, whose errors are as large as the waste. Spare gold
 * goes on a refresh, an offer worth freezing is bought if it can be, and no card sits out. */
static void try_endings(StepList *list, const Lobby *state) {
    const Seat *seat = state->seats;
    bool prunes = !list->evaluator->judge && seat->actions < LAST_FREE_ACTION;
    bool should_refresh = prunes && bg_is_legal(state, 0, act_on(ACT_REFRESH, 0));
    if (should_refresh && seat->gold >= seat->minion_cost) return;
    if (prunes && has_idle_card(state)) return;
    Lobby frozen;
    Step step = {0};
    if (!should_refresh || (list->evaluator->is_thorough && is_refresh_idle(seat)))
        try_move(list, state, step, act_on(ACT_END_TURN, 0));
    if (!list->evaluator->judge && seat->gold < seat->minion_cost &&
        extend(list, &frozen, state, &step, act_on(ACT_FREEZE, 0)))
        try_move(list, &frozen, step, act_on(ACT_END_TURN, 0));
}

/* A minion that acts when others are played goes down before them, if there is room for it. */
static bool try_listeners(StepList *list, const Lobby *state) {
    const uint64_t hooks = HOOK(ON_PLAY) | HOOK(ON_SUMMON) | HOOK(ON_BATTLECRY_TIMES);
    const Seat *seat = state->seats;
    int first = list->count;
    for (int held = 0; held < seat->hand_count && !list->evaluator->judge; held++)
        if ((seat->hand[held].hooks & hooks) && is_minion(state->patch, &seat->hand[held]))
            try_plays(list, state, (Step){0}, held);
    return list->count > first;
}

/* There is always one. To make room or gold, it tries the `sellers` minions that it misses least.
 */
int list_steps(const Evaluator *evaluator, const Lobby *state, int sellers, Step *steps) {
    const Seat *seat = state->seats;
    StepList list = {.evaluator = evaluator, .steps = steps};
    list.appraisal = appraise(state, evaluator->ratings);
    if (seat->choosing_wager) {
        int healthier =
            evaluator->healths[seat->choices[1].level] > evaluator->healths[seat->choices[0].level];
        try_move(&list, state, (Step){0}, act_on(ACT_CHOOSE, healthier));
        return list.count;
    }
    if (seat->choice_count) {
        list.sellers[0] = (uint16_t)smallest_minion(seat);
        list.sellers[1] = (uint16_t)least_wanted(state, 0, evaluator->ratings);
        list.seller_count = 1 + (list.sellers[0] != list.sellers[1]);
        for (int i = 0; i < seat->choice_count; i++)
            if (!is_repeat(seat->choices, i))
                try_taking(&list, state, (Step){0}, act_on(ACT_CHOOSE, i), TO_PLAY_OR_HOLD);
        return list.count;
    }
    try_endings(&list, state);
    if (seat->actions >= LAST_FREE_ACTION) return list.count;
    try_move(&list, state, (Step){0}, act_on(ACT_UPGRADE, 0));
    if (try_listeners(&list, state)) return list.count;
    try_move(&list, state, (Step){0}, act_on(ACT_REFRESH, 0));
    try_sales(&list, state, sellers);
    try_power(&list, state);
    for (int held = 0; held < seat->hand_count; held++)
        if (!is_repeat(seat->hand, held)) try_making_room(&list, state, (Step){0}, held);
    for (int offer = 0; offer < seat->tavern_count; offer++)
        if (!is_repeat(seat->tavern, offer)) try_offer(&list, state, offer);
    return list.count;
}

const Step *best_step(const Step *steps, int count) {
    const Step *best = steps;
    for (const Step *step = steps; step < steps + count; step++)
        if (step->value > best->value) best = step;
    return best;
}
