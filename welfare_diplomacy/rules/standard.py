"""Loads the standard board."""

import tomllib
from collections.abc import Mapping
from functools import cache
from importlib.resources import files

from welfare_diplomacy.rules.board import Board, build_board


@cache
def standard_board() -> Board:
    facts = tomllib.loads(files("welfare_diplomacy.rules").joinpath("standard.toml").read_text("utf-8"))
    return build_board(
        "standard",
        names=facts["names"],
        opening_units=facts["opening_units"],
        neutral_centres=facts["neutral_centres"].split(),
        army_borders=_pairs(facts["army_borders"]),
        fleet_borders=_pairs(facts["fleet_borders"]),
        nationalities=facts["nationalities"],
    )


def _pairs(borders: Mapping[str, str]) -> list[tuple[str, str]]:
    return [(one, other) for one, others in borders.items() for other in others.split()]
