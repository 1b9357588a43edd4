/* One sampled future of a line: new luck, the rest of the turn by the network, and battles. */
#include <stdlib.h>

#include "include/lines.h"
#include "searcher.h"

enum { BATTLES_PER_OPPONENT = 2, SELLERS = 1 };

void open_searcher(Searcher *searcher, const Lobby *real, int seat, const Search *search,
                   const Network *network) {
    searcher->search = search;
    searcher->budget = open_budget(search->battles, search->seconds);
    searcher->rng = (Rng){search->seed};
    searcher->evaluator = evaluator_for(real, seat, network, search);
    imagine(&searcher->root, real, seat, rng_next(&searcher->rng));
    expect_opponents(searcher, real, seat);
}

/* Adds battles until the tally has this many, or until long ones have cost as much. */
void fight_opponents(Searcher *searcher, const Lobby *ended, int battles, Rng *rng, Tally *tally) {
    const Standings *standings = &searcher->evaluator.standings;
    const Opponents *opponents = &searcher->opponents;
    int64_t limit = searcher->budget.spent + battles;
    while (searcher->budget.spent < limit) {
        const Seat *opponent = opponents->warbands[rng_below(rng, opponents->count)];
        Seat last;
        if (standings->players == 2) { /* its health decides whether a win ends the game */
            last = *opponent;
            last.health = (int16_t)standings->next_health;
            opponent = &last;
        }
        int now = min_int(BATTLES_PER_OPPONENT, (int)(limit - searcher->budget.spent));
        charge(&searcher->budget, now,
               bg_simulate(ended->patch, ended->seats, opponent, ended->tribes, now,
                           &(Rng){rng_next(rng)}, tally));
    }
}

/* Of the minions that are not taken, the copy of the card that is nearest in stats; or -1. */
static int find_like(const Seat *seat, unsigned taken, const Minion *wanted) {
    int found = -1;
    for (int at = 0; at < seat->board_count; at++)
        if (!(taken >> at & 1) && seat->board[at].card == wanted->card &&
            (found < 0 || abs(stats_of(&seat->board[at]) - stats_of(wanted)) <
                              abs(stats_of(&seat->board[found]) - stats_of(wanted))))
            found = at;
    return found;
}

/* The places that the expert gives to the minions of `like` are filled in its order. */
void plan_order_like(const Seat *seat, const CardRating *ratings, const Seat *like, int *order) {
    int known[MAX_BOARD], count = 0;
    unsigned taken = 0;
    for (int i = 0; like && i < like->board_count; i++) {
        int at = find_like(seat, taken, &like->board[i]);
        if (at >= 0) taken |= 1u << (known[count++] = at);
    }
    plan_line_up(seat, ratings, order);
    for (int place = 0, next = 0; place < seat->board_count; place++)
        if (taken >> order[place] & 1) order[place] = known[next++];
}

static void line_up_like(Seat *seat, const CardRating *ratings, const Seat *like) {
    int order[MAX_BOARD];
    plan_order_like(seat, ratings, like, order);
    line_up(seat, order);
}

static void finish_turn(const Evaluator *evaluator, Lobby *lobby, const Seat *order) {
    Step steps[MAX_STEPS];
    while (!lobby->seats[0].ready) {
        const Step *step = best_step(steps, list_steps(evaluator, lobby, SELLERS, steps));
        for (const Action *move = step->moves; move < step->moves + step->count; move++) {
            if (move->kind == ACT_END_TURN) line_up_like(lobby->seats, evaluator->ratings, order);
            bg_apply(lobby, 0, *move);
        }
    }
}

static void start_rollout(const Searcher *searcher, Rng *rng, Rollout *rollout) {
    memcpy(&rollout->lobby, &searcher->root, SOLO_SIZE);
    bg_reseed(&rollout->lobby, rng_next(rng));
    rollout->tally = (Tally){0};
}

static void end_rollout(Searcher *searcher, const Seat *order, int battles, Rng *rng,
                        Rollout *rollout) {
    Lobby *lobby = &rollout->lobby;
    finish_turn(&searcher->evaluator, lobby, order);
    const Evaluator *evaluator = &searcher->evaluator;
    Evaluator first_turn;
    if (lobby->turn == 0) { /* a hero is judged by the first turn that it leads to */
        bg_begin_turn(lobby);
        first_turn = evaluator_for(lobby, 0, evaluator->network, searcher->search);
        finish_turn(evaluator = &first_turn, lobby, NULL);
    }
    fight_opponents(searcher, lobby, battles, rng, &rollout->tally);
    if (lobby->seats[0].health <= 0) { /* by its own cards, before any battle */
        int64_t fought = rollout->tally.battles;
        rollout->tally = (Tally){.battles = fought, .losses = fought, .lethal_losses = fought};
    }
    rollout->value = evaluate_battles(evaluator, lobby, &rollout->tally, NULL);
}

/* Takes the seat through a battle that goes as the tallied ones did on average, and that it
 * survives. One battle is fought in earnest, for what the seat's cards earn in it. */
static void pass_battle(const Searcher *searcher, const Tally *tally, Lobby *lobby, Rng *rng) {
    const Opponents *opponents = &searcher->opponents;
    Seat *seat = lobby->seats, ghost = *opponents->warbands[rng_below(rng, opponents->count)];
    int health = seat->health, rounding = rng_below(rng, (int)tally->battles);
    int taken = (int)((tally->damage_taken + rounding) / tally->battles);
    int result = (int)((tally->damage_dealt + rounding) / tally->battles) - taken;
    ghost.place = MAX_SEATS;
    seat->health = INT16_MAX;
    fight_for_real(lobby, seat, &ghost);
    seat->health = (int16_t)max_int(1, health - taken);
    seat->last_result = (int16_t)((result > 0) - (result < 0));
    seat->last_damage = (int16_t)abs(result);
}

/* The network's errors about a frozen tavern, a dormant minion or a power's progress are gone a
 * turn later, when those have become minions on the board. */
float look_ahead(const Searcher *searcher, const Rollout *rollout, uint64_t seed) {
    const Tally *tally = &rollout->tally;
    if (tally->lethal_losses == tally->battles || tally->unfinished || searcher->root.turn == 0)
        return rollout->value;
    Lobby lobby;
    memcpy(&lobby, &rollout->lobby, SOLO_SIZE);
    pass_battle(searcher, tally, &lobby, &(Rng){~seed});
    bg_begin_turn(&lobby);
    Evaluator evaluator = searcher->evaluator;
    advance_evaluator(&evaluator, &lobby);
    finish_turn(&evaluator, &lobby, NULL);
    float logit = logit_of_end(&evaluator, &lobby);
    return evaluate_battles(&searcher->evaluator, &rollout->lobby, tally, &logit);
}

/* The board fights like `order`, or without one in the expert's. */
void roll_out(Searcher *searcher, const Action *moves, int move_count, const Seat *order,
              int battles, uint64_t seed, Rollout *rollout) {
    Rng rng = {seed};
    Lobby *lobby = &rollout->lobby;
    start_rollout(searcher, &rng, rollout);
    for (const Action *move = moves; move < moves + move_count; move++) {
        if (move->kind == ACT_END_TURN)
            line_up_like(lobby->seats, searcher->search->ratings, order);
        if (!bg_apply(lobby, 0, *move)) break;
    }
    end_rollout(searcher, order, battles, &rng, rollout);
}

int bg_sample_futures(const Lobby *real, int seat, const Search *search, const Network *network,
                      const Action *moves, int move_count, const Seat *order, Future *futures,
                      int count) {
    Searcher searcher;
    Rollout rollout;
    open_searcher(&searcher, real, seat, search, network);
    for (int i = 0; i < count; i++) {
        if (i >= 2 && share_used(&searcher.budget) >= 1) return i;
        Rng rng = rng_stream(search->seed, (uint64_t)i);
        start_rollout(&searcher, &rng, &rollout);
        for (int made = 0; made < move_count && bg_apply(&rollout.lobby, 0, moves[made]);) made++;
        end_rollout(&searcher, order, max_int(1, (int)(search->battles / count)), &rng, &rollout);
        futures[i] = (Future){rollout.tally, -rollout.value,
                              -look_ahead(&searcher, &rollout, rng_next(&rng)), 0};
        const Seat *ended = rollout.lobby.seats;
        for (int at = 0; at < ended->board_count; at++)
            futures[i].stats += stats_of(&ended->board[at]);
    }
    return count;
}
