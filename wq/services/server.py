"""The services, wired to each other."""

from collections.abc import Callable
from random import Random
from typing import Any

from attrs import frozen
from twisted.internet.interfaces import IReactorTime
from twisted.internet.task import deferLater

from wq.domain.duel import DuelRules
from wq.domain.events import Notice
from wq.domain.vocabulary import DUEL_GAMES
from wq.domain.words import WordList
from wq.services.accounts import Accounts
from wq.services.admin.operator import Operator
from wq.services.challenges import Challenges
from wq.services.chores import Chores
from wq.services.dealer import Dealer
from wq.services.duels import Duels
from wq.services.dungeons import Dungeons
from wq.services.friends import Friendships
from wq.services.guessing import GUESSES, SIGN_UPS, Turnstile
from wq.services.library import Library
from wq.services.manners import Manners
from wq.services.matches import Matches
from wq.services.passwords import Passwords
from wq.services.players import Players
from wq.services.practice import Coach
from wq.services.privacy import Privacy
from wq.services.pushes import Pushes
from wq.services.quick import QuickMatches
from wq.services.reach import Reach
from wq.services.records import Records
from wq.services.rooms import TypingRooms
from wq.services.school.classes import Classes
from wq.services.school.desks import Desks
from wq.services.school.lists import OwnLists
from wq.services.school.pupils import PupilAccounts
from wq.services.school.rounds import Rounds
from wq.services.session import Entrance, handlers_of
from wq.services.shelf import Shelf
from wq.services.store.interface import Store
from wq.services.translation import Translator
from wq.settings import Settings

_DRAIN_LOOK_SECONDS = 0.1


@frozen
class Adapters:
    """All that touches the world outside, so that the server also runs on a fake clock."""

    clock: IReactorTime
    random: Random
    store: Store
    words: WordList
    passwords: Passwords
    chores: Chores
    translator: Translator | None
    public_url: Callable[[], str]


class Server:
    """Everything but the ports."""

    def __init__(self, settings: Settings, adapters: Adapters) -> None:
        clock, random, store, passwords = adapters.clock, adapters.random, adapters.store, adapters.passwords
        rules = DuelRules(
            settings.words, settings.match_seconds, settings.points_right, settings.points_wrong, settings.points_bonus
        )
        self._clock, self.chores, self.passwords = clock, adapters.chores, passwords
        self.players = players = Players()
        self.matches = matches = Matches(clock, store, players)
        self.pushes = pushes = self._make_pushes()
        reach = self._make_reach()

        library = Library(store, adapters.words, Shelf(clock, store))
        dealer = Dealer(clock, random, adapters.translator)
        duels = Duels(random, matches, library, dealer, rules)
        quick = QuickMatches(clock, store, matches, duels)
        self.challenges = challenges = self._make_challenges(
            clock, store, players, pushes, matches, duels, settings.invite_seconds
        )
        self.rooms = TypingRooms(random, store, reach, matches, library)

        desks = Desks(store)
        classes = Classes(clock, store, reach, desks, adapters.public_url)
        pupils = PupilAccounts(store, passwords, reach, desks)
        self.lists = OwnLists(store, desks, adapters.chores)
        self.rounds = Rounds(random, store, players, reach, matches, library, dealer, desks, rules)

        guesses, sign_ups = (
            Turnstile(clock, GUESSES),
            Turnstile(clock, SIGN_UPS) if settings.commands_per_second else None,
        )
        self.accounts = Accounts(
            clock, store, passwords, guesses, sign_ups, players, reach, pushes, matches, classes, settings.registration
        )
        privacy = Privacy(clock, store, reach, matches, self.accounts, classes, self.lists)
        self.operator = Operator(clock, settings.data_path, store, players, reach, matches, pupils, privacy)
        services = [
            *(self.accounts, Friendships(store, players, reach, challenges), Records(store, matches), Manners(store)),
            *(matches, library, challenges, quick, Coach(clock, store, matches, library, dealer)),
            *(self.rooms, Dungeons(random, store, matches)),
            *(classes, pupils, self.lists, self.rounds, privacy),
        ]
        self.entrance = Entrance(clock, handlers_of(services), settings.commands_per_second, players.depart)

    async def drain(self, is_patient: Callable[[], bool]) -> None:
        """Start no more games, and wait for running duels for as long as `is_patient` says."""
        self.matches.close("server_stopping")
        if self._has_duels() and is_patient():
            for nick in self.players:
                self.players.explain(nick, Notice, "draining")
        while self._has_duels() and is_patient():
            await deferLater(self._clock, _DRAIN_LOOK_SECONDS)
        self.matches.withdraw_the_free()
        while self.matches.saving:
            await deferLater(self._clock, _DRAIN_LOOK_SECONDS)

    def stop(self) -> None:
        self.matches.abort_all("server_stopping")
        self.players.dismiss_all("server_stopping")

    def _make_pushes(self) -> Pushes:
        return Pushes(self._clock, self.players)

    def _make_reach(self) -> Reach:
        return Reach(self.players, self.matches)

    def _make_challenges(self, *arguments: Any) -> Challenges:
        return Challenges(*arguments)

    def _has_duels(self) -> bool:
        return not self.matches.running().keys().isdisjoint(DUEL_GAMES)
