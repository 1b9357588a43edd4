"""The value network of the search."""
