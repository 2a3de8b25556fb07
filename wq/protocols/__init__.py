"""The ports: bytes in, commands to a session, messages out."""
