/* The scripted expert: rules of thumb in order of urgency. It simulates nothing. */
#include "players.h"

/* The turn by which it means to have left each tier. */
static const int LEVELLING_TURNS[MAX_TIER + 1] = {0, 2, 5, 7, 9, 11, INT16_MAX};
enum { SAFE_HEALTH = 14, LOW_HEALTH = 10, SPARE_HAND = 3, ACTIONS_FOR_ORDERING = 8 };

typedef struct {
    const Lobby *lobby;
    const Seat *seat;
    const Lore *lore;
    int index, tribe;
    bool full;
    int weakest;      /* the position that it would sell first */
    float room_price; /* the worth that it gives up to make room for a minion */
    int offer;        /* the best one, or -1 */
    float gain;       /* of buying it */
} Thought;

static bool allowed(const Thought *thought, Action action) {
    return bg_is_legal(thought->lobby, thought->index, action);
}

static float worth(const Thought *thought, const Minion *minion) {
    return keeping_worth(thought->lobby, thought->seat, thought->lore, minion, thought->tribe);
}

static float pair_bonus(const Thought *thought) { return 0.5f + 0.25f * thought->lobby->turn; }

static float owned_worth(const Thought *thought, const Minion *minion) {
    bool paired = !is_golden(minion) && copies_held(thought->seat, minion->card) == 2;
    return worth(thought, minion) + (paired ? pair_bonus(thought) : 0);
}

static float played_worth(const Thought *thought, const Minion *card) {
    return playing_worth(thought->lobby, thought->seat, thought->lore, card);
}

static float new_worth(const Thought *thought, const Minion *card) {
    int copies = is_golden(card) ? 0 : copies_held(thought->seat, card->card);
    float bonus = copies == 2 ? thought->room_price + 2.0f * thought->lobby->turn
                              : (float)copies * pair_bonus(thought);
    return worth(thought, card) + played_worth(thought, card) + bonus;
}

static Thought think(const Lobby *lobby, int index, const Lore *lore) {
    const Seat *seat = &lobby->seats[index];
    Thought thought = {.lobby = lobby, .seat = seat, .lore = lore, .index = index, .offer = -1};
    thought.tribe = main_tribe(seat);
    thought.full = seat->board_count == MAX_BOARD;
    float least = 0;
    for (int i = 0; i < seat->board_count; i++) {
        float kept = owned_worth(&thought, &seat->board[i]);
        if (i == 0 || kept < least) least = kept, thought.weakest = i;
    }
    thought.room_price = thought.full ? least : 0;
    for (int i = 0; i < seat->tavern_count; i++) {
        if (!is_for_sale(&seat->tavern[i])) continue;
        float gain = new_worth(&thought, &seat->tavern[i]) - thought.room_price;
        if (thought.offer < 0 || gain > thought.gain) thought.gain = gain, thought.offer = i;
    }
    return thought;
}

int least_wanted(const Lobby *lobby, int seat, const Lore *lore) {
    return think(lobby, seat, lore).weakest;
}

static float target_score(const Thought *thought, int aim, int target) {
    bool offer = target >= TAVERN_TARGET;
    const Seat *seat = thought->seat;
    const Minion *minion = offer ? &seat->tavern[target - TAVERN_TARGET] : &seat->board[target];
    bool wants_offer = aim == AIM_BEST_OFFER || aim == AIM_WORST_OFFER;
    float score = worth(thought, minion);
    if (aim == AIM_WEAKEST || aim == AIM_WORST_OFFER) score = -score;
    if (aim == AIM_BEST_EFFECT) score -= 0.9f * body_worth(thought->lobby, minion);
    if (aim == AIM_STRONGEST && (minion->keywords & (KW_DIVINE_SHIELD | KW_CLEAVE))) score *= 1.5f;
    if (aim == AIM_STRONGEST && (minion->keywords & KW_POISONOUS)) score *= 0.3f;
    return score - (offer != wants_offer ? MAX_STAT : 0);
}

static int choose_target(const Thought *thought, int card) {
    int best = NO_TARGET, aim = thought->lore[card].aim;
    float best_score = 0;
    for (uint32_t left = bg_targets(thought->lobby, thought->index, card); left; left &= left - 1) {
        float score = target_score(thought, aim, __builtin_ctz(left));
        if (best == NO_TARGET || score > best_score) best = __builtin_ctz(left), best_score = score;
    }
    return best;
}

static Action choose_option(const Thought *thought) {
    const Seat *seat = thought->seat;
    int best = 0;
    float best_score = 0;
    for (int i = 0; i < seat->choice_count; i++) {
        const Minion *option = &seat->choices[i];
        const Card *card = &thought->lobby->patch->cards[option->card];
        float score = thought->lore[card->type == CARD_HERO ? card->power : option->card].effect;
        if (card->type == CARD_MINION) score = new_worth(thought, option);
        if (seat->choosing_wager) score = thought->lobby->seats[option->level].health;
        if (i == 0 || score > best_score) best = i, best_score = score;
    }
    return act_on(ACT_CHOOSE, best);
}

static int choose_position(const Thought *thought, int card) {
    const Seat *seat = thought->seat;
    int best = seat->board_count, best_stats = 0;
    if (!position_matters(thought->lobby->patch, card)) return best;
    for (int i = 1; i < seat->board_count; i++) {
        int stats = stats_of(&seat->board[i - 1]) + stats_of(&seat->board[i]);
        if (stats > best_stats) best = i, best_stats = stats;
    }
    return best;
}

/* A magnetic minion takes the last free place only if there is no mech to join. */
static Action place_card(const Thought *thought, int held) {
    const Seat *seat = thought->seat;
    int card = seat->hand[held].card, host = NO_TARGET;
    for (int i = 0; i < seat->board_count && seat->board_count >= MAX_BOARD - 2; i++)
        if (allowed(thought, act(ACT_MAGNETISE, held, 0, i)) &&
            (host == NO_TARGET || seat->board[i].attack > seat->board[host].attack))
            host = i;
    if (host != NO_TARGET) return act(ACT_MAGNETISE, held, 0, host);
    return act(ACT_PLAY, held, choose_position(thought, card), choose_target(thought, card));
}

static bool play_from_hand(const Thought *thought, Action *action) {
    const Seat *seat = thought->seat;
    const Patch *patch = thought->lobby->patch;
    int best = -1;
    float best_gain = 0;
    for (int held = 0; held < seat->hand_count; held++) {
        const Minion *card = &seat->hand[held];
        if (!is_minion(patch, card)) {
            *action = act(ACT_PLAY, held, 0, choose_target(thought, card->card));
            if (seat->gold < patch->max_gold && allowed(thought, *action)) return true;
            continue;
        }
        float gain = owned_worth(thought, card) + played_worth(thought, card) - thought->room_price;
        bool saved_pair = thought->full && !is_golden(card) && copies_held(seat, card->card) == 2;
        if (saved_pair) gain -= pair_bonus(thought);
        if (gain > best_gain) best = held, best_gain = gain;
    }
    if (best < 0) return false;
    *action = thought->full ? act_on(ACT_SELL, thought->weakest) : place_card(thought, best);
    return true;
}

static bool use_power(const Thought *thought, int timing, Action *action) {
    const Seat *seat = thought->seat;
    const Lore *lore = &thought->lore[seat->power];
    if (seat->power_used || lore->timing != timing || thought->lobby->turn < lore->earliest_turn)
        return false;
    *action = act(ACT_POWER, 0, 0, choose_target(thought, seat->power));
    return allowed(thought, *action);
}

static bool is_time_to_level(const Thought *thought) {
    const Seat *seat = thought->seat;
    int late = thought->lobby->turn - LEVELLING_TURNS[seat->tier];
    if (seat->tier == MAX_TIER || seat->gold < seat->upgrade_cost) return false;
    if (seat->upgrade_cost <= 2) return true;
    return late >= (seat->health >= SAFE_HEALTH ? 0 : seat->health >= LOW_HEALTH ? 1 : 3);
}

/* An offer must gain more than a refresh is likely to find, while there is gold to refresh with. */
static float gain_wanted(const Thought *thought) {
    const Seat *seat = thought->seat;
    int spare = seat->gold % max_int(1, seat->minion_cost);
    if (seat->gold - bg_refresh_price(seat) < seat->minion_cost) return 0;
    if (thought->full) return 1.0f + 0.25f * thought->lobby->turn;
    return spare >= bg_refresh_price(seat) ? 3.0f + 1.5f * seat->tier : 0;
}

static int find_pair_offer(const Thought *thought) {
    const Seat *seat = thought->seat;
    for (int i = 0; i < seat->tavern_count && seat->hand_count < SPARE_HAND; i++)
        if (copies_held(seat, seat->tavern[i].card) == 1 && allowed(thought, act_on(ACT_BUY, i)))
            return i;
    return -1;
}

/* Whether selling its weakest minion pays for an offer that is clearly better. */
static bool should_trade_up(const Thought *thought) {
    const Seat *seat = thought->seat;
    if (thought->offer < 0 || !seat->board_count || seat->hand_count) return false;
    const Minion *sold = &seat->board[thought->weakest];
    float loss = thought->full ? 0 : owned_worth(thought, sold);
    return seat->gold < seat->minion_cost && thought->gain > loss + 1 &&
           seat->gold + bg_sell_price(thought->lobby->patch, sold) >= seat->minion_cost &&
           sold->card != seat->tavern[thought->offer].card;
}

static bool shop(const Thought *thought, Action *action) {
    const Seat *seat = thought->seat;
    Action buy = act_on(ACT_BUY, thought->offer);
    bool can_buy = allowed(thought, buy);
    int spare = seat->gold % max_int(1, seat->minion_cost);
    if (spare >= seat->power_cost && use_power(thought, USE_FIRST, action)) return true;
    if (!thought->full && use_power(thought, USE_FOR_MINION, action)) return true;
    if (can_buy && thought->gain > gain_wanted(thought)) {
        if (spare >= seat->power_cost && use_power(thought, USE_BEFORE_BUYING, action)) return true;
        return *action = buy, true;
    }
    if (should_trade_up(thought)) return *action = act_on(ACT_SELL, thought->weakest), true;
    if (use_power(thought, USE_FIRST, action)) return true;
    if (seat->gold - bg_refresh_price(seat) >= seat->minion_cost - thought->full) {
        if (seat->gold - seat->power_cost < seat->minion_cost &&
            use_power(thought, USE_LAST, action))
            return true;
        if (!use_power(thought, USE_TO_REFRESH, action)) *action = act_on(ACT_REFRESH, 0);
        return true;
    }
    int pair = find_pair_offer(thought);
    return pair >= 0 && (*action = act_on(ACT_BUY, pair), true);
}

/* Gold that buys nothing goes on the power, a tier, or a look at a tavern worth freezing. */
static bool spend_the_rest(const Thought *thought, Action *action) {
    const Seat *seat = thought->seat;
    if (use_power(thought, USE_LAST, action) || use_power(thought, USE_FOR_MINION, action))
        return true;
    if (allowed(thought, *action = act_on(ACT_UPGRADE, 0))) return true;
    bool tempting = thought->offer >= 0 &&
                    thought->gain + thought->room_price > 6 + 3 * seat->tier &&
                    thought->gain > 3 + seat->tier;
    if (tempting)
        return !is_tavern_frozen(seat) && allowed(thought, *action = act_on(ACT_FREEZE, 0));
    return allowed(thought, *action = act_on(ACT_REFRESH, 0));
}

Action expert_action(const Lobby *lobby, int index, const Lore *lore) {
    Thought thought = think(lobby, index, lore);
    const Seat *seat = thought.seat;
    if (seat->choice_count) return choose_option(&thought);
    Action action;
    if (seat->actions < MAX_TURN_ACTIONS - ACTIONS_FOR_ORDERING) {
        /* Levelling comes first, so that a triple discovers from the higher tier. */
        if (is_time_to_level(&thought)) return act_on(ACT_UPGRADE, 0);
        if (play_from_hand(&thought, &action) || shop(&thought, &action) ||
            spend_the_rest(&thought, &action))
            return action;
    }
    int order[MAX_BOARD];
    plan_line_up(seat, lore, order);
    return move_towards(order, seat->board_count, &action) ? action : act_on(ACT_END_TURN, 0);
}
