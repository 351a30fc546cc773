"""`run` knows paid-for sessions by these hashes, and a study is locked to them. No release may change one."""

import json
from copy import copy
from dataclasses import dataclass

import pytest

from engine.condition import Condition
from engine.settings import one_of, setting
from squid_tui.plugins import find_game
from tests.golden.make import CASES, PINNED, observe


@pytest.mark.parametrize("case", CASES)
def test_hashes_and_prompts_are_as_released(case):
    assert observe(case) == json.loads(PINNED.read_text())[case]


def test_every_game_and_built_in_design_is_pinned(cli):
    offered = cli("run", "no-such-design")[2].partition("; use ")[2].removesuffix(" or a .toml file.\n")
    assert set(offered.split(", ")) <= set(CASES)


def test_a_setting_added_later_changes_no_fingerprint_until_it_is_used():
    released = Condition.from_typed(find_game("voting-room"), {})

    @dataclass(frozen=True)
    class Later(released.game.settings_type):
        music: str = setting("off", one_of("off", "on"), "A new setting.", added_later=True)

    game = copy(released.game)
    game.settings_type = Later
    assert Condition.from_typed(game, {"music": "off"}).fingerprint == released.fingerprint
    assert Condition.from_typed(game, {"music": "on"}).fingerprint != released.fingerprint
    assert Condition.from_record(game, released.record).settings.music == "off"
