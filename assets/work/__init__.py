"""What the assets do, free of Dagster, so that worker processes and tests can run it."""
