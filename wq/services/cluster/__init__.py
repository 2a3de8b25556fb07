"""Several nodes as one server. Nothing here is imported without `WQ_REDIS_URL`.

A player's *home* is the node with their connection, and their *venue* the node that owns their match. Where
the two differ, the venue has a guest session for the player and the home a stand-in for the game, so that no
game or service has to know.
"""
