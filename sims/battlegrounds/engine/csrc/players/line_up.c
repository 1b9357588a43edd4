/* The expert's order of battle, and the fewest moves that reach any order. */
#include "players.h"

/* Heavy hitters go first, and minions whose text needs them alive go last. */
static int lateness(const CardRating *ratings, const Minion *minion) {
    int attack = minion->attack - minion->aura_attack;
    if (minion->keywords & KW_POISONOUS) attack += 8;
    if (minion->keywords & KW_TAUNT) attack /= 2;
    return ratings[minion->card].rank * 2 * MAX_STAT - attack;
}

/* order[k] is the present position of the minion that belongs at k. */
void plan_line_up(const Seat *seat, const CardRating *ratings, int *order) {
    int keys[MAX_BOARD];
    for (int i = 0; i < seat->board_count; i++) {
        int place = i;
        keys[i] = lateness(ratings, &seat->board[i]);
        for (; place > 0 && keys[order[place - 1]] > keys[i]; place--)
            order[place] = order[place - 1];
        order[place] = i;
    }
}

/* Returns false if the minions are in that order. The longest run that already is stays put. */
bool move_towards(const int *order, int count, Action *move) {
    int lengths[MAX_BOARD], previous[MAX_BOARD], last = count ? 0 : -1;
    for (int k = 0; k < count; k++) {
        lengths[k] = 1;
        previous[k] = -1;
        for (int j = 0; j < k; j++) {
            if (order[j] > order[k] || lengths[j] < lengths[k]) continue;
            lengths[k] = lengths[j] + 1;
            previous[k] = j;
        }
        if (lengths[k] > lengths[last]) last = k;
    }
    unsigned staying = 0;
    for (; last >= 0; last = previous[last]) staying |= 1u << last;
    int k = __builtin_ctz(~staying);
    if (k >= count) return false;
    int from = order[k], after = k ? order[k - 1] : -1;
    *move = act(ACT_MOVE, from, after + (from > after), NO_TARGET);
    return true;
}
