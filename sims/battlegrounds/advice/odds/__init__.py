"""The odds of a fight, and the best order of a board."""
