"""Python's values as the columns take them."""

import msgspec


def is_storable(text: str) -> bool:
    """Whether a text column could hold it. What it could not, a lookup cannot find."""
    return "\0" not in text and text.encode(errors="replace").decode() == text


def key_bytes(text: str) -> bytes:
    """Any text at all, for a bytea column."""
    return text.encode(errors="surrogatepass")


def key_text(key: bytes) -> str:
    return key.decode(errors="surrogatepass")


def json_text(value: object) -> str:
    return msgspec.json.encode(value).decode()
