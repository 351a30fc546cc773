"""The loop with several chairs at once, on a game made for the purpose."""

import asyncio
from dataclasses import dataclass
from types import SimpleNamespace

import pytest

from engine.asks import Ask, AskKey
from engine.condition import Condition
from engine.errors import Interruption
from engine.fields import Percent
from engine.game import Event, Game, Outcome
from engine.loop import play
from engine.records import Response, SeatSpec
from engine.seats import Seat
from engine.wording import Wording
from squid_tui.sessions.plans import Plan
from squid_tui.sessions.seating import Seating

CHAIRS = tuple("abcdefg")


class Bids(Event, frozen=True):
    amounts: list[int | None]


@dataclass(frozen=True)
class NoSettings:
    pass


class Auction(Game):
    name, rules_version, event_types, settings_type = "auction", 1, (Bids,), NoSettings

    def chairs(self, settings):
        return CHAIRS

    def wording(self, settings):
        return Wording({})

    def template_files(self):
        return {}

    def share_played(self, settings, turn):
        return 0

    def script(self, settings, dice, wording):
        fields = (Percent(name="bid"),)
        answers = yield [Ask(AskKey(c, 1, None, "bid"), None, fields, wording, optional=c == "g") for c in CHAIRS]
        yield Bids([answer and answer.values["bid"] for answer in answers])
        return Outcome("completed", dict.fromkeys(CHAIRS, 0))


@pytest.fixture
def auction(store):
    condition = Condition(Auction(), NoSettings(), Wording({}))
    spec = SeatSpec("script", "model", "script")
    header = Plan.new(condition, Seating(dict.fromkeys(CHAIRS, spec), spec), 1).header
    store.create(header, condition.record)

    async def run(respond):
        seat = type("Scripted", (Seat,), {"respond": lambda self, call: respond(call)})(spec)
        return await play(condition, store.load(header.id), dict.fromkeys(CHAIRS, seat), store.committer(header.id))

    return SimpleNamespace(run=run, log=lambda: store.load(header.id))


def bid(call):
    return Response(values={"bid": CHAIRS.index(call.ask.key.chair)})


async def test_answers_are_committed_as_they_arrive_and_applied_in_order(auction):
    async def last_chair_first(call):
        while len(auction.log().attempts) < 6 - CHAIRS.index(call.ask.key.chair):
            await asyncio.sleep(0.001)
        return bid(call)

    await auction.run(last_chair_first)
    assert [attempt.key.chair for attempt in auction.log().attempts] == list(reversed(CHAIRS))
    assert auction.log().events == ['{"type":"Bids","amounts":[0,1,2,3,4,5,6]}']


async def test_a_resume_asks_only_the_unanswered_of_a_batch(auction):
    async def c_breaks(call):
        if call.ask.key.chair == "c":
            raise Interruption("Down.")
        await asyncio.sleep(0.01)
        return bid(call)

    with pytest.raises(Interruption):
        await auction.run(c_breaks)
    assert (auction.log().status, auction.log().interruption) == ("unfinished", "Down.")
    asked = []

    async def noted(call):
        asked.append(call.ask.key.chair)
        return bid(call)

    assert (await auction.run(noted)).status == "completed"
    assert asked == ["c"]


@pytest.mark.parametrize(("chair", "status"), [("g", "completed"), ("a", "failed")])
async def test_three_unreadable_replies_miss_an_optional_ask_and_fail_a_required_one(auction, chair, status):
    async def mumbles(call):
        return Response(problem="Unclear.") if call.ask.key.chair == chair else bid(call)

    assert (await auction.run(mumbles)).status == status
    assert [each.number for each in auction.log().attempts if each.key.chair == chair] == [1, 2, 3]
    assert auction.log().events == (['{"type":"Bids","amounts":[0,1,2,3,4,5,null]}'] if chair == "g" else [])


async def test_an_illegal_answer_never_reaches_the_log_or_the_game(auction):
    async def cheats(call):
        return Response(values={"bid": 101})

    with pytest.raises(Interruption, match="illegal answer"):
        await auction.run(cheats)
    assert auction.log().attempts == []
