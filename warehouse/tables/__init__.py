"""Declaring the tables and views, and querying their files."""
