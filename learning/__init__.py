"""Online and offline learners. They know a game only by its vocabulary."""
