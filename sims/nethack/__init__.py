"""One-on-one arena fights in real NetHack."""
