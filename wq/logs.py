"""Where the log goes. `twistd --logger wq.logs.observer` uses it too."""

import json
import os
import sys
from datetime import UTC, datetime
from typing import Any

from twisted.logger import FileLogObserver, LogEvent, eventAsText, textFileLogObserver


def observer(format: str = "") -> Any:
    is_json = (format or os.environ.get("WQ_LOG_FORMAT")) == "json"
    return FileLogObserver(sys.stdout, _as_json) if is_json else textFileLogObserver(sys.stdout)


def _as_json(event: LogEvent) -> str:
    """Only plain values become fields, so that no object's insides can reach the log."""
    fields = {
        name: value
        for name, value in event.items()
        if not name.startswith("log_") and isinstance(value, str | int | float)
    }
    return (
        json.dumps(
            fields
            | {
                "time": datetime.fromtimestamp(event["log_time"], UTC).isoformat(),
                "level": event["log_level"].name,
                "logger": event["log_namespace"],
                "message": eventAsText(event, includeTimestamp=False, includeSystem=False),
            }
        )
        + "\n"
    )
