"""The one way to tell a player no."""


class Refusal(Exception):
    """A request that cannot be granted, as opposed to a fault of the server.

    Programs read `code`. People read the catalogue's `error.CODE`, or `error.CODE_VARIANT` where one
    code has several causes, filled in with `details`.
    """

    def __init__(self, code: str, variant: str = "", /, **details: object) -> None:
        super().__init__(code)
        self.code, self.variant = code, variant
        self.key = f"error.{code}_{variant}" if variant else f"error.{code}"
        self.details = details


def require_within(name: str, value: int, least: int, most: int) -> int:
    if not least <= value <= most:
        raise Refusal("bad_request", "range", name=name, least=least, most=most)
    return value
