"""Profiles: the TOML files that size a run, and the code that checks them."""
