/* The greedy bot knows attack plus health, and nothing else about a card. */
#include "players.h"

static int biggest(const Minion *cards, int count) {
    int best = -1;
    for (int i = 0; i < count; i++)
        if (is_for_sale(&cards[i]) && (best < 0 || stats_of(&cards[i]) > stats_of(&cards[best])))
            best = i;
    return best;
}

static int biggest_target(const Lobby *lobby, int index, int card) {
    const Seat *seat = &lobby->seats[index];
    uint32_t targets = bg_targets(lobby, index, card);
    int best = targets ? __builtin_ctz(targets) : NO_TARGET;
    for (int i = 0; i < seat->board_count; i++)
        if ((targets >> i & 1) && stats_of(&seat->board[i]) > stats_of(&seat->board[best]))
            best = i;
    return best;
}

Action greedy_action(const Lobby *lobby, int index) {
    const Patch *patch = lobby->patch;
    const Seat *seat = &lobby->seats[index];
    if (seat->choice_count) return act_on(ACT_CHOOSE, biggest(seat->choices, seat->choice_count));

    bool full = seat->board_count == MAX_BOARD;
    int smallest = smallest_minion(seat), to_beat = full ? stats_of(&seat->board[smallest]) : 0;
    for (int held = 0; held < seat->hand_count; held++) {
        const Minion *card = &seat->hand[held];
        bool minion = is_minion(patch, card);
        if (minion && full && stats_of(card) > to_beat) return act_on(ACT_SELL, smallest);
        Action play = act(ACT_PLAY, held, minion ? seat->board_count : 0,
                          biggest_target(lobby, index, card->card));
        if (bg_is_legal(lobby, index, play)) return play;
    }

    int offer = biggest(seat->tavern, seat->tavern_count);
    Action buy = act_on(ACT_BUY, offer), upgrade = act_on(ACT_UPGRADE, 0);
    if (bg_is_legal(lobby, index, buy) && stats_of(&seat->tavern[offer]) > to_beat) return buy;
    if (bg_is_legal(lobby, index, upgrade)) return upgrade;
    if (seat->gold >= bg_refresh_price(seat) + seat->minion_cost) return act_on(ACT_REFRESH, 0);
    return act_on(ACT_END_TURN, 0);
}
