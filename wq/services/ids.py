"""Names for results."""

import secrets


def new_id() -> str:
    """Unique across restarts and nodes."""
    return secrets.token_hex(12)
