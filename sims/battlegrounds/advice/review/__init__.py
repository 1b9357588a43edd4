"""The review of a recorded game: what each decision cost, and how lucky each battle was."""
