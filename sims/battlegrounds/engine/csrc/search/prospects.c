/* The network's inputs for what pays later: growth, pairs, held and frozen cards, and progress. */
#include "include/growth.h"
#include "inputs.h"

/* A counter without a goal is taken as progress toward this one. */
enum { USUAL_GOAL = 5, MOST_COUNTED = 15 };

typedef struct {
    Inputs *inputs;
    int16_t *list;
    const Lobby *lobby;
    const Seat *seat;
    const CardRating *ratings;
    float weakest; /* the worth of the minion that a newcomer would replace */
} View;

static float gain_over_weakest(const View *view, float worth) {
    return worth > view->weakest ? magnitude(worth - view->weakest) / 3 : 0;
}

static void put_growth(const View *view) {
    Growth growths[MAX_BOARD];
    int each_turn = 0, each_play[VALUED_TRIBES + 1] = {0}, best = 0;
    bg_growth(view->lobby, (int)(view->seat - view->lobby->seats), growths);
    for (int i = 0; i < view->seat->board_count; i++) {
        const Growth *growth = &growths[i];
        if (!growth->each_turn && !growth->each_play) continue;
        put(view->inputs->minions[i], ROW_GROWS_EACH_TURN, magnitude((float)growth->each_turn) / 2);
        put(view->inputs->minions[i], ROW_GROWS_EACH_PLAY, magnitude((float)growth->each_play) / 2);
        each_turn += growth->each_turn;
        int kind = __builtin_ctz(growth->fed_by_tribes | 1u << VALUED_TRIBES);
        each_play[kind] = min_int(each_play[kind] + growth->each_play, 60);
        best = max_int(best, each_play[kind]);
    }
    put(view->list, ROW_TURN_GROWTH, (float)min_int(each_turn, 60) / 12);
    put(view->list, ROW_BEST_PLAY_GROWTH, (float)best / 10);
    for (int kind = 0; best && kind <= VALUED_TRIBES; kind++)
        put(view->list, ROW_EACH_PLAY_GROWTH + kind, (float)each_play[kind] / 10);
}

static void put_pairs(const View *view) {
    const Seat *seat = view->seat;
    const Patch *patch = view->lobby->patch;
    int paired = 0, findable = 0, unpaired = 0, offered_cards = patch->tier_start[seat->tier + 1];
    for (int i = 0; i < seat->board_count; i++) {
        if (!view->inputs->minions[i][ROW_PAIRED]) continue;
        paired++;
        findable += seat->board[i].card < offered_cards;
    }
    for (const Minion *card = seat->hand; card < seat->hand + seat->hand_count; card++) {
        if (!is_minion(patch, card) || is_golden(card)) continue;
        bool is_paired = copies_held(seat, card->card) > 1;
        paired += is_paired;
        unpaired += !is_paired;
        findable += is_paired && card->card < offered_cards;
    }
    put(view->list, ROW_PAIRS_HELD, (float)paired / 4);
    put(view->list, ROW_HAND_UNPAIRED, (float)unpaired / 2);
    put(view->list, ROW_TRIPLE_ODDS,
        4.0f * (float)(findable * tavern_size(patch, seat)) / (float)offered_cards);
}

static void put_held_cards(const View *view) {
    const Seat *seat = view->seat;
    float best = 0, plays = 0;
    int discovery = 0;
    for (const Minion *card = seat->hand; card < seat->hand + seat->hand_count; card++) {
        if (!is_minion(view->lobby->patch, card)) {
            if (card->card == view->lobby->patch->triple_reward) discovery += card->level;
            continue;
        }
        float worth = keeping_worth(view->lobby, seat, view->ratings, card, 0);
        if (worth > best) best = worth;
        plays += playing_worth(view->lobby, seat, view->ratings, card);
    }
    put(view->list, ROW_HAND_GAIN, gain_over_weakest(view, best));
    put(view->list, ROW_HAND_PLAYS, magnitude(plays) / 3);
    put(view->list, ROW_HAND_DISCOVERY, (float)discovery / 4);
}

/* Of the frozen offers it names only the one that the expert likes best. */
static void put_frozen_offers(const View *view) {
    const Seat *seat = view->seat;
    int best = NO_CARD;
    float most = 0, next = 0;
    for (const Minion *offer = seat->tavern; offer < seat->tavern + seat->tavern_count; offer++) {
        if (!(offer->keywords & KW_FROZEN)) continue;
        float worth = keeping_worth(view->lobby, seat, view->ratings, offer, 0) +
                      playing_worth(view->lobby, seat, view->ratings, offer);
        int copies = copies_held(seat, offer->card);
        if (copies) put(view->list, copies == 2 ? ROW_FROZEN_TRIPLE : ROW_FROZEN_PAIR, 1);
        if (best == NO_CARD || worth > most) best = offer->card, next = most, most = worth;
        else if (worth > next) next = worth;
    }
    if (best == NO_CARD) return;
    put(view->list, ROW_FROZEN, 1);
    put(view->list, ROW_FROZEN_WORTH, magnitude(most) - magnitude(4.0f + 4 * seat->tier));
    put(view->list, ROW_FROZEN_GAIN, gain_over_weakest(view, most));
    put(view->list, ROW_FROZEN_NEXT_GAIN, gain_over_weakest(view, next));
    put_card(view->inputs, ROLE_KEPT_OR_SPENT, best, 1);
}

static void put_dormant_offers(const View *view) {
    const Seat *seat = view->seat;
    int stats = 0, copies = 0;
    for (const Minion *offer = seat->tavern; offer < seat->tavern + seat->tavern_count; offer++) {
        if (is_for_sale(offer)) continue;
        stats += stats_of(offer);
        copies += copies_held(seat, offer->card) * copies_held(seat, offer->card);
        put(view->list, offer->level > 1 ? ROW_WAKING_LATER : ROW_WAKING_SOON, 1);
        put_card(view->inputs, ROLE_UNDER_WAY, offer->card, 1);
    }
    put(view->list, ROW_DORMANT, magnitude((float)stats) / 4);
    put(view->list, ROW_WAKING_COPIES, (float)copies / 3);
}

/* Only a summary, so that a state is worth about the same whatever is left unbought. */
static void put_open_offers(const View *view) {
    const Seat *seat = view->seat;
    const Patch *patch = view->lobby->patch;
    if (seat->gold + seat->board_count / 2 < seat->minion_cost) return;
    int bonus = 0, tier = 0;
    for (const Minion *offer = seat->tavern; offer < seat->tavern + seat->tavern_count; offer++) {
        if (!is_for_sale(offer)) continue;
        int copies = copies_held(seat, offer->card);
        if (copies) put(view->list, copies == 2 ? ROW_OFFER_TRIPLE : ROW_OFFER_PAIR, 1);
        bonus = max_int(bonus, stats_of(offer) - stats_of(printed(patch, offer->card, false)));
        tier = max_int(tier, patch->cards[offer->card].tier);
    }
    put(view->list, ROW_OFFER_BONUS, magnitude((float)bonus) / 3);
    put(view->list, ROW_OFFER_TIER, (float)(tier - seat->tier) / 3);
}

static void put_progress(const View *view, int phase) {
    const Seat *seat = view->seat;
    put(view->list, ROW_EXTRA_OFFERS, seat->extra_offers > 0);
    if (seat->power == NO_CARD) return;
    put(view->list, ROW_POWER_COST, (float)seat->power_cost / 3);
    if (phase != PHASE_ENDED && !seat->power_used)
        put(view->list, ROW_BOUGHT, (float)min_int(seat->bought[ANY_TRIBE], 6) / 3);
    if (!seat->power_counter) return;
    int goal = bg_power_goal(view->lobby->patch, seat->power);
    float progress = goal ? (float)min_int(seat->power_counter, goal) / (float)goal
                          : (float)min_int(seat->power_counter, MOST_COUNTED) / USUAL_GOAL;
    if (goal > 1) put(view->list, ROW_POWER_PROGRESS, progress);
    put_card(view->inputs, ROLE_UNDER_WAY, seat->power, progress);
}

static void put_next_turn(const View *view) {
    const Seat *seat = view->seat;
    const Patch *patch = view->lobby->patch;
    int buffs = 0, gold = min_int(patch->first_gold + view->lobby->turn, patch->max_gold);
    for (int tribe = 0; tribe <= ANY_TRIBE; tribe++)
        buffs += seat->offer_attack[tribe] + seat->offer_health[tribe];
    put(view->list, ROW_OFFER_BUFFS_FOR_TURN, 2 * share_for_turn(buffs, view->lobby->turn));
    int left = gold - max_int(0, seat->upgrade_cost - 1);
    if (seat->tier >= VALUED_TIERS || left < 0) return;
    put(view->list, ROW_UPGRADES_NEXT_TURN, 1);
    put(view->list, ROW_BUYS_AFTER_UPGRADE, (float)(left / max_int(1, seat->minion_cost)) / 2);
}

void put_prospects(Inputs *inputs, const Evaluator *evaluator, const Lobby *lobby, const Seat *seat,
                   int phase, float weakest) {
    const View view = {inputs, inputs->seat, lobby, seat, evaluator->ratings, weakest};
    put_growth(&view);
    put_pairs(&view);
    put_held_cards(&view);
    put_dormant_offers(&view);
    if (phase == PHASE_ENDED) put_frozen_offers(&view);
    else if (phase != PHASE_REFRESHED) put_open_offers(&view);
    put_progress(&view, phase);
    put_next_turn(&view);
}
