"""Reading what is published: episodes, models, exports and SQL."""
