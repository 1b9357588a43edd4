"""Answers for players: the odds of a fight, advice on a turn, and verdicts on recorded games."""
