"""The scenario `dungeon`: fights on levels from NetHack's own generator."""
