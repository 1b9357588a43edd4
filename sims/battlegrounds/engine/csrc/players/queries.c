/* Small questions about a seat. */
#include <string.h>

#include "players.h"

/* The plain copies on the board and in the hand, which count toward a triple. */
int copies_held(const Seat *seat, int card) {
    int copies = 0;
    for (int i = 0; i < seat->board_count; i++)
        copies += seat->board[i].card == card && !is_golden(&seat->board[i]);
    for (int i = 0; i < seat->hand_count; i++)
        copies += seat->hand[i].card == card && !is_golden(&seat->hand[i]);
    return copies;
}

int smallest_minion(const Seat *seat) {
    int smallest = 0;
    for (int i = 1; i < seat->board_count; i++)
        if (stats_of(&seat->board[i]) < stats_of(&seat->board[smallest])) smallest = i;
    return smallest;
}

bool is_tavern_frozen(const Seat *seat) {
    for (int i = 0; i < seat->tavern_count; i++)
        if (!(seat->tavern[i].keywords & (KW_FROZEN | KW_DORMANT))) return false;
    return true;
}

/* Whether an earlier card is the same to a player. */
bool is_repeat(const Minion *cards, int index) {
    const Minion *card = &cards[index];
    for (const Minion *other = cards; other < card; other++)
        if (other->card == card->card && other->attack == card->attack &&
            other->health == card->health && other->keywords == card->keywords &&
            other->level == card->level &&
            !memcmp(other->gained, card->gained, sizeof card->gained))
            return true;
    return false;
}

/* Whether its battlecry reaches its neighbours. Any other minion can be moved afterwards. */
bool position_matters(const Patch *patch, int card) {
    const Form *form = patch->cards[card].forms;
    if (!(form->hooks & HOOK(ON_USE))) return false;
    for (int i = 0; i < form->ability_count; i++) {
        const Ability *ability = &patch->abilities[form->first_ability + i];
        for (int j = 0; ability->trigger == ON_USE && j < ability->effect_count; j++)
            if (patch->effects[ability->first_effect + j].who.group == GROUP_NEIGHBOURS)
                return true;
    }
    return false;
}
