"""Keeping the preferences file in step with the app."""

from wq.client import Client
from wq.client.terminal.app import App
from wq.client.terminal.preferences import changing_preferences, preferences_path


def address_of(host: str, port: int) -> str:
    return f"{host}:{port}".lower()


def token_key(client: Client) -> str:
    """A token that came over TLS is never sent without."""
    return ("tls:" if client.tls else "") + address_of(client.host, client.port)


class Memory:
    """A server is remembered once it has answered, and a token only if the player asked for that."""

    def __init__(self, app: App) -> None:
        self._app = app
        self._token, self._language, self._has_answered = app.client.token, app.language, False

    def keep(self) -> None:
        app, client = self._app, self._app.client
        token = client.token if app.remembers else None
        if app.is_replaced:  # The window that took over is using the token.
            token = self._token
        state = token, app.language, self._has_answered or app.is_connected
        if state == (self._token, self._language, self._has_answered):
            return
        with changing_preferences(preferences_path()) as preferences:
            preferences.language = app.language
            if app.account is None and app.is_connected:
                preferences.host, preferences.port, preferences.pyro_port = client.host, client.port, client.pyro_port
                address = address_of(client.host, client.port)
                preferences.tls.pop(address, None)
                preferences.tls |= {address: client.tls} if client.tls else {}
            if app.account is None and token != self._token:
                preferences.tokens.pop(token_key(client), None)
                preferences.tokens |= {token_key(client): token} if token else {}
        self._token, self._language, self._has_answered = state
