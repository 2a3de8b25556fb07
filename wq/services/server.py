"""The services, wired to each other."""

from collections.abc import Callable
from random import Random

from attrs import frozen
from twisted.internet.interfaces import IReactorTime

from wq.domain.duel import DuelRules
from wq.domain.words import WordList
from wq.services.accounts import Accounts
from wq.services.admin.operator import Operator
from wq.services.challenges import Challenges
from wq.services.chores import Chores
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
from wq.services.practice import Coach
from wq.services.pushes import Pushes
from wq.services.quick import QuickMatches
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
        self.chores = adapters.chores
        self.players = players = Players()
        self.pushes = pushes = Pushes(clock, players)
        self.matches = matches = Matches(clock, store, players)

        library = Library(store, adapters.words, Shelf(clock, store))
        dealer = Dealer(clock, random, adapters.translator)
        duels = Duels(random, matches, library, dealer, rules)
        quick = QuickMatches(clock, store, players, matches, duels)
        challenges = Challenges(clock, store, players, pushes, matches, duels, quick, settings.invite_seconds)

        desks = Desks(store)
        classes = Classes(clock, store, players, desks, adapters.public_url)
        pupils = PupilAccounts(store, passwords, players, desks)
        self.lists = OwnLists(store, desks, adapters.chores)
        self.rounds = Rounds(random, store, players, matches, library, dealer, desks, rules)

        self.accounts = Accounts(
            clock, store, passwords, Guessing(clock), players, pushes, matches, classes, settings.registration
        )
        self.operator = Operator(store, pupils)
        services = [
            *(self.accounts, Friendships(store, players, matches, challenges)),
            *(Records(store, matches), Manners(store)),
            *(matches, library, challenges, quick, Coach(clock, store, matches, library, dealer)),
            *(TypingRooms(random, store, players, matches, library), Dungeons(random, store, matches)),
            *(classes, pupils, self.lists, self.rounds),
        ]
        self.entrance = Entrance(clock, handlers_of(services), settings.commands_per_second, players.depart)

    def stop(self) -> None:
        self.matches.abort_all()
        self.players.dismiss_all()
