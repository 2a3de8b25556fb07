"""How a request can fail."""


class ServerError(Exception):
    """The server refused. Programs read `code`; the text is for people."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code


class ConnectionDown(Exception):
    """There is no connection, or it was lost before the reply. The request may or may not have run."""
