"""Solo review of the words that a player needs."""
