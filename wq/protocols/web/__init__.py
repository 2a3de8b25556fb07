"""The HTTP port: the browser client, its WebSocket and the health check."""
