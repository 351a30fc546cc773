from random import Random

import pytest

from squid_tui.web.study.capacity import GONE_SECONDS, MAX_WAITING, Capacity, QueueFull


def test_those_who_have_begun_wait_first_and_displace_nobody():
    capacity, begun = Capacity(1, 900), "cd"
    for name in "abcd":
        capacity.ahead_of(name, has_begun=name in begun)
    assert [capacity.ahead_of(name, has_begun=name in begun) for name in "acdb"] == [None, 0, 1, 2]


def test_an_idle_place_goes_to_the_first_who_still_waits():
    now = [0]
    capacity = Capacity(1, GONE_SECONDS + 10, lambda: now[0])
    assert [capacity.ahead_of(name, has_begun=False) for name in "abc"] == [None, 0, 1]
    now[0] = GONE_SECONDS - 1
    assert capacity.ahead_of("c", has_begun=False) == 1
    now[0] = GONE_SECONDS + 10
    assert [capacity.ahead_of(name, has_begun=False) for name in "cab"] == [None, 0, 1]


def test_the_cap_is_never_passed_and_no_active_place_is_taken_away():
    dice, now, last_seen = Random(1), [0], {}
    capacity = Capacity(3, 20, lambda: now[0])
    for now[0] in range(1000):
        name = dice.choice("abcdefgh")
        if dice.random() < 0.2:
            capacity.leave(name)
            last_seen.pop(name, None)
        elif capacity.ahead_of(name, has_begun=dice.random() < 0.5) is None:
            last_seen[name] = now[0]
        active = {each for each in "abcdefgh" if capacity.is_active(each)}
        assert len(active) <= 3 and active == {each for each, seen in last_seen.items() if now[0] - seen < 20}


def test_a_full_queue_has_room_only_for_those_in_it():
    capacity = Capacity(1, 900, lambda: 0)
    for number in range(1 + MAX_WAITING):
        capacity.ahead_of(str(number), has_begun=False)
    assert capacity.ahead_of("7", has_begun=False) == 6
    with pytest.raises(QueueFull):
        capacity.ahead_of("new", has_begun=False)
