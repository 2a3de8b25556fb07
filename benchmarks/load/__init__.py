"""The load generator. It has one core, like the server, so it must do less for a message than the server does."""
