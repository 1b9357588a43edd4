/* The paper's objective, which `mcts` plays for when Search.for_battle is set. */
#pragma once
#include "imagination.h"

/* What a place is worth in points of paper_score. It decides between lines whose battles go alike,
 * such as whether to level or freeze with gold that buys nothing better. */
static const float TIE_BREAK = 0.01f;

/* The paper's w + d: the win rate plus the mean damage dealt. */
static inline double paper_score(const Tally *tally) {
    return (double)(tally->wins + tally->damage_dealt) / (double)tally->battles;
}
