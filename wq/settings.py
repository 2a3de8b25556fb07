"""Every setting, declared once. A flag beats a `WQ_*` variable, which beats the TOML file."""

import argparse
import ipaddress
import tomllib
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, get_args

import attrs
import msgspec
import platformdirs
from msgspec import Meta

from wq.domain.addresses import networks
from wq.domain.langames.messages import LONGEST_RULES, MOST_PLAYERS
from wq.domain.langames.options import checked_rules

Port = Annotated[int, Meta(ge=0, le=65535)]
Seconds = Annotated[float, Meta(gt=0, le=86400)]
Points = Annotated[int, Meta(ge=0, le=1_000_000)]
Count = Annotated[int, Meta(ge=1, le=10_000_000)]
Text = Annotated[str, Meta(min_length=1)]
Registration = Literal["open", "code", "closed"]


class BadSetting(SystemExit):
    """Ends the program with one line and status 1, also from inside twistd."""

    def __init__(self, name: str, problem: object) -> None:
        super().__init__(f"wq: {name}: {problem}")


def _setting(default: Any, help: str, expected: str = "", check: Any = None) -> Any:
    return attrs.field(default=default, metadata={"help": help, "expected": expected, "check": check})


def _address(text: str) -> str:
    return "127.0.0.1" if text == "localhost" else str(ipaddress.ip_address(text))


def _networks(text: str) -> str:
    networks(text)
    return text


def _scheme(*schemes: str) -> Callable[[str], str]:
    def check(text: str) -> str:
        if text.partition("://")[0] not in schemes:
            raise ValueError(text)
        return text

    return check


def _url_or_off(text: str) -> str:
    return "off" if text.casefold() == "off" else _url(text)


def _url(text: str) -> str:
    if not text.startswith(("http://", "https://")) or not text.split("/")[2]:
        raise ValueError(text)
    return text


_PORT = "a port from 0 to 65535"
_SECONDS = "a number of seconds above 0, up to 86400"
_COUNT = "a whole number from 1 up"
_POINTS = "a whole number from 0 to 1000000"


@attrs.frozen(kw_only=True)
class Settings:
    host: str = _setting(
        "127.0.0.1", "Address of every listener; 0.0.0.0 lets other machines in", "an IP address", _address
    )
    port: Port = _setting(7420, "Line protocol on TCP, challenge pushes on UDP", _PORT)
    pyro_port: Port = _setting(7421, "Pyro5 registration", _PORT)
    langames_port: Port = _setting(7422, "LANGAMES relay", _PORT)
    http_port: Port = _setting(7480, "Browser client at /, WebSocket at /ws, /healthz", _PORT)
    public_url: str = _setting(
        "",
        "The browser client's address in links and QR codes; by default this machine's",
        "an http or https address",
        _url,
    )
    registration: Registration = _setting(
        "open", "Who may sign up: open, code (a class's join code is needed) or closed", "open, code or closed"
    )
    data_dir: Text = _setting(
        attrs.Factory(lambda: platformdirs.user_data_dir("word-quizzle", appauthor=False)),
        "Folder of the JSON store; by default word-quizzle in the user's data folder",
        "a folder",
    )
    dictionary: str = _setting("", "A word list to play with in place of the shipped one", "a file")
    translator_url: str = _setting(
        "https://api.mymemory.translated.net/get",
        "MyMemory's address; off plays from the dictionary alone",
        "an http or https address, or off",
        _url_or_off,
    )
    translator_email: str = _setting("", "A contact address for MyMemory, which raises its quota", "text")
    words: Annotated[int, Meta(ge=1, le=500)] = _setting(8, "Words in a duel (K)", "a number from 1 to 500")
    invite_seconds: Seconds = _setting(20.0, "Time to accept a challenge (T1)", _SECONDS)
    match_seconds: Seconds = _setting(60.0, "Time for a duel (T2)", _SECONDS)
    points_right: Points = _setting(2, "Points for a right answer (X)", _POINTS)
    points_wrong: Points = _setting(1, "Points taken off for a wrong answer (Y)", _POINTS)
    points_bonus: Points = _setting(3, "Extra points for the winner (Z)", _POINTS)
    commands_per_second: Annotated[float, Meta(ge=0, le=1e9)] = _setting(
        50.0, "Commands a second for each connection; 0 turns pacing off", "a number from 0 up"
    )
    langames_rules: str = _setting(
        "", "The rules string that LANGAMES clients ask for", f"one line of up to {LONGEST_RULES} bytes", checked_rules
    )
    langames_max_players: Annotated[int, Meta(ge=1, le=MOST_PLAYERS)] = _setting(
        MOST_PLAYERS, "Players at a LANGAMES table", f"a number from 1 to {MOST_PLAYERS}"
    )
    langames_auto_start: bool = _setting(False, "Start a LANGAMES table as soon as its sign-up closes", "true or false")
    langames_draw: bool = _setting(False, "Draw who moves first at a LANGAMES table", "true or false")
    langames_rounds: Annotated[int, Meta(ge=0)] = _setting(
        0, "Rounds in a LANGAMES game; 0 sets no limit", "a whole number from 0 up"
    )
    login_seconds: Seconds = _setting(300.0, "Time that a connection has to log in", _SECONDS)
    max_connections: Count = _setting(20_000, "Connections on the public ports together", _COUNT)
    connections_per_address: Count = _setting(
        2000, "Connections from one address, other than this machine or a trusted proxy", _COUNT
    )
    trusted_proxies: str = _setting(
        "", "Addresses or ranges, with commas, whose X-Forwarded-For is believed", "IP addresses or ranges", _networks
    )
    tls_cert: str = _setting(
        "", "A PEM certificate and its chain; the line, Pyro5 and web ports then speak only TLS", "a file"
    )
    tls_key: str = _setting("", "The certificate's PEM key", "a file")
    drain_seconds: Annotated[float, Meta(ge=0, le=86400)] = _setting(
        60.0, "How long a stopping server waits for running duels", "a number of seconds from 0 to 86400"
    )
    database_url: str = _setting(
        "",
        "PostgreSQL in place of JSON files, as postgresql://USER:PASSWORD@HOST/NAME",
        "a postgresql:// address",
        _scheme("postgresql", "postgres"),
    )
    redis_url: str = _setting(
        "", "Redis or Valkey, as redis://HOST:PORT/NUMBER, to join other nodes", "a redis:// address", _scheme("redis")
    )
    metrics_port: Port | Literal["off"] = _setting("off", "Prometheus /metrics", _PORT + ", or off")
    metrics_host: str = _setting("127.0.0.1", "Address of the metrics listener", "an IP address", _address)
    log_format: Literal["text", "json"] = _setting("text", "text, or json for one object a line", "text or json")

    @property
    def data_path(self) -> Path:
        return Path(self.data_dir).expanduser().absolute()


def variable_of(name: str) -> str:
    return f"WQ_{name.upper()}"


def flag_of(name: str) -> str:
    return "--" + name.replace("_", "-")


def add_flags(parser: argparse.ArgumentParser, *names: str) -> None:
    """Add `--config` and the flags of the named settings, or of all."""
    parser.add_argument("--config", metavar="FILE", help="A TOML file of settings [WQ_CONFIG]")
    for field in attrs.fields(Settings):
        if field.name in names or not names:
            shown = f"={field.default}" if isinstance(field.default, str | int | float) and field.default else ""
            help_text = f"{field.metadata['help']} [{variable_of(field.name)}{shown}]"
            parser.add_argument(flag_of(field.name), metavar="VALUE", help=help_text)


def load_settings(flags: Mapping[str, Any], environment: Mapping[str, str]) -> Settings:
    """Raises `BadSetting`."""
    return Settings(**given_settings(flags, environment))


def given_settings(flags: Mapping[str, Any], environment: Mapping[str, str], *names: str) -> dict[str, Any]:
    """Those of the named settings, or of all, that have been set. An empty variable counts as unset."""
    config = flags.get("config") or environment.get("WQ_CONFIG")
    in_file = _read_config(Path(config)) if config else {}
    values = {}
    for field in attrs.fields(Settings):
        name, variable = field.name, variable_of(field.name)
        sources = [
            (f"{flag_of(name)} ({variable})", flags.get(name)),
            (variable, environment.get(variable) or None),
            (f"{name} in {config} ({variable})", in_file.pop(name, None)),
        ]
        for source, given in sources:
            if given is not None and (name in names or not names):
                values[name] = _converted(field, source, given)
                break
    for name in in_file:
        raise BadSetting(f"{name} in {config}", "there is no such setting")
    return values


def _read_config(path: Path) -> dict[str, Any]:
    try:
        written = tomllib.loads(path.expanduser().read_text(encoding="utf-8-sig"))
    except (OSError, ValueError) as error:
        raise BadSetting("WQ_CONFIG", f"cannot read {path}: {error}") from error
    return {key.casefold().replace("-", "_").removeprefix("wq_"): value for key, value in written.items()}


def _converted(field: "attrs.Attribute[Any]", source: str, given: object) -> Any:
    try:
        given = given.strip() if isinstance(given, str) else given
        is_numeral = isinstance(given, str) and given.isdecimal() and Port in get_args(field.type)
        value = msgspec.convert(int(str(given)) if is_numeral else given, field.type, strict=False)
        return field.metadata["check"](value) if field.metadata["check"] else value
    except (msgspec.ValidationError, ValueError):
        shown = "" if field.name in ("database_url", "redis_url") else f", not {given!r}"  # They can hold a password.
        raise BadSetting(source, f"expected {field.metadata['expected']}{shown}") from None
