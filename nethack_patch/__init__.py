"""The patches, C code and build that turn NetHack 3.6.7 into an arena library."""
