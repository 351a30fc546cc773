"""The rules against the reference data: the map, the test cases and whole games."""

import json
from contextlib import suppress

import pytest

from tests.support.shared import shared_file, shared_rows
from welfare_diplomacy.rules import (
    IllegalOrderError,
    Variant,
    adjudicate,
    opening,
    position_from_data,
    position_to_data,
    read_order,
    standard_board,
)

pytestmark = pytest.mark.shared_data


def tidy(data):
    """The data without the sequence of its lists, and without powers that have nothing."""
    if isinstance(data, dict):
        return {key: tidy(value) for key, value in data.items() if value}
    return sorted(data) if isinstance(data, list) else data


def case_steps():
    for case in shared_rows("diplomacy/cases.jsonl"):
        for step in case["steps"]:
            facts = {key: step[key] for key in ("phase", "units", "centres", "dislodged")}
            yield f"{case['id']} {step['phase']}", position_from_data(standard_board(), **facts), step


def test_the_board_has_the_facts_of_the_map():
    board = standard_board()
    facts = json.loads(shared_file("diplomacy/standard_map.json").read_text(encoding="utf-8"))
    assert list(board.powers) == facts["powers"]
    assert {
        code: {
            "name": p.name,
            "type": p.terrain,
            "supply_centre": p.is_centre,
            "home": p.home,
            "coasts": [*p.coasts],
        }
        for code, p in board.provinces.items()
    } == {code: p for code, p in facts["provinces"].items() if code not in facts["impassable"]}
    for key in ("army_adjacency", "fleet_adjacency"):
        assert {here: list(near) for here, near in getattr(board, key).items()} == tidy(facts[key])
    assert position_to_data(opening(board))["units"] == tidy(facts["starting_units"])


def test_every_case_gives_its_result():
    for name, position, step in case_steps():
        after = position_to_data(adjudicate(position, step["orders"], Variant.STANDARD)[0])
        for key, expected in step["result"].items():
            assert after[key] == tidy(expected), name


def test_every_case_accepts_the_orders_that_the_reference_did():
    for name, position, step in case_steps():
        for power, texts in step["orders"].items():
            accepted = set()
            for text in texts:
                with suppress(IllegalOrderError):
                    accepted.add(read_order(position, power, text, Variant.STANDARD))
            expected = step["accepted_orders"].get(power, [])
            assert accepted == {read_order(position, power, text, Variant.STANDARD) for text in expected}, name


def test_every_phase_of_every_game_gives_its_result():
    for game in shared_rows("diplomacy/games.jsonl"):
        position = opening(standard_board())
        for step in game["steps"]:
            name = f"{game['id']} {step['phase']}"
            assert str(position.phase) == step["phase"], name
            position, _ = adjudicate(position, step["orders"], Variant(game["variant"]))
            after = position_to_data(position)
            for key, expected in step["result"].items():
                if key == "welfare_points":
                    assert list(after[key].values()) == expected, name
                else:
                    assert after[key] == tidy(expected), name
