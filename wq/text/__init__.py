"""Commands and messages as people type and read them."""

from wq.text import duel, dungeon, lobby, school, typechallenge

__all__ = ["duel", "dungeon", "lobby", "school", "typechallenge"]  # Importing them registers their wordings.
