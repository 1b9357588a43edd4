"""Training the value network of the Battlegrounds search. Importing this does not load torch."""
