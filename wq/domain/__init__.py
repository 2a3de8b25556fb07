"""Rules and vocabulary. No I/O: the time and the random generator are passed in."""
