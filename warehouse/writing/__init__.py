"""Staging a batch, validating it, and building the catalogue that shows it."""
