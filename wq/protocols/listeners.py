"""Ports as services."""

from collections.abc import Callable
from typing import Any

from twisted.application.service import Service
from twisted.internet.error import CannotListenError

from wq.settings import BadSetting


class Listener(Service):
    """`make_port` returns a port that does not listen yet. A failure names `setting`."""

    def __init__(self, setting: str, make_port: Callable[[], Any]) -> None:
        self._setting, self._make_port = setting, make_port
        self._port: Any = None

    @property
    def number(self) -> int:
        """The port in use, which the system chose if the setting is 0."""
        return int(self._port.getHost().port)

    def startService(self) -> None:
        port = self._make_port()
        try:
            port.startListening()
        except CannotListenError as error:
            problem = f"cannot listen on {error.interface} port {error.port}: {error.socketError.strerror}"
            raise BadSetting(f"{self._setting} (with WQ_HOST)", problem) from error
        self._port = port
        super().startService()

    def stopService(self) -> Any:
        super().stopService()
        return self._port.stopListening() if self._port else None
