"""Word Quizzle: a self-hosted word-game server."""
