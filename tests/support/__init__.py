"""Three ways to run the server in a test: `world` on a fake clock, `live` on sockets, `process` on its own."""
