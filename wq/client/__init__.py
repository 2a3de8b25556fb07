"""A Python client for Word Quizzle, on Twisted. Start from `Client`."""

from wq.client.client import Client, Connected, Disconnected
from wq.client.errors import ConnectionDown, ServerError, TlsError
from wq.client.tls import Tls

__all__ = ["Client", "Connected", "ConnectionDown", "Disconnected", "ServerError", "Tls", "TlsError"]
