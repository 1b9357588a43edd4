"""Games that people played, read from their files."""
