"""Class 3A is prof's and 4B is rival's. Every refusal is tried on every front end."""

import json

from tests.school.live import LiveSchool
from tests.school.school import ANIMALS, as_text
from wq.catalogue import MESSAGES
from wq.domain.vocabulary import TABLE

VALUES = {"classroom": "3A", "nick": "anna", "names": "Zoe", "list": "unit", "answer": "guess"}
TEACHING = {
    row.name: {each.name: VALUES.get(each.name, 1) for each in row.arguments if each.required}
    for row in TABLE
    if row.group == "teaching"
}


class _Privacy:
    """A subclass supplies `seat`, and for text its own `refused`."""

    async def setUp(self):
        self.serve()
        self.prof, self.rival = await self.teacher("prof", "3A"), await self.teacher("rival", "4B")
        self.anna, self.bob = [await self.pupil(self.prof, "3A", name) for name in ("Anna", "Bob")]
        self.dino, self.stranger = await self.pupil(self.rival, "4B", "Dino"), await self.player("stranger")
        await self.fetch("/lists", self.prof.token, as_text(ANIMALS), name="unit")
        await self.prof.ok("extra_time", classroom="3A", nick="anna", percent=50)
        await self.prof.ok("start_round", classroom="3A", list="unit")
        await self.anna.ok("answer", text="guess")
        await self.prof.ok("end_round")

    async def refused(self, client, key, cmd, **arguments):
        reply = await client.ask(cmd, **arguments)
        self.assertRegex(reply.get("message", ""), self.wording(key), cmd)
        self.assertEqual(set(reply), {"type", "code", "message"})

    async def shown(self, client, cmd, **arguments):
        return json.dumps(await client.ok(cmd, **arguments))

    def wording(self, key):
        return "^" + ".*".join(part.rpartition("}")[2] for part in MESSAGES["en"][f"error.{key}"].split("{")) + "$"

    async def test_only_a_teacher_teaches(self):
        for owner in (self.bob, self.stranger):
            client = await self.seat(owner)
            for cmd, arguments in TEACHING.items():
                await self.refused(client, "not_teacher", cmd, **arguments)

    async def test_a_teacher_reaches_no_other_teacher_s_class(self):
        before = await self.prof.ok("class", classroom="3A")
        rival = await self.seat(self.rival)
        for cmd, arguments in TEACHING.items():
            if "classroom" in arguments and cmd != "create_class":
                for name in ("3A", "prof/3A"):
                    await self.refused(rival, "no_class", cmd, **arguments | {"classroom": name})
        await self.refused(rival, "not_your_pupil", "reset_password", nick="anna")
        await self.refused(rival, "no_list", "delete_list", list="prof/unit")
        await self.refused(rival, "no_list", "start_round", classroom="4B", list="prof/unit")
        await self.refused(rival, "unknown_user_in_class", "remove_pupil", classroom="4B", nick="anna")
        await self.shown(rival, "create_class", classroom="3A")
        await self.refused(rival, "no_round", "results", classroom="3A")
        self.assertEqual(await self.prof.ok("class", classroom="3A"), before)

    async def test_outsiders_reach_neither_a_class_s_accounts_nor_its_words(self):
        room = (await self.anna.ok("typing", mode="battle", list="unit"))["room"]
        for owner in (self.rival, self.dino, self.stranger):
            client = await self.seat(owner)
            await self.refused(client, "not_classmates", "add_friend", nick="anna")
            await self.refused(client, "not_friends", "challenge", nick="bob")
            await self.refused(client, "no_room_of_class", "typing", room=room)
            for cmd, arguments in [("practice", {}), ("quick", {}), ("typing", {}), ("challenge", {"nick": "bot"})]:
                await self.refused(client, "no_list", cmd, **arguments, list="prof/unit")
            for cmd in ("classes", "lists", "rooms", "ranking", "history"):
                self.assertNotRegex(await self.shown(client, cmd), "anna|bob|3A|unit|prof")
        await self.refused(await self.seat(self.bob), "not_classmates", "add_friend", nick="stranger")

    async def test_a_pupil_sees_of_classmates_only_who_they_are_and_how_their_own_duel_went(self):
        bob = await self.seat(self.bob)
        await self.shown(bob, "add_friend", nick="anna")
        seen = [await self.shown(bob, cmd) for cmd in ("classes", "friends", "ranking", "history", "review", "stats")]
        self.assertTrue(all("anna" in each for each in seen[:-1]), seen)
        self.assertNotRegex(" ".join(seen), f"guess|(?i:extra)|{self.prof.code}")


class OverJson(_Privacy, LiveSchool):
    async def seat(self, owner):
        return owner


class OverWebSocket(_Privacy, LiveSchool):
    async def seat(self, owner):
        socket = await self.websocket()
        await socket.ok("resume", token=owner.token)
        return socket


class OverText(_Privacy, LiveSchool):
    async def seat(self, owner):
        wire = await self.connect()
        await self.shown(wire, "resume", token=owner.token)
        return wire

    async def shown(self, wire, cmd, **arguments):
        required = [each.name for row in TABLE if row.name == cmd for each in row.arguments if each.required]
        words = [str(value) if name in required else f"{name}={value}" for name, value in arguments.items()]
        wire.transport.write(" ".join([cmd, *words]).encode() + b"\r\nping\r\n")
        return (await wire.until(b"pong\r\n")).decode().removesuffix("\r\npong\r\n")

    async def refused(self, wire, key, cmd, **arguments):
        self.assertRegex(await self.shown(wire, cmd, **arguments), self.wording(key), cmd)


class OverHttp(LiveSchool):
    setUp = _Privacy.setUp

    async def refusals(self, token, classroom="3A"):
        answers = [await self.fetch(f"/results.{kind}", token, classroom=classroom) for kind in ("csv", "xlsx")]
        answers.append(await self.fetch("/lists", token, b"mela,apple", name="unit"))
        return [(answer.status, answer.json.get("code")) for answer in answers]

    async def test_only_a_teacher_s_current_token_is_served(self):
        for token in (None, "prof", "prof.wrong", self.prof.udp_token, "\xe8\0"):
            self.assertEqual(await self.refusals(token), [(401, "bad_token")] * 3)
        for client in (self.anna, self.stranger):
            self.assertEqual(await self.refusals(client.token), [(403, "not_teacher")] * 3)
        await self.prof.ok("logout")
        self.assertEqual(await self.refusals(self.prof.token), [(401, "bad_token")] * 3)

    async def test_another_teacher_gets_no_results_and_replaces_no_list(self):
        for name in ("3A", "prof/3A"):
            self.assertEqual(await self.refusals(self.rival.token, name), [(404, "no_class")] * 2 + [(200, None)])
        self.assertEqual([each["words"] for each in (await self.anna.ok("lists"))["lists"]], [3])
