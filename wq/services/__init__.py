"""What the server does for players, whichever way they are connected."""
