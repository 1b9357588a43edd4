#include "include/growth.h"

#include <string.h>

#include "game.h"

static const uint64_t TURN_HOOKS = HOOK(ON_TURN_START) | HOOK(ON_TURN_END);
static const uint64_t PLAY_HOOKS = HOOK(ON_PLAY) | HOOK(ON_SUMMON);
/* A lasting buff to the tavern counts as given to this many minions. */
enum { LATER_PURCHASES = 3 };

/* A condition is taken to hold. */
static int stats_added(Context *context, const Effect *effect, int count) {
    Minion *selected[MAX_SELECTED];
    int total = 0;
    for (const Effect *end = effect + count; effect < end; effect += 1 + effect->length) {
        int stats = evaluate(context, &effect->a) + evaluate(context, &effect->b);
        if (effect->op == OP_BUFF) total += stats * select_minions(context, &effect->who, selected);
        if (effect->op == OP_BUFF_OFFERS) total += stats * LATER_PURCHASES;
        if (effect->op == OP_IF) total += stats_added(context, effect + 1, effect->length);
        if (effect->op == OP_REPEAT)
            total += stats * stats_added(context, effect + 1, effect->length);
    }
    return total;
}

/* The minion stands in for the one that is played. */
static Growth growth_of(Game *game, Minion *minion) {
    const Form *form = form_of(game->patch, minion);
    const Ability *ability = &game->patch->abilities[form->first_ability];
    Context context = context_for(game, game->sides, minion, minion);
    Growth growth = {0};
    for (int left = form->ability_count; left > 0; left--, ability++) {
        if (!(HOOK(ability->trigger) & (TURN_HOOKS | PLAY_HOOKS))) continue;
        int stats = stats_added(&context, &game->patch->effects[ability->first_effect],
                                ability->effect_count);
        if (HOOK(ability->trigger) & TURN_HOOKS) {
            growth.each_turn += stats;
        } else if (!ability->effect_count ||
                   game->patch->effects[ability->first_effect].a.variable != VAR_IN_COMBAT) {
            growth.each_play += stats;
            growth.fed_by_having = ability->subject.having;
            growth.fed_by_tribes = ability->subject.tribes;
        }
    }
    return growth;
}

void bg_growth(const Lobby *lobby, int index, Growth *growths) {
    const Seat *seat = &lobby->seats[index];
    Game game;
    bool is_open = false;
    memset(growths, 0, seat->board_count * sizeof *growths);
    for (int i = 0; i < seat->board_count; i++) {
        if (!(seat->board[i].hooks & (TURN_HOOKS | PLAY_HOOKS))) continue;
        if (!is_open) open_game(&game, lobby->patch, seat, NULL, lobby->tribes);
        is_open = true;
        growths[i] = growth_of(&game, &game.sides[0].slots[i]);
    }
}

int bg_power_goal(const Patch *patch, int power) {
    const Form *form = patch->cards[power].forms;
    const Ability *ability = &patch->abilities[form->first_ability];
    for (int left = form->ability_count; left > 0; left--, ability++) {
        const Effect *effect = &patch->effects[ability->first_effect];
        for (const Effect *end = effect + ability->effect_count; effect < end; effect++)
            if (effect->op == OP_IF && effect->a.variable == VAR_COUNTER &&
                effect->a.counter == offsetof(Seat, power_counter) &&
                (effect->comparison == CMP_AT_LEAST || effect->comparison == CMP_EQUAL))
                return effect->b.base;
    }
    return 0;
}
