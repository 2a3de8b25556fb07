"""Server CPU, latency and memory under load, beside a Colyseus duel room."""
