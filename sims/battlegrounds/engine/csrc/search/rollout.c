/* The rest of one sampled future: the network finishes the turn, and battles follow. */
#include "evaluation.h"

enum { BATTLES_PER_OPPONENT = 2, SELLERS = 1 };

void finish_turn(const Evaluator *evaluator, Lobby *imagined) {
    Step steps[MAX_STEPS];
    while (!imagined->seats[0].ready) {
        const Step *step = best_step(steps, list_steps(evaluator, imagined, SELLERS, steps));
        take_moves(imagined, 0, evaluator->ratings, step->moves, step->count);
    }
}

/* Minus the expected place, as in evaluate_battles. `tally` must come zeroed. */
float value_after_battles(const Evaluator *evaluator, const Search *search, const Lobby *ended,
                          int battles, Rng *rng, Tally *tally) {
    while (tally->battles < battles) {
        Seat opponent = *sample_opponent(search, ended->turn, rng);
        /* The last opponent's health is known, and decides whether a win ends the game. */
        if (evaluator->standings.players == 2)
            opponent.health = (int16_t)evaluator->standings.next_health;
        bg_simulate(ended->patch, ended->seats, &opponent, ended->tribes, BATTLES_PER_OPPONENT,
                    &(Rng){rng_next(rng)}, tally);
    }
    return evaluate_battles(evaluator, ended, tally);
}
