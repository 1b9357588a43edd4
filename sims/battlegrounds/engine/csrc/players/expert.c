/* The scripted expert: rules of thumb in order of urgency. It simulates nothing. */
#include "players.h"

/* The turn by which it means to have left each tier. */
static const int LEVELLING_TURNS[MAX_TIER + 1] = {0, 2, 5, 7, 9, 11, INT16_MAX};
enum { SAFE_HEALTH = 14, LOW_HEALTH = 10, SPARE_HAND = 3, ACTIONS_FOR_ORDERING = 8 };

typedef struct {
    const Lobby *lobby;
    const Seat *seat;
    const CardRating *ratings;
    int index, tribe;
    bool full;
    int weakest;      /* the position that it would sell first */
    float room_price; /* the worth that it gives up to make room for a minion */
    int offer;        /* the best one, or -1 */
    float gain;       /* of buying it */
} Assessment;

static bool allowed(const Assessment *assessment, Action action) {
    return bg_is_legal(assessment->lobby, assessment->index, action);
}

static float worth(const Assessment *assessment, const Minion *minion) {
    return keeping_worth(assessment->lobby, assessment->seat, assessment->ratings, minion,
                         assessment->tribe);
}

static float pair_bonus(const Assessment *assessment) {
    return 0.5f + 0.25f * assessment->lobby->turn;
}

static float owned_worth(const Assessment *assessment, const Minion *minion) {
    bool paired = !is_golden(minion) && copies_held(assessment->seat, minion->card) == 2;
    return worth(assessment, minion) + (paired ? pair_bonus(assessment) : 0);
}

static float played_worth(const Assessment *assessment, const Minion *card) {
    return playing_worth(assessment->lobby, assessment->seat, assessment->ratings, card);
}

static float new_worth(const Assessment *assessment, const Minion *card) {
    int copies = is_golden(card) ? 0 : copies_held(assessment->seat, card->card);
    float bonus = copies == 2 ? assessment->room_price + 2.0f * assessment->lobby->turn
                              : (float)copies * pair_bonus(assessment);
    return worth(assessment, card) + played_worth(assessment, card) + bonus;
}

static Assessment assess(const Lobby *lobby, int index, const CardRating *ratings) {
    const Seat *seat = &lobby->seats[index];
    Assessment assessment = {
        .lobby = lobby, .seat = seat, .ratings = ratings, .index = index, .offer = -1};
    assessment.tribe = main_tribe(seat);
    assessment.full = seat->board_count == MAX_BOARD;
    float least = 0;
    for (int i = 0; i < seat->board_count; i++) {
        float kept = owned_worth(&assessment, &seat->board[i]);
        if (i == 0 || kept < least) least = kept, assessment.weakest = i;
    }
    assessment.room_price = assessment.full ? least : 0;
    for (int i = 0; i < seat->tavern_count; i++) {
        if (!is_for_sale(&seat->tavern[i])) continue;
        float gain = new_worth(&assessment, &seat->tavern[i]) - assessment.room_price;
        if (assessment.offer < 0 || gain > assessment.gain)
            assessment.gain = gain, assessment.offer = i;
    }
    return assessment;
}

int least_wanted(const Lobby *lobby, int seat, const CardRating *ratings) {
    return assess(lobby, seat, ratings).weakest;
}

static float target_score(const Assessment *assessment, int aim, int target) {
    bool offer = target >= TAVERN_TARGET;
    const Seat *seat = assessment->seat;
    const Minion *minion = offer ? &seat->tavern[target - TAVERN_TARGET] : &seat->board[target];
    bool wants_offer = aim == AIM_BEST_OFFER || aim == AIM_WORST_OFFER;
    float score = worth(assessment, minion);
    if (aim == AIM_WEAKEST || aim == AIM_WORST_OFFER) score = -score;
    if (aim == AIM_BEST_EFFECT) score -= 0.9f * body_worth(assessment->lobby, minion);
    if (aim == AIM_STRONGEST && (minion->keywords & (KW_DIVINE_SHIELD | KW_CLEAVE))) score *= 1.5f;
    if (aim == AIM_STRONGEST && (minion->keywords & KW_POISONOUS)) score *= 0.3f;
    return score - (offer != wants_offer ? MAX_STAT : 0);
}

static int choose_target(const Assessment *assessment, int card) {
    int best = NO_TARGET, aim = assessment->ratings[card].aim;
    float best_score = 0;
    for (uint32_t left = bg_targets(assessment->lobby, assessment->index, card); left;
         left &= left - 1) {
        float score = target_score(assessment, aim, __builtin_ctz(left));
        if (best == NO_TARGET || score > best_score) best = __builtin_ctz(left), best_score = score;
    }
    return best;
}

static Action choose_option(const Assessment *assessment) {
    const Seat *seat = assessment->seat;
    int best = 0;
    float best_score = 0;
    for (int i = 0; i < seat->choice_count; i++) {
        const Minion *option = &seat->choices[i];
        const Card *card = &assessment->lobby->patch->cards[option->card];
        float score =
            assessment->ratings[card->type == CARD_HERO ? card->power : option->card].effect;
        if (card->type == CARD_MINION) score = new_worth(assessment, option);
        if (seat->choosing_wager) score = assessment->lobby->seats[option->level].health;
        if (i == 0 || score > best_score) best = i, best_score = score;
    }
    return act_on(ACT_CHOOSE, best);
}

static int choose_position(const Assessment *assessment, int card) {
    const Seat *seat = assessment->seat;
    int best = seat->board_count, best_stats = 0;
    if (!position_matters(assessment->lobby->patch, card)) return best;
    for (int i = 1; i < seat->board_count; i++) {
        int stats = stats_of(&seat->board[i - 1]) + stats_of(&seat->board[i]);
        if (stats > best_stats) best = i, best_stats = stats;
    }
    return best;
}

/* A magnetic minion takes the last free place only if there is no mech to join. */
static Action place_card(const Assessment *assessment, int held) {
    const Seat *seat = assessment->seat;
    int card = seat->hand[held].card, host = NO_TARGET;
    for (int i = 0; i < seat->board_count && seat->board_count >= MAX_BOARD - 2; i++)
        if (allowed(assessment, act(ACT_MAGNETISE, held, 0, i)) &&
            (host == NO_TARGET || seat->board[i].attack > seat->board[host].attack))
            host = i;
    if (host != NO_TARGET) return act(ACT_MAGNETISE, held, 0, host);
    return act(ACT_PLAY, held, choose_position(assessment, card), choose_target(assessment, card));
}

static bool play_from_hand(const Assessment *assessment, Action *action) {
    const Seat *seat = assessment->seat;
    const Patch *patch = assessment->lobby->patch;
    int best = -1;
    float best_gain = 0;
    for (int held = 0; held < seat->hand_count; held++) {
        const Minion *card = &seat->hand[held];
        if (!is_minion(patch, card)) {
            *action = act(ACT_PLAY, held, 0, choose_target(assessment, card->card));
            if (seat->gold < patch->max_gold && allowed(assessment, *action)) return true;
            continue;
        }
        float gain =
            owned_worth(assessment, card) + played_worth(assessment, card) - assessment->room_price;
        bool saved_pair =
            assessment->full && !is_golden(card) && copies_held(seat, card->card) == 2;
        if (saved_pair) gain -= pair_bonus(assessment);
        if (gain > best_gain) best = held, best_gain = gain;
    }
    if (best < 0) return false;
    *action =
        assessment->full ? act_on(ACT_SELL, assessment->weakest) : place_card(assessment, best);
    return true;
}

static bool use_power(const Assessment *assessment, int timing, Action *action) {
    const Seat *seat = assessment->seat;
    const CardRating *ratings = &assessment->ratings[seat->power];
    if (seat->power_used || ratings->timing != timing ||
        assessment->lobby->turn < ratings->earliest_turn)
        return false;
    *action = act(ACT_POWER, 0, 0, choose_target(assessment, seat->power));
    return allowed(assessment, *action);
}

static bool is_time_to_level(const Assessment *assessment) {
    const Seat *seat = assessment->seat;
    int late = assessment->lobby->turn - LEVELLING_TURNS[seat->tier];
    if (seat->tier == MAX_TIER || seat->gold < seat->upgrade_cost) return false;
    if (seat->upgrade_cost <= 2) return true;
    return late >= (seat->health >= SAFE_HEALTH ? 0 : seat->health >= LOW_HEALTH ? 1 : 3);
}

/* An offer must gain more than a refresh is likely to find, while there is gold to refresh with. */
static float gain_wanted(const Assessment *assessment) {
    const Seat *seat = assessment->seat;
    int spare = seat->gold % max_int(1, seat->minion_cost);
    if (seat->gold - bg_refresh_price(seat) < seat->minion_cost) return 0;
    if (assessment->full) return 1.0f + 0.25f * assessment->lobby->turn;
    return spare >= bg_refresh_price(seat) ? 3.0f + 1.5f * seat->tier : 0;
}

static int find_pair_offer(const Assessment *assessment) {
    const Seat *seat = assessment->seat;
    for (int i = 0; i < seat->tavern_count && seat->hand_count < SPARE_HAND; i++)
        if (copies_held(seat, seat->tavern[i].card) == 1 && allowed(assessment, act_on(ACT_BUY, i)))
            return i;
    return -1;
}

/* Whether selling its weakest minion pays for an offer that is clearly better. */
static bool should_trade_up(const Assessment *assessment) {
    const Seat *seat = assessment->seat;
    if (assessment->offer < 0 || !seat->board_count || seat->hand_count) return false;
    const Minion *sold = &seat->board[assessment->weakest];
    float loss = assessment->full ? 0 : owned_worth(assessment, sold);
    return seat->gold < seat->minion_cost && assessment->gain > loss + 1 &&
           seat->gold + bg_sell_price(assessment->lobby->patch, sold) >= seat->minion_cost &&
           sold->card != seat->tavern[assessment->offer].card;
}

static bool shop(const Assessment *assessment, Action *action) {
    const Seat *seat = assessment->seat;
    Action buy = act_on(ACT_BUY, assessment->offer);
    bool can_buy = allowed(assessment, buy);
    int spare = seat->gold % max_int(1, seat->minion_cost);
    if (spare >= seat->power_cost && use_power(assessment, USE_FIRST, action)) return true;
    if (!assessment->full && use_power(assessment, USE_FOR_MINION, action)) return true;
    if (can_buy && assessment->gain > gain_wanted(assessment)) {
        if (spare >= seat->power_cost && use_power(assessment, USE_BEFORE_BUYING, action))
            return true;
        return *action = buy, true;
    }
    if (should_trade_up(assessment)) return *action = act_on(ACT_SELL, assessment->weakest), true;
    if (use_power(assessment, USE_FIRST, action)) return true;
    if (seat->gold - bg_refresh_price(seat) >= seat->minion_cost - assessment->full) {
        if (seat->gold - seat->power_cost < seat->minion_cost &&
            use_power(assessment, USE_LAST, action))
            return true;
        if (!use_power(assessment, USE_TO_REFRESH, action)) *action = act_on(ACT_REFRESH, 0);
        return true;
    }
    int pair = find_pair_offer(assessment);
    return pair >= 0 && (*action = act_on(ACT_BUY, pair), true);
}

/* Gold that buys nothing goes on the power, a tier, or a look at a tavern worth freezing. */
static bool spend_the_rest(const Assessment *assessment, Action *action) {
    const Seat *seat = assessment->seat;
    if (use_power(assessment, USE_LAST, action) || use_power(assessment, USE_FOR_MINION, action))
        return true;
    if (allowed(assessment, *action = act_on(ACT_UPGRADE, 0))) return true;
    bool tempting = assessment->offer >= 0 &&
                    assessment->gain + assessment->room_price > 6 + 3 * seat->tier &&
                    assessment->gain > 3 + seat->tier;
    if (tempting)
        return !is_tavern_frozen(seat) && allowed(assessment, *action = act_on(ACT_FREEZE, 0));
    return allowed(assessment, *action = act_on(ACT_REFRESH, 0));
}

Action expert_action(const Lobby *lobby, int index, const CardRating *ratings) {
    Assessment assessment = assess(lobby, index, ratings);
    const Seat *seat = assessment.seat;
    if (seat->choice_count) return choose_option(&assessment);
    Action action;
    if (seat->actions < MAX_TURN_ACTIONS - ACTIONS_FOR_ORDERING) {
        /* Levelling comes first, so that a triple discovers from the higher tier. */
        if (is_time_to_level(&assessment)) return act_on(ACT_UPGRADE, 0);
        if (play_from_hand(&assessment, &action) || shop(&assessment, &action) ||
            spend_the_rest(&assessment, &action))
            return action;
    }
    int order[MAX_BOARD];
    plan_line_up(seat, ratings, order);
    return move_towards(order, seat->board_count, &action) ? action : act_on(ACT_END_TURN, 0);
}
