"""`run` knows paid-for sessions by these hashes, and a study is locked to them. No release may change one."""

import json

import pytest

from tests.golden.make import CASES, PINNED, observe


@pytest.mark.parametrize("case", CASES)
def test_hashes_and_prompts_are_as_released(case):
    assert observe(case) == json.loads(PINNED.read_text())[case]


def test_every_game_and_built_in_design_is_pinned(cli):
    offered = cli("run", "no-such-design")[2].partition("; use ")[2].removesuffix(" or a .toml file.\n")
    assert set(offered.split(", ")) <= set(CASES)
