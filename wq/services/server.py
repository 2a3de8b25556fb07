"""The services, wired to each other."""

from random import Random

from twisted.internet.interfaces import IReactorTime

from wq.domain.duel import DuelRules
from wq.domain.words import WordList
from wq.services.accounts import Accounts
from wq.services.challenges import Challenges
from wq.services.dealer import Dealer
from wq.services.duels import Duels
from wq.services.dungeons import Dungeons
from wq.services.friends import Friendships
from wq.services.guessing import Guessing
from wq.services.library import Library
from wq.services.manners import Manners
from wq.services.matches import Matches
from wq.services.passwords import Passwords
from wq.services.players import Players
from wq.services.pushes import Pushes
from wq.services.records import Records
from wq.services.rooms import TypingRooms
from wq.services.session import Entrance, handlers_of
from wq.services.store.interface import Store
from wq.services.translation import Translator
from wq.settings import Settings


class Server:
    """Everything but the ports. The adapters come from outside, so it also runs on a fake clock."""

    def __init__(
        self,
        settings: Settings,
        clock: IReactorTime,
        random: Random,
        store: Store,
        words: WordList,
        passwords: Passwords,
        translator: Translator | None,
    ) -> None:
        rules = DuelRules(
            settings.words,
            settings.match_seconds,
            settings.points_right,
            settings.points_wrong,
            settings.points_bonus,
        )
        self.players = players = Players()
        self.pushes = pushes = Pushes(clock, players)
        self.matches = matches = Matches(clock, store, players)
        library = Library(words)
        duels = Duels(matches, library, Dealer(clock, random, translator), rules)
        challenges = Challenges(clock, store, players, pushes, matches, duels, settings.invite_seconds)
        services = [
            Accounts(clock, store, passwords, Guessing(clock), players, pushes, matches, settings.registration),
            Friendships(store, players, matches, challenges),
            Records(store),
            Manners(),
            challenges,
            library,
            TypingRooms(random, store, players, matches, library),
            Dungeons(random, store, matches),
            matches,
        ]
        self.entrance = Entrance(clock, handlers_of(services), settings.commands_per_second, players.depart)

    def stop(self) -> None:
        self.matches.abort_all()
        self.players.dismiss_all()
