"""Dungeon Adventures: one player, one monster and a potion."""
