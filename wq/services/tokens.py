"""Tokens that stand in for a password. Only their digests are stored."""

import hashlib
import secrets

from wq.domain.accounts import Account, Token

TOKEN_SECONDS = 30 * 24 * 3600


def new_token(nick: str, password_hash: str, now: float) -> tuple[str, Token]:
    """The text for the player, and what to store."""
    text = f"{nick}.{secrets.token_urlsafe(16)}"
    return text, Token(_digest(text, password_hash), now + TOKEN_SECONDS)


def owner_of(text: str) -> str:
    return text.rpartition(".")[0]


def find_token(account: Account, text: str, now: float) -> Token | None:
    digest = _digest(text, account.password_hash)
    return next((token for token in account.tokens if token.digest == digest and now < token.expires), None)


def _digest(text: str, password_hash: str) -> str:
    """Bound to the password, so that a login which overlaps a password change gets a dead token."""
    return hashlib.blake2b(f"{password_hash} {text}".encode(), digest_size=16).hexdigest()
