"""The scripted bots and the searches."""
