/* Sampled futures of a given line. */
#include "evaluation.h"
#include "include/lines.h"

enum { SELLERS = 1 };

/* The places that the expert gives to the cards of `wanted` are filled in its order. */
static void line_up_like(Seat *seat, const CardRating *ratings, const uint16_t *wanted) {
    int order[MAX_BOARD], known[MAX_BOARD], count = 0;
    unsigned taken = 0;
    for (int i = 0; i < MAX_BOARD; i++)
        for (int at = 0; at < seat->board_count; at++) {
            if ((taken >> at & 1) || seat->board[at].card != wanted[i]) continue;
            taken |= 1u << at;
            known[count++] = at;
            break;
        }
    plan_line_up(seat, ratings, order);
    for (int place = 0, next = 0; place < seat->board_count; place++)
        if (taken >> order[place] & 1) order[place] = known[next++];
    line_up(seat, order);
}

/* As finish_turn, whose order of battle would put a line that stops early at a disadvantage. */
static void finish_in_order(const Evaluator *evaluator, Lobby *lobby, const uint16_t *order) {
    Step steps[MAX_STEPS];
    while (!lobby->seats[0].ready) {
        const Step *step = best_step(steps, list_steps(evaluator, lobby, SELLERS, steps));
        for (const Action *move = step->moves; move < step->moves + step->count; move++) {
            if (move->kind == ACT_END_TURN) line_up_like(lobby->seats, evaluator->ratings, order);
            bg_apply(lobby, 0, *move);
        }
    }
}

void bg_sample_futures(const Lobby *real, int seat, const Search *search, const Network *network,
                       const Action *moves, int move_count, const uint16_t *order,
                       Future *futures, int count) {
    const Evaluator first = evaluator_for(real, seat, network, search);
    Lobby root, lobby;
    imagine(&root, real, seat, search->seed);
    for (int i = 0; i < count; i++) {
        Evaluator evaluator = first;
        Rng rng = rng_stream(search->seed, (uint64_t)i);
        memcpy(&lobby, &root, SOLO_SIZE);
        bg_reseed(&lobby, rng_next(&rng));
        for (int made = 0; made < move_count && bg_apply(&lobby, 0, moves[made]);) made++;
        finish_in_order(&evaluator, &lobby, order);
        if (lobby.turn == 0) { /* a hero is judged by the first turn that it leads to */
            bg_begin_turn(&lobby);
            evaluator = evaluator_for(&lobby, 0, network, search);
            finish_turn(&evaluator, &lobby);
        }
        futures[i] = (Future){.players = evaluator.standings.players};
        if (lobby.seats[0].health <= 0) { /* by its own cards, before any battle */
            Tally *tally = &futures[i].tally;
            tally->battles = tally->losses = tally->lethal_losses = search->battles;
            futures[i].place = evaluator.standings.players;
            continue;
        }
        futures[i].place = -value_after_battles(&evaluator, search, &lobby, (int)search->battles,
                                                &rng, &futures[i].tally);
    }
}

void bg_look_ahead(const Lobby *real, int seat, const Search *search, const Network *network,
                   const Action *moves, int move_count, int turns, double *places, int count) {
    Search later = *search;
    later.opponent = NULL;
    Lobby root, lobby;
    imagine(&root, real, seat, search->seed);
    const Evaluator first = evaluator_for(&root, 0, network, &later);
    int players = evaluator_for(real, seat, network, search).standings.players;
    for (int i = 0; i < count; i++) {
        Evaluator evaluator = first;
        Rng rng = rng_stream(search->seed, (uint64_t)i);
        memcpy(&lobby, &root, SOLO_SIZE);
        bg_reseed(&lobby, rng_next(&rng));
        for (int made = 0; made < move_count && bg_apply(&lobby, 0, moves[made]);) made++;
        finish_turn(&evaluator, &lobby);
        Seat *player = lobby.seats;
        for (int turn = 0; turn < turns && player->health > 0; turn++) {
            const Seat *opponent = sample_opponent(turn ? &later : search, lobby.turn, &rng);
            int result =
                bg_battle(lobby.patch, player, opponent, lobby.tribes, &(Rng){rng_next(&rng)}, NULL);
            player->health = (int16_t)(player->health + min_int(result, 0));
            player->last_result = (int16_t)((result > 0) - (result < 0));
            if (player->health <= 0) break;
            bg_begin_turn(&lobby);
            evaluator = evaluator_for(&lobby, 0, network, &later);
            finish_turn(&evaluator, &lobby);
        }
        double place = -evaluate_state(&evaluator, &lobby, PHASE_ENDED);
        places[i] = 1 + (place - 1) * (players - 1) / (first.standings.players - 1);
    }
}
