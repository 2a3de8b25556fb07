"""Results as rows. Everything here blocks."""

from collections.abc import Sequence

import msgspec
from attrs import frozen

from wq.domain.nicks import nick_key
from wq.domain.refusal import Refusal
from wq.domain.results import Result, Totals
from wq.domain.vocabulary import RESULT_TYPES
from wq.services.store.postgres import nodes
from wq.services.store.postgres.connections import Connection
from wq.services.store.postgres.values import is_storable, json_text

_ERASED_AT_ONCE = 100

_INSERT = """
    WITH credited AS (
        UPDATE accounts SET totals = %(totals)s::jsonb -> nick
        WHERE nick = ANY(ARRAY(SELECT jsonb_object_keys(%(totals)s::jsonb)))
    ), added AS (
        INSERT INTO results (id, game, body)
        SELECT id, game, body::json FROM json_to_recordset(%(results)s) AS given (id text, game text, body text)
        RETURNING number, id
    )
    INSERT INTO result_players (nick, result)
    SELECT jsonb_array_elements_text(%(players)s::jsonb -> id), number FROM added
"""

_HISTORY = """
    WITH own AS NOT MATERIALIZED (
        SELECT result, id, game, body FROM result_players JOIN results ON number = result
        WHERE nick = (SELECT nick FROM accounts WHERE key = %(key)s)
            AND (%(games)s::text[] IS NULL OR game = ANY(%(games)s))
    )
    SELECT game, body::text FROM own WHERE result > coalesce((SELECT result FROM own WHERE id = %(after)s), 0)
    ORDER BY result DESC LIMIT %(count)s
"""

_decode_totals = msgspec.json.Decoder(Totals).decode


@frozen
class Submission:
    """`node` is the id that the store had when the game ended, if it had one."""

    result: Result
    node: str | None


def record(connection: Connection, batch: Sequence[Submission]) -> list[Refusal | None]:
    """The locks come first: they also wait out an earlier attempt at the same result that is still committing."""
    totals = _locked_totals(connection, {nick for each in batch for nick in each.result.nicks()})
    recorded = set(connection.column("SELECT id FROM results WHERE id = ANY(%s)", [[each.result.id for each in batch]]))
    fenced = nodes.fenced_among(connection, {each.node for each in batch if each.node is not None})
    fresh: list[Result] = []
    refusals: list[Refusal | None] = []
    for each in batch:
        result, is_new = each.result, each.result.id not in recorded
        refusals.append(_refusal(result, each.node in fenced, totals) if is_new else None)
        if is_new and refusals[-1] is None:
            totals |= {nick: result.credit(nick, totals[nick]) for nick in result.nicks()}
            recorded.add(result.id)
            fresh.append(result)
    if fresh:
        _insert(connection, fresh, totals)
    return refusals


def history(connection: Connection, nick: str, count: int, games: Sequence[str], after: str | None) -> list[Result]:
    key = nick_key(nick)
    if not is_storable(key):
        return []
    parameters = {"key": key, "games": list(games) or None, "after": after, "count": count}
    return [decoded(*row) for row in connection.execute(_HISTORY, parameters).fetchall()]


def erase(connection: Connection, nick: str) -> None:
    """A result goes with its last player. The caller holds the lock on the account."""
    numbers = sorted(connection.column("DELETE FROM result_players WHERE nick = %s RETURNING result", [nick]))
    for start in range(0, len(numbers), _ERASED_AT_ONCE):
        some = [numbers[start : start + _ERASED_AT_ONCE]]
        locking = "SELECT number, game, body::text FROM results WHERE number = ANY(%s) ORDER BY number FOR UPDATE"
        rows = connection.execute(locking, some).fetchall()
        shared = set(connection.column("SELECT result FROM result_players WHERE result = ANY(%s)", some))
        rests = {
            number: json_text(decoded(game, body).without(nick)) for number, game, body in rows if number in shared
        }
        connection.execute(
            "UPDATE results SET body = (%s::jsonb ->> number::text)::json WHERE number = ANY(%s)",
            [json_text(rests), list(rests)],
        )
        connection.execute("DELETE FROM results WHERE number = ANY(%s)", [list(set(some[0]) - shared)])


def decoded(game: str, body: str) -> Result:
    return msgspec.json.decode(body, type=RESULT_TYPES[game])


def _refusal(result: Result, is_fenced: bool, totals: dict[str, Totals]) -> Refusal | None:
    if is_fenced:
        return Refusal("node_lost")
    return next((Refusal("unknown_user", nick=nick) for nick in result.nicks() if nick not in totals), None)


def _locked_totals(connection: Connection, nicks: set[str]) -> dict[str, Totals]:
    locking = "SELECT nick, totals::text FROM accounts WHERE nick = ANY(%s) ORDER BY key FOR UPDATE"
    rows = connection.execute(locking, [list(filter(is_storable, nicks))]).fetchall()
    return {nick: _decode_totals(totals) for nick, totals in rows}


def _insert(connection: Connection, fresh: list[Result], totals: dict[str, Totals]) -> None:
    """A body travels as a string, because PostgreSQL refuses to take apart JSON that has a NUL."""
    parameters = {
        "totals": json_text(totals),
        "results": json_text([{"id": result.id, "game": result.game, "body": json_text(result)} for result in fresh]),
        "players": json_text({result.id: set(result.nicks()) for result in fresh}),
    }
    connection.execute(_INSERT, parameters)
