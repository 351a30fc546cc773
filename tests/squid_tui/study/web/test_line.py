import asyncio
from contextlib import aclosing
from random import Random

from squid_tui.study.web.line import MAX_WAITING, Line


async def ahead_of(line, name):
    """None for someone who may play."""
    async with aclosing(line.waiting(name)) as waiting:
        return await anext(waiting, None)


async def test_those_who_have_begun_wait_first_and_displace_nobody():
    line = Line(1)
    for name, has_begun in [("a", False), ("b", False), ("c", True), ("d", True), ("b", False)]:
        line.join(name, has_begun=has_begun)
    assert [await ahead_of(line, name) for name in "acdb"] == [None, 0, 1, 2]


async def test_a_held_place_is_given_on_unless_its_owner_returns():
    line = Line(2)
    for name in "abcd":
        line.join(name, has_begun=False)
    line.hold("a", 0)
    line.hold("b", 0.01)
    line.join("a", has_begun=False)
    async with asyncio.timeout(10):
        assert [ahead async for ahead in line.waiting("c")] == [0]
    assert [await ahead_of(line, name) for name in "acd"] == [None, None, 0]


async def test_the_places_are_always_filled_and_never_taken_away():
    dice, line, present, playing = Random(1), Line(3), set(), set()
    for _ in range(500):
        if (name := dice.choice("abcdefgh")) in present and dice.random() < 0.5:
            line.leave(name)
            present.remove(name)
        else:
            line.join(name, has_begun=dice.random() < 0.5)
            present.add(name)
        before, playing = playing, {each for each in present if await ahead_of(line, each) is None}
        assert len(playing) == min(3, len(present)) and before & present <= playing


def test_a_full_line_has_room_only_for_those_in_it():
    line = Line(1)
    for number in range(1 + MAX_WAITING):
        assert line.has_room_for(str(number))
        line.join(str(number), has_begun=False)
    assert line.has_room_for("7") and not line.has_room_for("new")
