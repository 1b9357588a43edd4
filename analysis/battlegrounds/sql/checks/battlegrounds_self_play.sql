SELECT
    day, profile, run_seed, purpose, seed, seat, first_turn, place, states, examples_version,
    octet_length(inputs) % (2 * states) = 0
        AND list_distinct([len(turns), len(healths), len(players_left), len(ends_turn),
            len(adjustments), len(battle_scores), len(death_chances), len(victory_chances)]) = [states]
        AS "has each state once in every list",
    lobby[seat + 1] = 'learner' AS "is a learner's seat",
    turns = list_sort(turns) AND turns[1] >= first_turn AS "its turns are in order",
    players_left = list_reverse_sort(players_left) AND place <= players_left[-1]
        AS "its place was still open",
    isfinite(list_sum(adjustments) + list_sum(battle_scores)) AS "its targets are finite",
    list_min(death_chances || victory_chances) >= 0 AND list_max(death_chances || victory_chances) <= 1
        AS "its chances are 0 to 1"
FROM battlegrounds_self_play
