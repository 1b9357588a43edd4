"""Immutable Parquet logs, their validation, and the DuckDB catalogue over them."""
