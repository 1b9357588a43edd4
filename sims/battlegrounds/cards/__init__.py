"""The cards of each patch: their facts, their behaviour, and the language that states it."""
