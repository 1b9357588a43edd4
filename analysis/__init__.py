"""Result tables, the papers' claims, charts and the report."""
