"""The command table's rows for accounts, friends and duels. Other games declare theirs in `messages`."""

from typing import Literal

from wq.domain import replies
from wq.domain.replies import About, Reply
from wq.domain.table import Command, ForPrograms, Move, Phrase, Secret, command
from wq.domain.terms import Language, Level, Strength


@command("register", "registra_utente", "registra", group="account", public=True)
class Register(Command[About]):
    """A class's `code` also joins it. `language` is for Pyro5, which has no `lang`."""

    nick: str
    password: Secret
    code: str | None = None
    language: ForPrograms[Language | None] = None


@command("login", "accedi", group="account", public=True)
class Login(Command[replies.LoggedIn]):
    nick: str
    password: Secret


@command("resume", "riprendi", group="account", public=True)
class Resume(Command[replies.LoggedIn]):
    token: Secret


@command("password", group="account")
class ChangePassword(Command[replies.NewToken]):
    old: Secret
    new: Secret


@command("logout", group="account")
class Logout(Command[Reply]):
    pass


@command("export", "esporta", group="account")
class Export(Command[replies.Exported]):
    page: int = 1


@command("delete_account", "elimina_account", group="account")
class DeleteAccount(Command[Reply]):
    password: Secret


@command("add_friend", "aggiungi_amico", "add", group="friends")
class AddFriend(Command[About]):
    nick: str


@command("remove_friend", "rimuovi_amico", group="friends")
class RemoveFriend(Command[About]):
    nick: str


@command("friends", "lista_amici", "amici", group="friends", tabular=True)
class Friends(Command[replies.FriendList]):
    pass


@command("block", "blocca", group="friends")
class Block(Command[About]):
    nick: str


@command("unblock", "sblocca", group="friends")
class Unblock(Command[About]):
    nick: str


@command("challenge", "sfida", group="duel")
class Challenge(Command[replies.ChallengeMade]):
    """A friend, a classmate or `bot`, whose `strength` by default follows the level."""

    nick: str
    level: Level | None = None
    strength: Strength | None = None
    topic: str | None = None
    list: str | None = None
    reverse: bool = False


@command("quick", "veloce", group="duel")
class Quick(Command[replies.Queued]):
    level: Level | None = None
    topic: str | None = None
    list: str | None = None
    reverse: bool = False


@command("accept", "accetta", group="duel")
class Accept(Command[About]):
    nick: str | None = None


@command("decline", "rifiuta", group="duel")
class Decline(Command[About]):
    nick: str | None = None


@command("cancel", "annulla", group="duel")
class Cancel(Command[Reply]):
    nick: str | None = None


@command("answer", "rispondi", group="duel")
class Answer(Move[replies.Verdict]):
    text: Phrase
    index: ForPrograms[int | None] = None


@command("rematch", "rivincita", group="duel")
class Rematch(Command[replies.ChallengeMade]):
    pass


@command("topics", "argomenti", group="duel", tabular=True)
class Topics(Command[replies.TopicList]):
    pass


@command("score", "mostra_punteggio", "punteggio", group="results")
class Score(Command[replies.Scorecard]):
    pass


@command("ranking", "mostra_classifica", "classifica", group="results", tabular=True)
class Ranking(Command[replies.Standings]):
    """By total duel score, best solo typing score, or best dungeon streak."""

    game: Literal["duel", "typing", "dungeon"] = "duel"


@command("history", "storico", group="results", tabular=True)
class History(Command[replies.PastGames]):
    count: int = 10


@command("review", "ripasso", group="results", tabular=True)
class Review(Command[replies.PastDuel]):
    number: int = 1


@command("leave", "abbandona", group="general")
class Leave(Command[Reply]):
    pass


@command("help", "aiuto", "menu", "?", group="general", public=True)
class Help(Command[replies.Menu]):
    command: str | None = None


@command("lang", "lingua", group="general", public=True)
class Lang(Command[replies.LanguageSet]):
    language: Language | None = None


@command("ping", group="general", public=True)
class Ping(Command[Reply]):
    pass


@command("quit", "esci", "exit", group="general", public=True)
class Quit(Command[Reply]):
    pass
