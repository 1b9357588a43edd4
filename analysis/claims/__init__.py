"""The two papers' claims, each tested against one run."""
