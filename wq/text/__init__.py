"""Commands and messages as people type and read them."""

from wq.text import duel, lobby

__all__ = ["duel", "lobby"]  # Importing them registers their wordings.
