"""Running the service without twistd."""

import os
import sys
from threading import Thread
from typing import Any

import attrs
from twisted.logger import globalLogBeginner

from wq.logs import observer
from wq.protocols.reactor import the_reactor
from wq.settings import Settings
from wq.tap import WordQuizzle, make_service

_reactor = the_reactor()


def serve(settings: Settings) -> None:
    _start(settings, observer(settings.log_format))
    _reactor.run()


def serve_privately(settings: Settings) -> None:
    """For `wq play --local`: print the port and nothing else, and end with the parent, which holds standard input."""
    ports: dict[str, Any] = {
        name: 0 for name, value in attrs.asdict(settings).items() if name.endswith("port") and value != "off"
    }
    private = attrs.evolve(settings, host="127.0.0.1", translator_url="off", drain_seconds=0, **ports)
    service = _start(private, lambda event: None)
    print(service.line.number, flush=True)

    def stop_with_parent() -> None:
        os.read(sys.stdin.fileno(), 1)  # Not through the buffer, whose lock would be held at exit.
        _reactor.callFromThread(_reactor.stop)

    Thread(target=stop_with_parent, daemon=True).start()
    _reactor.run()


def _start(settings: Settings, observer: Any) -> WordQuizzle:
    service = make_service(settings)
    globalLogBeginner.beginLoggingTo([observer], redirectStandardIO=False)
    service.startService()
    _reactor.addSystemEventTrigger("before", "shutdown", service.stopService)
    return service
