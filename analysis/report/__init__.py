"""The HTML report, and the plots of the Dagster UI."""
