from collections import defaultdict
from random import Random

from hypothesis import given
from hypothesis import strategies as st
from twisted.trial.unittest import SynchronousTestCase

from wq.domain.langames.hall import Hall
from wq.domain.langames.options import Options


class Sitting:
    """A hall whose clients are letters. Each step returns what each client heard, joined by spaces."""

    def __init__(self, joined="", seed=0, **options):
        self.hall = Hall(Options(**options), Random(seed))
        for client in joined:
            self.say(client, f"${client}")

    def say(self, client, message):
        return self._heard(self.hall.receive(client, message.encode("latin-1")))

    def drop(self, client):
        return self._heard(self.hall.leave(client))

    @property
    def table(self):
        return next(iter(self.hall.tables))

    def _heard(self, mail):
        heard = defaultdict(list)
        for recipients, message in mail:
            for recipient in recipients:
                heard[recipient].append(message.decode("latin-1"))
        return {recipient: " ".join(lines) for recipient, lines in heard.items()}


def started(joined, **options):
    sitting = Sitting(joined, **options)
    sitting.say(joined[0], "p$")
    return sitting


def to(clients, message):
    return dict.fromkeys(clients, message)


class SigningUp(SynchronousTestCase):
    def test_both_forms_join_and_only_the_newcomer_is_told(self):
        sitting = Sitting()
        self.assertEqual(sitting.say("A", "$anna"), to("A", "a$0"))
        self.assertEqual(sitting.say("B", "i$m$0 \xe8"), to("B", "a$1"))
        self.assertEqual(sitting.say("C", "$anna"), to("C", "a$2"))
        self.assertEqual(sitting.say("A", "e$"), to("A", "l$anna|m$0 \xe8|anna"))

    def test_a_nick_that_would_spoil_the_list_takes_no_seat(self):
        sitting = Sitting()
        for nick in ("", "  ", "a|b", "a\rb", "\x1b[2J", "x" * 65):
            self.assertEqual(sitting.say("A", f"${nick}"), to("A", "k$bad_nick"))
        self.assertEqual(sitting.hall.tables, {})
        self.assertEqual(sitting.say("A", "$" + "x" * 64), to("A", "a$0"))

    def test_a_full_table_waits_for_its_start_and_the_eleventh_gets_another(self):
        sitting = Sitting("ABCDEFGHI")
        self.assertEqual(sitting.say("J", "$J"), to("J", "a$9"))
        self.assertEqual(sitting.say("K", "$K"), to("K", "a$0"))
        self.assertEqual(sitting.say("A", "p$"), to("ABCDEFGHIJ", "t$0"))

    def test_closing_starts_nothing_and_sends_newcomers_elsewhere(self):
        sitting = Sitting("AB")
        self.assertEqual([sitting.say("A", "f$"), sitting.say("A", "f$")], [{}, {}])
        self.assertEqual(sitting.say("C", "$C"), to("C", "a$0"))

    def test_automatic_start_follows_the_last_seat_or_the_closing(self):
        self.assertEqual(Sitting("A", max_players=2, auto_start=True).say("B", "$B"), {"A": "t$0", "B": "a$1 t$0"})
        sitting = Sitting("AB", auto_start=True)
        self.assertEqual([sitting.say("A", "f$"), sitting.say("A", "f$")], [to("AB", "t$0"), {}])

    def test_an_onlooker_is_told_of_the_table_that_it_would_join(self):
        sitting = Sitting("A", rules="size=4|it")
        self.assertEqual([sitting.say("Z", "e$"), sitting.say("Z", "r$0")], [to("Z", "l$A"), to("Z", "o$size=4|it")])
        sitting.say("A", "p$")
        self.assertEqual(sitting.say("Z", "e$"), to("Z", "l$"))

    def test_an_early_withdrawal_frees_the_place_but_not_the_number(self):
        sitting = Sitting("AB", max_players=3, auto_start=True)
        self.assertEqual(sitting.say("A", "x$0"), to("B", "b$0"))
        self.assertEqual(sitting.say("C", "$C"), to("C", "a$2 b$0"))
        self.assertEqual(sitting.say("A", "$again"), {"A": "a$3 b$0 t$1", "B": "t$1", "C": "t$1"})
        self.assertEqual(sitting.say("C", "e$"), to("C", "l$A|B|C|again"))

    def test_the_next_to_have_joined_becomes_the_first_player(self):
        sitting = Sitting("ABC")
        sitting.drop("A")
        self.assertEqual(sitting.say("C", "p$"), to("C", "k$not_first_player"))
        self.assertEqual(sitting.say("B", "p$"), to("BC", "t$1"))

    def test_a_table_out_of_numbers_closes(self):
        sitting = Sitting("A")
        for _ in range(9):
            sitting.say("B", "$B")
            sitting.drop("B")
        self.assertEqual(sitting.say("B", "$B"), to("B", "a$0"))

    def test_the_draw_falls_on_everyone_present_and_follows_the_seed(self):
        def first_turn(seed):
            sitting = Sitting("ABCD", seed, draw=True)
            sitting.drop("B")
            return sitting.say("A", "p$")["A"]

        turns = [first_turn(seed) for seed in range(40)]
        self.assertEqual(set(turns), {"t$0", "t$2", "t$3"})
        self.assertEqual(turns, [first_turn(seed) for seed in range(40)])


class Playing(SynchronousTestCase):
    def test_each_fault_is_named_to_its_sender_alone(self):
        sitting = started("AB")
        for reason, client, faulty in [
            ("bad_message", "A", ["", "hello", "M$0x", "mm$0x", "t$0", "m$", "m$x", "s$", "s$10", "s$\xb2", "x$00"]),
            ("too_long", "A", ["m$0" + "x" * 65537]),
            ("already_joined", "A", ["$again"]),
            ("not_joined", "Z", ["m$0x", "s$0", "x$0", "f$", "p$"]),
            ("not_your_number", "B", ["m$0x", "x$0"]),
            ("not_your_turn", "B", ["s$1"]),
            ("no_such_player", "A", ["s$2"]),
            ("not_first_player", "B", ["f$", "p$"]),
            ("already_started", "A", ["p$"]),
        ]:
            for message in faulty:
                self.assertEqual(sitting.say(client, message), to(client, f"k${reason}"), message[:20])

    def test_nobody_has_a_turn_to_end_before_the_start(self):
        self.assertEqual(Sitting("AB").say("A", "s$1"), to("A", "k$not_your_turn"))

    def test_a_drop_passes_the_turn_only_if_it_was_the_player_s(self):
        sitting = started("ABCD")
        sitting.say("A", "s$3")
        self.assertEqual(sitting.drop("A"), to("BCD", "b$0"))
        self.assertEqual(sitting.drop("D"), to("BC", "b$3 t$1"))
        self.assertEqual(sitting.say("B", "x$1"), to("C", "b$1 t$2"))

    def test_a_turn_given_to_someone_who_left_goes_to_the_next_other_player(self):
        sitting = started("ABC")
        sitting.drop("B")
        self.assertEqual([sitting.say("A", "s$1"), sitting.say("C", "s$1")], [to("AC", "t$2"), to("AC", "t$0")])

    def test_an_extra_turn_stays_in_its_round(self):
        sitting = started("AB", total_rounds=1)
        sitting.say("A", "s$1")
        self.assertEqual([sitting.say("B", "s$1"), sitting.say("B", "s$0")], [to("AB", "t$1"), to("AB", "z$")])

    def test_a_drop_can_end_the_last_round_and_moves_are_still_relayed(self):
        sitting = started("ABC", total_rounds=1)
        sitting.say("A", "s$1")
        sitting.say("B", "s$2")
        self.assertEqual(sitting.drop("C"), to("AB", "b$2 z$"))
        self.assertEqual(sitting.say("B", "m$1bye"), to("AB", "n$1bye"))
        self.assertEqual(sitting.say("A", "s$1"), to("A", "k$not_your_turn"))
        self.assertEqual(sitting.say("A", "p$"), to("A", "k$already_started"))


CLIENTS = "ABCDEFGHIJKL"
OPTIONS = st.fixed_dictionaries(
    {
        "max_players": st.integers(1, 10),
        "auto_start": st.booleans(),
        "draw": st.booleans(),
        "total_rounds": st.integers(0, 3),
    }
)
SEEDS = st.integers(0, 2**32)


def random_steps(sitting, random):
    """Yields who acted and what was heard. Most steps are legal, so that games get far."""
    for _ in range(200):
        client = random.choice(CLIENTS)
        own = next((n for seats in sitting.hall.tables.values() for n, each in seats.items() if each == client), 0)
        any_ = random.randrange(10)
        choices = ["$nick"] * 4 + [f"s${any_ // 3}"] * 6 + [f"s${any_}", f"m${own}x", f"m${any_}x", f"x${any_}"]
        message = random.choice([*choices, "e$", "f$", "p$", "?", None])
        yield client, sitting.drop(client) if message is None else sitting.say(client, message)


def state_of(hall):
    return [(dict(seats), list(t.nicks), t.is_closed, t.round, t.turn) for t, seats in hall.tables.items()]


class Properties(SynchronousTestCase):
    @given(st.binary(max_size=300), st.booleans())
    def test_a_move_reaches_its_own_table_unchanged_in_or_out_of_turn(self, move, is_started):
        sitting, text = Sitting("ABCD", max_players=2, auto_start=is_started), move.decode("latin-1")
        self.assertEqual(sitting.say("D", f"m$1{text}"), to("CD", f"n$1{text}"))

    @given(st.from_regex(r"[a-z]?\$?[\x00-\xff]{0,4}", fullmatch=True))
    def test_whatever_a_stranger_sends_a_running_table_hears_nothing(self, message):
        self.assertEqual(list(started("AB").say("Z", message)), ["Z"])

    @given(st.integers(1, 10), st.integers(1, 4), SEEDS)
    def test_going_round_gives_everyone_one_turn_a_round(self, players, rounds, seed):
        sitting = started(CLIENTS[:players], seed=seed, draw=True, total_rounds=rounds)
        table, turns = sitting.table, []
        for _ in range(players * rounds):
            turns.append((table.round, table.turn))
            heard = sitting.say(CLIENTS[table.turn], f"s${(table.turn + 1) % players}")
        self.assertEqual(sorted(turns), [(each + 1, number) for each in range(rounds) for number in range(players)])
        self.assertEqual(heard, to(CLIENTS[:players], "z$"))

    @given(OPTIONS, SEEDS)
    def test_tables_stay_sound_and_are_freed_when_empty(self, options, seed):
        sitting = Sitting(seed=seed, **options)
        for _ in random_steps(sitting, Random(seed)):
            tables = sitting.hall.tables
            seated = [client for seats in tables.values() for client in seats.values()]
            self.assertEqual(len(seated), len(set(seated)))
            self.assertLessEqual(sum(not table.is_closed for table in tables), 1)
            for table, seats in tables.items():
                self.assertTrue(1 <= len(seats) <= options["max_players"] and len(table.nicks) <= 10)
                self.assertTrue(table.is_closed or not table.is_started)
                if table.is_started and table.turn not in seats:
                    self.assertEqual((table.turn, table.round), (None, options["total_rounds"]))
        for client in CLIENTS:
            sitting.drop(client)
        self.assertEqual(sitting.hall.tables, {})

    @given(OPTIONS, SEEDS)
    def test_a_refusal_changes_nothing(self, options, seed):
        sitting, before = Sitting(seed=seed, **options), []
        for client, heard in random_steps(sitting, Random(seed)):
            after = state_of(sitting.hall)
            if heard.get(client, "").startswith("k$"):
                self.assertEqual((list(heard), after), ([client], before))
            before = after

    @given(OPTIONS, SEEDS)
    def test_what_each_player_has_heard_agrees_with_the_table(self, options, seed):
        sitting, known = Sitting(seed=seed, **options), {}
        for _, heard in random_steps(sitting, Random(seed)):
            for client, lines in heard.items():
                for line in lines.split():
                    if line[0] == "a":
                        known[client] = {"number": int(line[2]), "turn": None, "gone": set()}
                    elif line[0] in "tz":
                        known[client]["turn"] = int(line[2]) if line[0] == "t" else None
                    elif line[0] == "b":
                        known[client]["gone"].add(int(line[2]))
            for table, seats in sitting.hall.tables.items():
                for number, client in seats.items():
                    gone = set(range(len(table.nicks))) - set(seats)
                    self.assertEqual(known[client], {"number": number, "turn": table.turn, "gone": gone})
