/* The record of one battle's events. */
#include "game.h"

static EventCard event_card(Game *game, const Minion *minion) {
    if (!minion) return (EventCard){.card = NO_CARD, .position = -1};
    return (EventCard){.attack = minion->attack,
                       .health = minion->health,
                       .keywords = minion->keywords,
                       .card = minion->card,
                       .side = (int8_t)minion->side,
                       .position = (int8_t)position_of(side_of(game, minion), minion)};
}

__attribute__((cold, noinline)) void record_event(Game *game, int kind, const Minion *actor,
                                                  const Minion *other, int amount) {
    Trace *trace = game->trace;
    if (trace->count < trace->capacity)
        trace->events[trace->count] =
            (Event){kind, amount, event_card(game, actor), event_card(game, other)};
    trace->count++;
}
