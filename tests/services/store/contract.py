"""What every `Store` must do. Mix `StoreContract` into a trial `TestCase` for each adapter."""

from attrs import Factory, define, evolve
from twisted.internet.defer import Deferred, gatherResults

from tests.services.store.samples import ENDED, Solitaire, add_solitaire, contents, duel, token
from wq.domain.accounts import MOST_BLOCKED, MOST_FRIENDS, MOST_TOKENS
from wq.domain.nicks import ERASED
from wq.domain.refusal import Refusal
from wq.domain.results import Totals
from wq.domain.school.desk import MOST_CLASSES_JOINED, MOST_PUPILS, Desk, JoinCode

NICKS = ["anna", "bob", "Niccolò"]


async def outcome(change):
    """`ok`, or the refusal's code and variant."""
    try:
        await change
    except Refusal as refusal:
        return refusal.key.removeprefix("error.")
    return "ok"


def together(*changes):
    return gatherResults([Deferred.fromCoroutine(outcome(change)) for change in changes], consumeErrors=True)


class _Fixture:
    async def open_store(self):
        """An empty store, closed when the test ends."""
        raise NotImplementedError

    async def reopen(self):
        """Close the store, and return a new one on the same data."""
        raise NotImplementedError

    async def setUp(self):
        add_solitaire(self)
        self.store = await self.open_store()
        self.addCleanup(self.check_restart)
        await self.register(NICKS)

    async def check_restart(self):
        """Whatever a test did must also survive a restart."""
        before = await self.contents()
        self.store = await self.reopen()
        self.assertEqual(await self.contents(), before)

    def contents(self):
        return contents(self.store, NICKS, ["rete", "città"])

    async def register(self, nicks):
        await self.all_succeed(self.store.create_account(nick, f"hash of {nick}") for nick in nicks)
        return nicks

    async def all_succeed(self, changes):
        self.assertEqual(set(await together(*changes)), {"ok"})

    async def refused(self, code, change):
        before = await self.contents()
        self.assertEqual(await outcome(change), code)
        self.assertEqual(await self.contents(), before)

    async def each(self, field, *nicks):
        return [getattr(await self.store.account(nick), field) for nick in nicks]


class _Accounts(_Fixture):
    async def test_a_new_account_has_only_its_nick_and_hash(self):
        account = await self.store.account("anna")
        self.assertEqual((account.nick, account.password_hash, account.totals), ("anna", "hash of anna", Totals()))
        self.assertEqual((account.friends, account.blocked, account.tokens), ((), (), ()))

    async def test_an_unknown_nick_has_no_account(self):
        for nick in ("nobody", "", "niccolo", "ann%", "anna\0"):
            self.assertIsNone(await self.store.account(nick))

    async def test_lookups_ignore_case_and_unicode_form(self):
        self.assertEqual(await self.each("nick", "NICCOLÒ", "niccolo\u0300", "ＢＯＢ"), ["Niccolò", "Niccolò", "bob"])

    async def test_a_lookup_of_several_skips_the_unknown(self):
        found = await self.store.accounts(iter(["BOB", "nobody", "anna"]))
        self.assertCountEqual([account.nick for account in found], ["anna", "bob"])
        self.assertEqual(list(await self.store.accounts([])), [])

    async def test_a_nick_is_taken_in_every_case_and_form(self):
        for nick in ("anna", "ANNA", "niccolo\u0300"):
            await self.refused("nick_taken", self.store.create_account(nick, "another hash"))

    async def test_one_of_simultaneous_registrations_wins(self):
        spellings = ["zoë", "Zoë", "ZOË", "zoe\u0308"]
        outcomes = await together(
            self.store.create_account("first", "hash"), *(self.store.create_account(nick, nick) for nick in spellings)
        )
        self.assertCountEqual(outcomes[1:], ["ok", *["nick_taken"] * 3])
        self.store = await self.reopen()
        account, winner = await self.store.account("zoë"), spellings[outcomes[1:].index("ok")]
        self.assertEqual((account.nick, account.password_hash), (winner, winner))

    async def test_an_account_already_read_does_not_change(self):
        account = await self.store.account("anna")
        await self.store.add_friendship("anna", "bob")
        self.assertEqual(account.friends, ())

    async def test_a_change_needs_nicks_as_registered(self):
        store = self.store
        for stranger in ("nobody", "BOB"):
            await self.refused("unknown_user", store.set_password(stranger, "hash", token(1)))
            await self.refused("unknown_user", store.add_token(stranger, token(1)))
            await self.refused("unknown_user", store.remove_token(stranger, "digest"))
            await self.refused("unknown_user", store.set_banned(stranger, True))
            await self.refused("unknown_user", store.remove_score(stranger, "duel"))
            await self.refused("unknown_user", store.delete_account(stranger))
            for pair in (("anna", stranger), (stranger, "anna")):
                await self.refused("unknown_user", store.record_result(duel(1, *pair)))
                for change in (store.add_friendship, store.remove_friendship, store.block, store.unblock):
                    await self.refused("unknown_user", change(*pair))

    async def test_a_new_password_leaves_only_the_new_token(self):
        await self.all_succeed(self.store.add_token(nick, token(nick)) for nick in ("anna", "bob"))
        await self.store.set_password("anna", "new hash", token("new"))
        self.assertEqual(await self.each("password_hash", "anna", "bob"), ["new hash", "hash of bob"])
        self.assertEqual(await self.each("tokens", "anna", "bob"), [(token("new"),), (token("bob"),)])

    async def test_the_oldest_token_makes_room(self):
        tokens = tuple(map(token, range(MOST_TOKENS + 1)))
        for each in tokens:
            await self.store.add_token("anna", each)
        self.assertEqual(await self.each("tokens", "anna"), [tokens[1:]])

    async def test_simultaneous_tokens_are_all_kept(self):
        tokens = list(map(token, range(MOST_TOKENS)))
        await self.all_succeed(self.store.add_token("anna", each) for each in tokens)
        self.assertCountEqual((await self.store.account("anna")).tokens, tokens)

    async def test_removing_a_token_spares_the_others_and_may_be_repeated(self):
        await self.all_succeed(self.store.add_token("anna", token(number)) for number in (1, 2))
        for nick, number in (("anna", 1), ("anna", 1), ("bob", 2)):
            await self.store.remove_token(nick, token(number).digest)
        self.assertEqual(await self.each("tokens", "anna"), [(token(2),)])


class _Relations(_Fixture):
    async def test_friendship_is_mutual(self):
        await self.store.add_friendship("anna", "Niccolò")
        self.assertEqual(await self.each("friends", *NICKS), [("Niccolò",), (), ("anna",)])

    async def test_friends_cannot_be_added_again_from_either_side(self):
        await self.store.add_friendship("anna", "bob")
        await self.refused("already_friends", self.store.add_friendship("anna", "bob"))
        await self.refused("already_friends", self.store.add_friendship("bob", "anna"))

    async def test_either_side_ends_just_that_friendship(self):
        await self.all_succeed(self.store.add_friendship("anna", other) for other in NICKS[1:])
        await self.store.remove_friendship("bob", "anna")
        self.assertEqual(await self.each("friends", *NICKS), [("Niccolò",), (), ("anna",)])
        await self.refused("not_friends", self.store.remove_friendship("anna", "bob"))

    async def test_a_block_ends_the_friendship_and_bars_both_from_another(self):
        await self.store.add_friendship("anna", "bob")
        await self.store.block("anna", "bob")
        self.assertEqual(await self.each("friends", "anna", "bob"), [(), ()])
        self.assertEqual(await self.each("blocked", "anna", "bob"), [("bob",), ()])
        await self.refused("blocked_by_you", self.store.add_friendship("anna", "bob"))
        await self.refused("blocked", self.store.add_friendship("bob", "anna"))
        await self.refused("already_blocked", self.store.block("anna", "bob"))

    async def test_only_the_blocker_lifts_a_block(self):
        await self.store.block("anna", "bob")
        await self.refused("not_blocked", self.store.unblock("bob", "anna"))
        await self.store.unblock("anna", "bob")
        await self.refused("not_blocked", self.store.unblock("anna", "bob"))
        self.assertEqual(await outcome(self.store.add_friendship("bob", "anna")), "ok")

    async def test_crossed_blocks_are_lifted_separately(self):
        await self.all_succeed([self.store.block("anna", "bob"), self.store.block("bob", "anna")])
        await self.store.unblock("anna", "bob")
        await self.refused("blocked", self.store.add_friendship("anna", "bob"))

    async def test_one_of_two_crossed_changes_wins(self):
        store = self.store
        outcomes = await together(store.add_friendship("anna", "bob"), store.add_friendship("bob", "anna"))
        self.assertCountEqual(outcomes, ["ok", "already_friends"])
        self.assertEqual(await self.each("friends", "anna", "bob"), [("bob",), ("anna",)])
        outcomes = await together(store.remove_friendship("anna", "bob"), store.remove_friendship("bob", "anna"))
        self.assertCountEqual(outcomes, ["ok", "not_friends"])

    async def test_one_of_two_equal_changes_wins(self):
        for change, code in ((self.store.block, "already_blocked"), (self.store.unblock, "not_blocked")):
            self.assertCountEqual(await together(change("anna", "bob"), change("anna", "bob")), ["ok", code])

    async def test_a_block_beats_a_simultaneous_friendship_in_either_order(self):
        await together(self.store.add_friendship("bob", "anna"), self.store.block("anna", "bob"))
        await together(self.store.block("anna", "Niccolò"), self.store.add_friendship("Niccolò", "anna"))
        self.assertEqual(await self.each("friends", *NICKS), [(), (), ()])
        self.assertEqual(await self.each("blocked", "anna"), [("bob", "Niccolò")])

    async def test_the_limit_on_friends_holds_in_a_race_and_from_both_sides(self):
        crowd = await self.register([f"player{number}" for number in range(MOST_FRIENDS - 1)])
        await self.all_succeed(self.store.add_friendship("anna", nick) for nick in crowd)
        outcomes = await together(
            self.store.add_friendship("anna", "bob"), self.store.add_friendship("Niccolò", "anna")
        )
        self.assertCountEqual(outcomes, ["ok", "limit_reached_friends"])
        left_out = NICKS[1 + outcomes.index("limit_reached_friends")]
        await self.refused("limit_reached_friends", self.store.add_friendship("anna", left_out))
        await self.refused("limit_reached_friends", self.store.add_friendship(left_out, "anna"))

    async def test_the_limit_on_blocks_holds_in_a_race(self):
        crowd = await self.register([f"player{number}" for number in range(MOST_BLOCKED - 1)])
        await self.all_succeed(self.store.block("anna", nick) for nick in crowd)
        outcomes = await together(self.store.block("anna", "bob"), self.store.block("anna", "Niccolò"))
        self.assertCountEqual(outcomes, ["ok", "limit_reached_blocked"])


class _Results(_Fixture):
    async def record(self, *results):
        for result in results:
            await self.store.record_result(result)

    async def history(self, nick, count=100, *games):
        return list(await self.store.history(nick, count, *games))

    async def repeating_changes_nothing(self, *results):
        before = await self.contents()
        await self.record(*results)
        self.assertEqual(await self.contents(), before)

    async def test_a_result_credits_its_players_and_nobody_else(self):
        await self.record(duel(1), duel(2), duel(3, "bob", "anna"))
        self.assertEqual(await self.each("totals", *NICKS), [Totals(9, 3, 2), Totals(3, 3, 1), Totals()])

    async def test_a_result_leaves_the_rest_of_an_account_alone(self):
        store = self.store
        await self.all_succeed(
            [store.add_friendship("anna", "bob"), store.block("anna", "Niccolò"), store.add_token("anna", token(1))]
        )
        before = (await self.contents())[0]
        await self.record(duel(1))
        self.assertCountEqual([evolve(account, totals=Totals()) for account in (await self.contents())[0]], before)

    async def test_simultaneous_results_and_changes_all_count(self):
        results = [duel(number, NICKS[number % 3], NICKS[(number + 1) % 3]) for number in range(30)]
        changes = list(map(self.store.record_result, results))
        changes.insert(15, self.store.add_friendship("anna", "bob"))
        await self.all_succeed(changes)
        self.assertEqual(await self.each("totals", *NICKS), [Totals(40, 20, 10)] * 3)
        self.assertEqual(await self.each("friends", "anna"), [("bob",)])
        self.assertCountEqual(await self.history("bob"), [result for result in results if "bob" in result.nicks()])

    async def test_a_repeated_result_counts_once(self):
        await self.record(duel(1))
        await self.repeating_changes_nothing(duel(1))

    async def test_a_result_repeated_after_others_or_a_restart_counts_once(self):
        results = [duel(1), duel(2, "bob", "Niccolò"), duel(3, "Niccolò", "anna"), duel(4)]
        await self.record(*results)
        await self.repeating_changes_nothing(*results)
        self.store = await self.reopen()
        await self.repeating_changes_nothing(*results)

    async def test_simultaneous_repeats_count_once(self):
        await self.all_succeed(self.store.record_result(duel(number)) for number in (1, 1, 2, 2, 1, 2))
        self.assertEqual(await self.each("totals", "anna", "bob"), [Totals(10, 2, 2), Totals(-2, 2, 0)])
        self.assertCountEqual(await self.history("anna"), [duel(1), duel(2)])

    async def test_results_count_once_each_when_the_clock_stands_still_or_goes_back(self):
        results = [
            duel(number, ended=ended) for number, ended in enumerate([0.0, ENDED, ENDED, ENDED - 60, ENDED - 90])
        ]
        await self.record(*results)
        self.assertEqual(await self.each("totals", "anna"), [Totals(25, 5, 5)])
        self.store = await self.reopen()
        await self.repeating_changes_nothing(*results)

    async def test_history_is_a_players_own_latest_results_newest_first(self):
        first, second, third = duel(1), duel(2, "Niccolò", "bob"), duel(3, "Niccolò", "anna")
        await self.record(first, second, third)
        self.assertEqual(await self.history("anna"), [third, first])
        self.assertEqual(await self.history("bob"), [second, first])
        self.assertEqual(await self.history("NICCOLÒ", 1), [third])
        self.assertEqual(await self.history("anna", 0), [])

    async def test_history_keeps_the_order_of_recording_when_the_clock_does_not(self):
        results = [duel(1, ended=ENDED), duel(2, ended=ENDED), duel(3, ended=ENDED - 60)]
        await self.record(*results)
        self.assertEqual(await self.history("anna"), results[::-1])

    async def test_history_is_filtered_by_game_before_it_is_counted(self):
        alone = Solitaire("alone", ENDED + 2, "anna")
        await self.record(duel(1), alone, duel(3), duel(4), alone)
        self.assertEqual(await self.history("anna"), [duel(4), duel(3), alone, duel(1)])
        self.assertEqual(await self.history("anna", 3, "duel"), [duel(4), duel(3), duel(1)])
        self.assertEqual(await self.history("anna", 1, "solitaire"), [alone])
        self.assertEqual(await self.history("bob", 1, "solitaire"), [])

    async def test_history_stops_short_of_the_result_that_it_is_after(self):
        await self.record(duel(1), duel(2), Solitaire("alone", ENDED + 3, "anna"), duel(4))
        for after, count, expected in [
            ("duel-1", 9, [4, 2]),
            ("duel-1", 1, [4]),
            ("duel-4", 9, []),
            ("none", 9, [4, 2, 1]),
        ]:
            found = await self.store.history("anna", count, "duel", after=after)
            self.assertEqual(list(found), list(map(duel, expected)))

    async def test_history_is_empty_for_a_new_or_unknown_player(self):
        self.assertEqual([await self.history("anna"), await self.history("nobody")], [[], []])

    async def test_an_item_that_cannot_be_stored_fails_alone(self):
        outcomes = await together(
            self.store.record_result(duel(1)),
            self.store.record_result(duel(2, answer="\ud800")),
            self.store.remember_translations("rete", ["\ud800"]),
            self.store.record_result(duel(3)),
        )
        self.assertEqual(outcomes, ["ok", "storage_failed", "storage_failed", "ok"])
        self.assertCountEqual(await self.history("anna"), [duel(1), duel(3)])
        self.assertEqual(await self.each("totals", "anna"), [Totals(10, 2, 2)])


class _Translations(_Fixture):
    async def known(self, *words):
        return (await contents(self.store, [], iter(words)))[2]

    async def test_only_the_remembered_words_asked_for_come_back(self):
        await self.store.remember_translations("rete", ["network", "net"])
        await self.store.remember_translations("città", ["city"])
        self.assertEqual(await self.known("rete", "cane"), {"rete": ["network", "net"]})

    async def test_having_no_translation_is_remembered(self):
        await self.store.remember_translations("città", [])
        self.assertEqual(await self.known("città"), {"città": []})

    async def test_later_translations_replace_earlier_ones(self):
        await self.store.remember_translations("rete", ["net"])
        await self.store.remember_translations("rete", ["goal"])
        self.assertEqual(await self.known("rete"), {"rete": ["goal"]})


class _Upkeep(_Fixture):
    async def found(self, text, most=10):
        return sorted(account.nick for account in await self.store.find_accounts(text, most))

    async def test_accounts_are_counted(self):
        self.assertEqual(await self.store.count_accounts(), 3)
        await self.store.delete_account("bob")
        self.assertEqual(await self.store.count_accounts(), 2)

    async def test_accounts_are_found_by_any_part_of_their_nick_in_any_case(self):
        self.assertEqual(await self.found(""), sorted(NICKS))
        self.assertEqual(await self.found("N"), ["Niccolò", "anna"])
        self.assertEqual(await self.found("LO\u0300"), ["Niccolò"])
        self.assertEqual(len(await self.found("", most=2)), 2)
        for text in ("%", "_", ".", "\\", "\0"):
            self.assertEqual(await self.found(text), [])

    async def test_a_ban_ends_the_tokens_for_good_and_outlasts_a_result(self):
        await self.all_succeed(self.store.add_token(nick, token(nick)) for nick in ("anna", "bob"))
        await self.store.set_banned("anna", True)
        await self.store.record_result(duel(1))
        self.assertEqual(await self.each("banned", "anna", "bob"), [True, False])
        await self.all_succeed(self.store.set_banned(nick, False) for nick in ("anna", "bob"))
        self.assertEqual(await self.each("banned", "anna", "bob"), [False, False])
        self.assertEqual(await self.each("tokens", "anna", "bob"), [(), (token("bob"),)])

    async def test_removing_a_score_spares_other_games_other_players_and_the_history(self):
        await self.store.record_result(duel(1))
        await self.store.remove_score("anna", "dungeon")
        self.assertEqual(await self.each("totals", "anna"), [Totals(5, 1, 1)])
        await self.store.remove_score("anna", "duel")
        self.assertEqual(await self.each("totals", "anna", "bob"), [Totals(), Totals(-1, 1, 0)])
        self.assertEqual(list(await self.store.history("anna", 10)), [duel(1)])

    async def test_a_simultaneous_result_does_not_bring_a_removed_score_back(self):
        store = self.store
        await self.all_succeed(store.record_result(duel(number)) for number in (1, 2))
        await self.all_succeed(
            [store.add_token("bob", token(1)), store.remove_score("anna", "duel"), store.record_result(duel(3))]
        )
        self.assertIn((await store.account("anna")).totals, [Totals(), Totals(5, 1, 1)])

    async def test_a_deleted_account_leaves_friends_blocks_and_classes(self):
        store = self.store
        await store.create_account("pupil", "hash", "anna", "anna/3B")
        await self.all_succeed(
            [store.add_friendship("anna", "bob"), store.block("Niccolò", "anna"), store.join_class("anna", "bob/1A")]
        )
        self.store = await self.reopen()
        await self.store.delete_account("anna")
        self.assertIsNone(await self.store.account("anna"))
        self.assertEqual([await self.each("friends", "bob"), await self.each("blocked", "Niccolò")], [[()], [()]])
        self.assertEqual(list(await self.store.members("bob/1A")), [])
        self.assertEqual(await self.each("created_by", "pupil"), [ERASED])

    async def test_opponents_keep_their_games_without_the_deleted_name_and_answers(self):
        results = [duel(1), duel(2, "bob", "Niccolò"), duel(3, "bob", "anna")]
        for result in results:
            await self.store.record_result(result)
        totals = await self.each("totals", "bob")
        await self.store.delete_account("anna")
        history = await self.store.history("bob", 10)
        self.assertEqual([game.recap("bob").others for game in history], [[ERASED], ["Niccolò"], [ERASED]])
        self.assertEqual([game.winner for game in history], ["bob", "bob", ERASED])
        self.assertEqual([sheet.answers for sheet in history[0].sides("bob")], [["net"], [""]])
        self.assertEqual(await self.each("totals", "bob"), totals)

    async def test_a_deleted_nick_starts_again_with_nothing(self):
        await self.store.record_result(duel(1))
        await self.store.record_result(Solitaire("alone", ENDED + 2, "anna"))
        await self.all_succeed([self.store.delete_account("anna"), self.store.delete_account("bob")])
        await self.register(["anna", "bob"])
        self.assertEqual(await self.each("totals", "anna"), [Totals()])
        await self.store.record_result(duel(3))
        self.assertEqual(list(await self.store.history("anna", 10)), [duel(3)])

    async def test_nothing_simultaneous_keeps_a_deleted_name(self):
        store = self.store
        outcomes = await together(
            store.record_result(duel(1)),
            store.record_result(duel(2)),
            store.delete_account("anna"),
            store.record_result(duel(3)),
            store.add_friendship("bob", "anna"),
            store.delete_account("anna"),
        )
        self.assertCountEqual([outcomes[2], outcomes[5]], ["ok", "unknown_user"])
        self.assertLessEqual(set(outcomes), {"ok", "unknown_user"})
        self.assertNotIn("anna", repr(list(await store.history("bob", 10))))
        self.assertEqual(await self.each("friends", "bob"), [()])

    async def test_the_keys_of_one_kind_of_document_are_listed(self):
        self.assertEqual(list(await self.store.document_keys(Desk)), [])
        for nick in NICKS:
            await self.store.update_document(Desk, nick, lambda _: Desk())
        await self.store.update_document(Desk, "bob", lambda _: None)
        await self.store.update_document(JoinCode, "code", lambda _: JoinCode("anna", "3B"))
        self.assertCountEqual(await self.store.document_keys(Desk), ["anna", "Niccolò"])


class _Classes(_Fixture):
    async def members(self, classroom="prof/3A"):
        return sorted(account.nick for account in await self.store.members(classroom))

    async def test_being_a_teacher_is_given_and_taken(self):
        await self.all_succeed(self.store.set_teacher(nick, True) for nick in ("anna", "bob"))
        await self.store.set_teacher("bob", False)
        self.assertEqual(await self.each("teacher", *NICKS), [True, False, False])
        await self.refused("unknown_user", self.store.set_teacher("nobody", True))

    async def test_an_account_can_be_created_by_a_teacher_in_a_class(self):
        await self.store.create_account("carla", "hash", "anna", "anna/3A")
        await self.refused("nick_taken", self.store.create_account("BOB", "hash", "anna", "anna/3A"))
        self.store = await self.reopen()
        self.assertEqual(await self.each("created_by", "carla", "bob"), ["anna", None])
        self.assertEqual(await self.members("anna/3A"), ["carla"])

    async def test_joining_and_leaving_show_from_both_sides_and_may_be_repeated(self):
        await self.all_succeed(self.store.join_class(nick, "prof/3A") for nick in [*NICKS, "anna"])
        await self.store.join_class("bob", "prof/4B")
        await self.all_succeed(self.store.leave_class("bob", "prof/3A") for _ in range(2))
        await self.refused("unknown_user", self.store.join_class("nobody", "prof/3A"))
        for _ in range(2):
            self.assertEqual(await self.each("classes", "anna", "bob"), [("prof/3A",), ("prof/4B",)])
            self.assertEqual((await self.members(), await self.members("prof/3")), (["Niccolò", "anna"], []))
            self.store = await self.reopen()

    async def test_a_result_leaves_a_player_s_standing_in_school_alone(self):
        await self.store.create_account("carla", "hash", "anna", "anna/3A")
        await self.store.set_teacher("anna", True)
        await self.store.record_result(duel(1, "anna", "carla"))
        [carla] = await self.store.members("anna/3A")
        self.assertEqual((carla.created_by, carla.classes, carla.totals.duels), ("anna", ("anna/3A",), 1))
        self.assertEqual(await self.each("teacher", "anna"), [True])

    async def test_only_one_of_two_gets_a_class_s_last_place(self):
        pupils = await self.register([f"pupil{number}" for number in range(MOST_PUPILS - 1)])
        await self.all_succeed(self.store.join_class(nick, "prof/3A") for nick in pupils)
        outcomes = await together(*(self.store.join_class(nick, "prof/3A") for nick in ("anna", "bob")))
        self.assertCountEqual(outcomes, ["ok", "limit_reached_pupils"])
        await self.store.join_class("pupil0", "prof/3A")

    async def test_a_player_is_in_only_so_many_classes(self):
        await self.all_succeed(self.store.join_class("anna", f"prof/{name}") for name in range(MOST_CLASSES_JOINED))
        await self.refused("limit_reached_classes", self.store.join_class("anna", "prof/more"))


@define
class Note:
    kind = "note"

    lines: list[str] = Factory(list)


@define
class Memo(Note):
    kind = "memo"


class _Documents(_Fixture):
    def append(self, key, line, kind=Note):
        return self.store.update_document(kind, key, lambda note: kind([*(note or kind()).lines, line]))

    async def test_a_document_is_kept_by_kind_and_exact_key(self):
        keys = ["anna", "ANNA", "../snapshot", "", "città " * 100]
        for key in keys:
            self.assertEqual(await self.append(key, key), Note([key]))
        await self.append("anna", "memo", Memo)
        self.store = await self.reopen()
        self.assertEqual([await self.store.document(Note, key) for key in keys], [Note([key]) for key in keys])
        self.assertEqual([await self.store.document(Memo, key) for key in keys[:2]], [Memo(["memo"]), None])

    async def test_none_deletes_a_document_whether_or_not_there_is_one(self):
        await self.append("anna", "one")
        for key in ("anna", "bob"):
            self.assertIsNone(await self.store.update_document(Note, key, lambda _: None))
        self.store = await self.reopen()
        self.assertIsNone(await self.store.document(Note, "anna"))

    async def test_simultaneous_changes_all_count(self):
        lines = list(map(str, range(20)))
        await self.all_succeed(self.append("anna", line) for line in lines)
        self.assertCountEqual((await self.store.document(Note, "anna")).lines, lines)

    async def test_neither_a_refused_change_nor_a_reader_alters_a_document(self):
        def spoil(note):
            note.lines.clear()
            raise Refusal("name_taken")

        await self.append("anna", "one")
        await self.refused("name_taken", self.store.update_document(Note, "anna", spoil))
        (await self.store.document(Note, "anna")).lines.clear()
        self.assertEqual(await self.store.document(Note, "anna"), Note(["one"]))


class StoreContract(_Accounts, _Relations, _Results, _Translations, _Upkeep, _Classes, _Documents):
    """A subclass supplies `open_store` and `reopen`."""
