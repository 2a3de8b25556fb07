"""Commands and messages as people type and read them."""

from wq.text import duel, dungeon, lobby, typechallenge

__all__ = ["duel", "dungeon", "lobby", "typechallenge"]  # Importing them registers their wordings.
