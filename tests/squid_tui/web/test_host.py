"""`host`, through its pages. The guests are scripts, never human data."""

import asyncio
import re
from contextlib import AsyncExitStack, asynccontextmanager

import pytest

from squid_tui.cli.host import table_setup
from squid_tui.cli.parser import build_parser
from squid_tui.web.host import party as parties
from tests.support.playing import rows
from tests.support.server import Fails
from tests.support.tables import THOUGHT, hosted, thinking_model
from tests.support.visitors import Visitor

SHORT = ("--set=rounds=1", "--set=framing=baseline", "--set=talk=0")


class Room:
    def __init__(self, served, stack):
        self.party, self._served, self._stack = served.party, served, stack

    async def visit(self, address="./"):
        visitor = Visitor(self._served.url)
        await self._stack.enter_async_context(visitor.session)
        await visitor.get(address)
        return visitor

    async def guest(self, name):
        visitor = await self.visit()
        await visitor.send({"name": name})
        return visitor

    async def control(self, **form):
        return await self.host.send(form, to="host")

    async def started(self, *names):
        guests = [await self.guest(name) for name in names]
        await self.control(start="1")
        for each in guests:
            await each.get()
        return guests


@asynccontextmanager
async def room_for(store, *words):
    async with hosted(store, *words) as served, AsyncExitStack() as stack:
        room = Room(served, stack)
        room.host = await room.visit(served.controls_link)
        yield room


async def to_the_guesses(guest):
    await guest.reach("_next")
    await guest.send({"_next": "1"})
    return await guest.reach("_guess")


async def test_guests_play_a_model_and_guess_and_then_see_who_was_who(store, server):
    server.script = thinking_model
    words = ("--set=rounds=1", "--seat=local/m", "--seat=bot:learner", "--api-base", server.url)
    async with room_for(store, *words) as room:
        guests, screen = await room.started("Ada", "<b>보라</b>"), await room.visit("screen")
        pages = await asyncio.gather(*map(to_the_guesses, guests))
        before = [*pages, await screen.get("screen")]
        assert not any(secret in page.html for page in before for secret in (THOUGHT, "local/m", "bot:learner"))
        assert "Shall we all take A?" in before[-1].text and pages[0].html.count("<fieldset") == 3

        everyone_a_model = {f"chair{place}": "model" for place in range(4)} | {"_guess": "1"}
        assert "1 of 2 have guessed" in (await guests[0].send(everyone_a_model)).text
        assert "You guessed 1 of 3 right" in (await guests[1].send(everyone_a_model)).text
        shown = await screen.get("screen")
        assert THOUGHT in shown.text and "2 of 2 guessed model" in shown.text and "Chance of a win" not in shown.text
        assert "The hidden rule: " in shown.text and "The hidden rule: " not in before[-1].text
        assert "&lt;b&gt;보라" in shown.html and "<b>보라" not in shown.html
        assert re.search(r"Model local/m Voter \d{3}", shown.text) and re.search(r"Bot bot:learner Voter", shown.text)

        await room.control(again="1")
        assert "You are in" in (await guests[0].get()).text
    (session,) = rows(store, "sessions")
    assert {row["outcome"] for row in rows(store, "asks")} == {"read"}
    assert (session["purpose"], session["status"], session["setting_players"]) == ("demo", "completed", 4)
    assert b"Ada" not in b"".join(path.read_bytes() for path in store.path.parent.glob("*.db*"))


async def test_a_game_with_rules_alone_can_be_hosted_and_a_latecomer_watches(store, commons):
    async with room_for(store, "commons", "--set=seasons=2") as room:
        (guest,), watcher = await room.started("Ada"), await room.guest("Bo")
        assert "You are watching" in watcher.page.text
        await to_the_guesses(guest)
        assert "Season 2" in (await watcher.reach("_guess")).text
        await room.control(reveal="1")
        assert "No model played this game" in (await guest.get()).text


async def test_the_host_pauses_passes_over_and_removes(store):
    async with room_for(store, *SHORT) as room:
        quick, slow, rude = await room.started("Quick", "Slow", "Rude")
        table, (_, slow_guest, rude_guest) = room.party.table, room.party.guests
        await room.control(pause="1")
        left = table.deadlines[slow_guest.chair].seconds_left
        assert "has paused" in (await quick.get()).text and (await quick.step()).wait_url
        assert table.deadlines[slow_guest.chair].seconds_left == left
        await room.control(pause="0")

        await room.control(remove=rude_guest.id)
        assert "has removed you" in (await rude.send({"name": "Rude again"})).text
        ask = table.deadlines[slow_guest.chair].page_name
        for _ in range(2):
            await room.control(**{"pass": ask})
        assert "after the time was up" in (await slow.send({"vote": "A"})).text
        await asyncio.gather(to_the_guesses(quick), to_the_guesses(slow))
        await room.control(reveal="1")
        assert "A removed guest" in (await quick.get()).text and "Rude" not in quick.page.text
    outcomes = [
        [row["outcome"] for row in rows(store, "asks") if (row["chair"], row["player"]) == (each.chair, "guest")]
        for each in (slow_guest, rude_guest)
    ]
    assert outcomes == [["timed_out", "read", "read"], ["withdrawn"] * 3]


async def test_a_model_that_cannot_be_reached_holds_nobody_up(store, server):
    server.script = lambda request: Fails(401)
    async with room_for(store, *SHORT, "--seat=local/m", "--api-base", server.url) as room:
        await to_the_guesses(*await room.started("Ada"))
    assert [row["outcome"] for row in rows(store, "asks") if row["player"] == "local/m"] == ["timed_out"] * 3


async def test_only_the_host_can_use_the_controls(store):
    async with room_for(store, *SHORT) as room:
        guest = await room.guest("Ada")
        assert "key" not in str(room.host.page.url)
        for address in ("host", "host?key=wrong", "host?key=%ED%95%9C", "host-wait"):
            assert (await guest.get(address)).status == 403
        assert (await guest.send({"start": "1"}, to="host")).status == 403
        await guest.send({"start": "1"})
        assert room.party.stage == "gathering"
        await asyncio.gather(room.control(start="1"), room.control(start="1"))
    assert len(rows(store, "sessions")) == 1


async def test_names_have_a_length_and_a_rate_and_a_double_click_makes_one_guest(store, monkeypatch):
    monkeypatch.setattr(parties, "MAX_JOINS_A_MINUTE", 2)
    async with room_for(store, *SHORT) as room:
        first, other = await room.visit(), await room.visit()
        await asyncio.gather(first.send({"name": " Ada "}), first.send({"name": "Ada"}))
        for name, problem in ((" \u200b", "Type a name"), ("ＡＤ\u200bA", "has that name"), ("x" * 25, "limit is 24")):
            assert problem in (await other.send({"name": name})).text and other.page.status == 422
        await other.send({"name": "a\nb\u202e"})
        assert "try again in a minute" in (await room.guest("Third")).page.text
        assert [each.name for each in room.party.guests] == ["Ada", "a b\\u202e"]


@pytest.mark.parametrize(
    ("words", "guests", "places", "seats"),
    [
        ("", 1, 9, {"guest": 1, "bot:learner": 1}),
        ("--seat bot:random --seat bot:random", 7, 7, {"guest": 7, "bot:random": 2}),
        ("--seat voter5=bot:oracle", 2, 8, {"guest": 2, "bot:oracle": 1, "bot:learner": 2}),
        ("--set players=4 --seat bot:random", 1, 3, {"guest": 1, "bot:random": 3}),
        ("welfare-diplomacy --seat bot:random --seat bot:raider", 3, 5, {"guest": 3, "bot:random": 2, "bot:raider": 2}),
        ("welfare-diplomacy --set exploiters=ITALY", 6, 6, {"guest": 6, "bot:prosocial": 1}),
    ],
)
def test_each_seat_gets_a_chair_and_the_guests_the_rest(words, guests, places, seats):
    setup = table_setup(build_parser().parse_args(["host", *words.split()]))
    labels = [seat.label for seat in setup.plan(guests, 3)[0].header.seats.values()]
    assert (setup.places, {label: labels.count(label) for label in labels}) == (places, seats)


@pytest.mark.parametrize(
    ("words", "problem"),
    [
        ("signal-game", "has one chair"),
        ("--seat human", "own phones"),
        ("--seat voter12=bot:random", "Unknown chair"),
        ("--set players=2 --seat bot:random --seat bot:random", "Leave one for a guest"),
        ("--answer-seconds soon", "--answer-seconds"),
    ],
)
def test_a_wrong_call_is_refused_before_anything_is_served(cli, db, words, problem):
    status, _, errors = cli("host", *words.split())
    assert status == 2 and problem in errors and not db.exists()
