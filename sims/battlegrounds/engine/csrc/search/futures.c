/* Sampled futures of a given line. */
#include "evaluation.h"
#include "include/lines.h"

void bg_sample_futures(const Lobby *real, int seat, const Search *search, const Network *network,
                       const Action *moves, int move_count, Future *futures, int count) {
    const Evaluator first = evaluator_for(real, seat, network, search);
    Lobby root, lobby;
    imagine(&root, real, seat, search->seed);
    for (int i = 0; i < count; i++) {
        Evaluator evaluator = first;
        Rng rng = rng_stream(search->seed, (uint64_t)i);
        memcpy(&lobby, &root, SOLO_SIZE);
        bg_reseed(&lobby, rng_next(&rng));
        for (int made = 0; made < move_count && bg_apply(&lobby, 0, moves[made]);) made++;
        finish_turn(&evaluator, &lobby);
        if (lobby.turn == 0) { /* a hero is judged by the first turn that it leads to */
            bg_begin_turn(&lobby);
            evaluator = evaluator_for(&lobby, 0, network, search);
            finish_turn(&evaluator, &lobby);
        }
        futures[i] = (Future){0};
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
