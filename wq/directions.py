"""Telling people where the server is."""

import sys
from collections.abc import Iterable, Mapping
from ipaddress import ip_address

from wq.settings import Settings
from wq.text.qr import qr_lines, qr_rows


def reachable_host(host: str) -> str:
    """An address for others to use, given the one that is listened on. `::` takes IPv4 too."""
    if not ip_address(host).is_unspecified:
        return host
    import ifaddr

    own = (each.ip for adapter in ifaddr.get_adapters() for each in adapter.ips if isinstance(each.ip, str))
    return likeliest_on_lan(own)


def likeliest_on_lan(addresses: Iterable[str]) -> str:
    """Home and school networks are mostly 192.168 or 10, and container bridges 172."""
    usable = [each for each in addresses if not (ip_address(each).is_loopback or ip_address(each).is_link_local)]
    likely = (each for prefix in ("192.168.", "10.", "172.", "") for each in usable if each.startswith(prefix))
    return next(likely, "127.0.0.1")


def browser_url(settings: Settings, host: str, port: int) -> str:
    return (
        settings.public_url.rstrip("/") + "/"
        if settings.public_url
        else f"http{'s' * bool(settings.tls_cert)}://{_bracketed(host)}:{port}/"
    )


def directions(settings: Settings, host: str, ports: Mapping[str, int], words: int) -> list[str]:
    """`ports` are by the names of their settings."""
    url, is_private = browser_url(settings, host, ports["http_port"]), ip_address(settings.host).is_loopback
    code = [] if is_private else qr_lines(qr_rows(url))
    return [
        *(line.in_its_colours() if sys.stdout.isatty() else line for line in code),
        f"Data:       {settings.data_dir}",
        f"Words:      {words}, translation service: {settings.translator_url}",
        f"Address:    {settings.host}" + (" (--lan or WQ_HOST=0.0.0.0 lets other machines in)" if is_private else ""),
        f"Pyro5:      PYRO:wq@{_bracketed(host)}:{ports['pyro_port']}",
        f"LANGAMES:   {host} port {ports['langames_port']}",
        f"Browser:    {url}",
        *(
            [f"Metrics:    http://{_bracketed(settings.metrics_host)}:{ports['metrics_port']}/metrics"]
            if "metrics_port" in ports
            else []
        ),
        f"Terminal:   {_terminal(settings, host, ports['port'])}",
        "Word Quizzle is ready. Ctrl-C stops it.",
    ]


def _terminal(settings: Settings, host: str, port: int) -> str:
    address = f"{_bracketed(host)}:{port}"
    if settings.tls_cert:
        return f"wq play --tls {address}, or openssl s_client -quiet -connect {address}"
    return f"wq play {address}, or telnet {host} {port}"


def _bracketed(host: str) -> str:
    return f"[{host}]" if ":" in host else host
