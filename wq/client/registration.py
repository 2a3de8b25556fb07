"""Registration with a stock Pyro5 proxy. It blocks, so it belongs in a thread."""

from wq.client.errors import ConnectionDown, ServerError
from wq.domain.commands import Register

_CONNECT_SECONDS, _CALL_SECONDS = 2, 60


def register_over_pyro(host: str, port: int, command: Register) -> bool:
    """False if the port cannot be reached, in which case nothing was sent."""
    import Pyro5.api  # Slow to import, and seldom needed.
    from Pyro5.errors import PyroError

    location = f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
    with Pyro5.api.Proxy(f"PYRO:wq@{location}") as proxy:
        proxy._pyroSerializer, proxy._pyroTimeout = "json", _CONNECT_SECONDS
        try:
            proxy._pyroBind()
        except PyroError:
            return False
        proxy._pyroTimeout = _CALL_SECONDS
        try:
            result = proxy.register(command.nick, command.password, command.language)
        except PyroError as error:
            raise ConnectionDown(str(error)) from error
    if result["code"] != "ok":
        raise ServerError(result["code"], result["message"])
    return True
