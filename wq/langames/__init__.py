"""Host and play turn-based games over the LANGAMES protocol, on Twisted's reactor.

`Server` relays moves between players without reading them. Subclass `Client` to give the moves a meaning.
"""

from wq.domain.langames.messages import LONGEST_MOVE, Refused
from wq.langames.client import Client
from wq.langames.server import Server
from wq.langames.table import Table

__all__ = ["LONGEST_MOVE", "Client", "Refused", "Server", "Table"]
