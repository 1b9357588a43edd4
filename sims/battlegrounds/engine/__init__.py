"""The compiled rules engine, as Python sees it."""
