"""Registration with a stock Pyro5 proxy. It blocks, so it belongs in a thread."""

import socket
from contextlib import ExitStack
from typing import Any

from wq.client.errors import ConnectionDown, ServerError, TlsError
from wq.client.tls import Tls
from wq.domain.commands import Register

_CONNECT_SECONDS, _CALL_SECONDS = 2, 60


def register_over_pyro(host: str, port: int, tls: Tls | None, command: Register) -> bool:
    """False if the port cannot be reached, in which case nothing was sent."""
    from ssl import SSLCertVerificationError

    import Pyro5.api  # Slow to import, and seldom needed.
    from Pyro5.errors import PyroError

    location = f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
    with Pyro5.api.Proxy(f"PYRO:wq@{location}") as proxy:
        proxy._pyroSerializer, proxy._pyroTimeout = "json", _CONNECT_SECONDS
        try:
            if tls:
                proxy._pyroConnection = _secure_connection(host, port, tls)
            else:
                proxy._pyroBind()
        except SSLCertVerificationError as error:
            raise TlsError("bad_certificate") from error
        except (PyroError, OSError):
            return False
        proxy._pyroTimeout = _CALL_SECONDS
        try:
            result = proxy._pyroInvoke("register", (command.nick, command.password, command.code, command.language), {})
        except PyroError as error:
            raise ConnectionDown(str(error)) from error
    if result["code"] != "ok":
        raise ServerError(result["code"], result["message"])
    return True


def _secure_connection(host: str, port: int, tls: Tls) -> Any:
    """Pyro's own TLS settings hold for the whole process, and it keeps the first roots that it is given."""
    from Pyro5 import protocol, serializers, socketutil

    with socket.create_connection((host, port), _CONNECT_SECONDS) as plain, ExitStack() as on_failure:
        secure = on_failure.enter_context(tls.socket_context().wrap_socket(plain, server_hostname=host))
        connection, json = socketutil.SocketConnection(secure, "wq"), serializers.serializers["json"]
        hello = json.dumps({"handshake": "hello", "object": "wq"})
        connection.send(protocol.SendingMessage(protocol.MSG_CONNECT, 0, 0, json.serializer_id, hello).data)
        protocol.recv_stub(connection, [protocol.MSG_CONNECTOK])
        on_failure.pop_all()
    return connection
