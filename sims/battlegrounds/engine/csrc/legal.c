/* Which actions a seat may take. */
#include "game.h"

int bg_refresh_price(const Seat *seat) { return seat->free_refreshes ? 0 : seat->refresh_cost; }

int bg_sell_price(const Patch *patch, const Minion *minion) {
    const Form *form = form_of(patch, minion);
    for (int i = form->first_ability; i < form->first_ability + form->ability_count; i++)
        if (patch->abilities[i].trigger == ON_SELL_PRICE)
            return patch->effects[patch->abilities[i].first_effect].a.base;
    return patch->sell_price;
}

uint32_t bg_targets(const Lobby *lobby, int index, int card) {
    const Seat *seat = &lobby->seats[index];
    const Selector *target = &lobby->patch->cards[card].target;
    uint32_t targets = 0;
    if (target->group == GROUP_FRIENDLY || target->group == GROUP_FRIENDLY_OR_TAVERN)
        for (int i = 0; i < seat->board_count; i++)
            targets |= (uint32_t)passes(&target->filter, &seat->board[i], NULL) << i;
    if (target->group == GROUP_TAVERN || target->group == GROUP_FRIENDLY_OR_TAVERN)
        for (int i = 0; i < seat->tavern_count; i++)
            if (!(seat->tavern[i].keywords & KW_DORMANT))
                targets |= (uint32_t)passes(&target->filter, &seat->tavern[i], NULL)
                           << (TAVERN_TARGET + i);
    return targets;
}

/* As bg_targets, but shifted up by one, so that the lowest bit stands for NO_TARGET. */
static uint32_t aims(const Lobby *lobby, int index, int card) {
    const Card *facts = &lobby->patch->cards[card];
    if (facts->target.group == GROUP_NONE) return 1;
    uint32_t targets = bg_targets(lobby, index, card);
    return targets ? targets << 1 : facts->type == CARD_MINION;
}

static bool can_aim(const Lobby *lobby, int index, int card, int target) {
    return target >= NO_TARGET && target < TAVERN_TARGET + MAX_TAVERN &&
           (aims(lobby, index, card) >> (target + 1) & 1);
}

static bool can_buy(const Seat *seat, int offer) {
    return seat->gold >= seat->minion_cost && seat->hand_count < MAX_HAND &&
           !(seat->tavern[offer].keywords & KW_DORMANT);
}

/* The number of positions that a card in hand can be played to. */
static int positions_for(const Lobby *lobby, const Seat *seat, int held) {
    const Card *card = &lobby->patch->cards[seat->hand[held].card];
    if (card->type != CARD_MINION) return seat->gold >= card->cost;
    return seat->board_count < MAX_BOARD ? seat->board_count + 1 : 0;
}

/* A magnetic minion is played beside its host, so it needs room on the board. */
static bool can_magnetise(const Seat *seat, int held, int host) {
    return (seat->hand[held].keywords & KW_MAGNETIC) && seat->board_count < MAX_BOARD &&
           (seat->board[host].tribes & TRIBE_MECH);
}

static bool can_freeze(const Seat *seat) {
    for (int i = 0; i < seat->tavern_count; i++)
        if (!(seat->tavern[i].keywords & KW_DORMANT)) return true;
    return false;
}

static bool can_upgrade(const Seat *seat) {
    return seat->tier < MAX_TIER && seat->gold >= seat->upgrade_cost;
}

static bool can_use_power(const Lobby *lobby, const Seat *seat) {
    const Card *power = &lobby->patch->cards[seat->power];
    if (!(power->forms[0].hooks & HOOK(ON_USE)) || seat->power_used ||
        seat->gold < seat->power_cost)
        return false;
    if (power->condition_count == 0) return true;
    /* A condition only reads, so the casts let nothing be written. */
    Game game;
    open_game(&game, lobby->patch, seat, NULL, lobby->tribes);
    game.lobby = (Lobby *)lobby;
    game.sides[0].owner = (Seat *)seat;
    Context context = context_for(&game, &game.sides[0], NULL, NULL);
    for (int i = 0; i < power->condition_count; i++)
        if (!holds(&context, &lobby->patch->effects[power->first_condition + i])) return false;
    return true;
}

static bool below(int index, int count) { return index >= 0 && index < count; }

bool bg_is_legal(const Lobby *lobby, int index, Action action) {
    if (!below(index, lobby->seat_count) || lobby->seats[index].ready) return false;
    const Seat *seat = &lobby->seats[index];
    if ((action.kind == ACT_CHOOSE) != (seat->choice_count > 0)) return false;
    int source = action.source, position = action.position, target = action.target;
    bool source_only = position == 0 && target == NO_TARGET, bare = source_only && source == 0;
    switch (action.kind) {
    case ACT_END_TURN: return bare;
    case ACT_BUY: return source_only && below(source, seat->tavern_count) && can_buy(seat, source);
    case ACT_SELL: return source_only && below(source, seat->board_count);
    case ACT_PLAY:
        return below(source, seat->hand_count) &&
               below(position, positions_for(lobby, seat, source)) &&
               can_aim(lobby, index, seat->hand[source].card, target);
    case ACT_MAGNETISE:
        return position == 0 && below(source, seat->hand_count) &&
               below(target, seat->board_count) && can_magnetise(seat, source, target);
    case ACT_MOVE:
        return target == NO_TARGET && source != position && below(source, seat->board_count) &&
               below(position, seat->board_count);
    case ACT_REFRESH: return bare && seat->gold >= bg_refresh_price(seat);
    case ACT_FREEZE: return bare && can_freeze(seat);
    case ACT_UPGRADE: return bare && can_upgrade(seat);
    case ACT_POWER:
        return source == 0 && position == 0 && can_use_power(lobby, seat) &&
               can_aim(lobby, index, seat->power, target);
    case ACT_CHOOSE: return source_only && below(source, seat->choice_count);
    default: return false;
    }
}

static Action make(int kind, int source, int position, int target) {
    return (Action){(int8_t)kind, (int8_t)source, (int8_t)position, (int8_t)target};
}

static Action *add_aimed(Action *next, int kind, int source, int position, uint32_t targets) {
    for (; targets; targets &= targets - 1)
        *next++ = make(kind, source, position, __builtin_ctz(targets) - 1);
    return next;
}

static Action *add_plays(Action *next, const Lobby *lobby, int index, int held) {
    const Seat *seat = &lobby->seats[index];
    uint32_t targets = aims(lobby, index, seat->hand[held].card);
    for (int position = 0; position < positions_for(lobby, seat, held); position++)
        next = add_aimed(next, ACT_PLAY, held, position, targets);
    for (int host = 0; host < seat->board_count; host++)
        if (can_magnetise(seat, held, host)) *next++ = make(ACT_MAGNETISE, held, 0, host);
    return next;
}

int bg_legal_actions(const Lobby *lobby, int index, Action *actions) {
    const Seat *seat = &lobby->seats[index];
    Action *next = actions;
    if (seat->ready) return 0;
    for (int i = 0; i < seat->choice_count; i++) *next++ = make(ACT_CHOOSE, i, 0, NO_TARGET);
    if (seat->choice_count) return seat->choice_count;

    *next++ = make(ACT_END_TURN, 0, 0, NO_TARGET);
    for (int i = 0; i < seat->tavern_count; i++)
        if (can_buy(seat, i)) *next++ = make(ACT_BUY, i, 0, NO_TARGET);
    for (int i = 0; i < seat->board_count; i++) *next++ = make(ACT_SELL, i, 0, NO_TARGET);
    for (int i = 0; i < seat->hand_count; i++) next = add_plays(next, lobby, index, i);
    for (int from = 0; from < seat->board_count; from++)
        for (int to = 0; to < seat->board_count; to++)
            if (from != to) *next++ = make(ACT_MOVE, from, to, NO_TARGET);
    if (seat->gold >= bg_refresh_price(seat)) *next++ = make(ACT_REFRESH, 0, 0, NO_TARGET);
    if (can_freeze(seat)) *next++ = make(ACT_FREEZE, 0, 0, NO_TARGET);
    if (can_upgrade(seat)) *next++ = make(ACT_UPGRADE, 0, 0, NO_TARGET);
    if (can_use_power(lobby, seat))
        next = add_aimed(next, ACT_POWER, 0, 0, aims(lobby, index, seat->power));
    return (int)(next - actions);
}
