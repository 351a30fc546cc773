"""The drawing agrees with the board, since a player plans moves by eye."""

import json

import pytest

from squid_tui.games.welfare_diplomacy.tui.map.europe import europe
from tests.support.shared import shared_file

LAND = europe()

POINTS = {(x, y): symbol for y, row in enumerate(LAND.drawing) for x, symbol in enumerate(row)}
SIDES = ((1, 0), (0, 1), (-1, 0), (0, -1))
CORNERS = ((1, 1), (-1, 1))


@pytest.fixture(scope="module")
def board():
    return json.loads(shared_file("diplomacy/standard_map.json").read_text(encoding="utf-8"))


def contacts(offsets):
    """Each point that lies next to another province, with its own code and the other's."""
    for (x, y), symbol in POINTS.items():
        for dx, dy in offsets:
            other = POINTS.get((x + dx, y + dy))
            if symbol != other and symbol in LAND.codes and other in LAND.codes:
                yield (x, y), LAND.codes[symbol], LAND.codes[other]


def test_the_map_fits_beside_a_panel():
    assert LAND.width <= 112
    assert LAND.height <= 38
    assert {len(row) for row in LAND.drawing} == {2 * LAND.width}


def test_every_symbol_has_one_meaning():
    assert len(LAND.codes) == len(LAND.provinces) == 75
    assert set(POINTS.values()) == {*LAND.codes, ".", "#", "~"}


@pytest.mark.shared_data
def test_provinces_are_the_boards(board):
    drawn = {code: (p.is_sea, p.is_centre, sorted(p.coasts)) for code, p in LAND.provinces.items()}
    assert drawn == {
        code: (p["type"] == "sea", p["supply_centre"], sorted(coast[-2:] for coast in p["coasts"]))
        for code, p in board["provinces"].items()
    }


@pytest.mark.shared_data
@pytest.mark.parametrize("offsets", [SIDES, SIDES + CORNERS], ids=["by a side", "even by a corner"])
def test_provinces_touch_exactly_when_adjacent(board, offsets):
    adjacent = {
        frozenset((location[:3], neighbour[:3]))
        for table in ("army_adjacency", "fleet_adjacency")
        for location, neighbours in board[table].items()
        for neighbour in neighbours
    }
    assert {frozenset(pair) for _, *pair in contacts(offsets)} == adjacent


@pytest.mark.shared_data
@pytest.mark.parametrize("coast", ["SPA/NC", "SPA/SC", "STP/NC", "STP/SC", "BUL/EC", "BUL/SC"])
def test_a_fleet_on_a_coast_is_nearest_to_a_sea_it_can_sail(board, coast):
    column, row = LAND.unit_anchor(coast)
    _, nearest = min(
        # A point is half a cell each way, so it is twice as tall as it is wide.
        ((x - 2 * column - 6) ** 2 + (2 * (y - 2 * row - 0.5)) ** 2, other)
        for (x, y), code, other in contacts(SIDES)
        if code == coast[:3] and LAND.provinces[other].is_sea
    )
    assert nearest in board["fleet_adjacency"][coast]


def test_every_province_is_in_one_piece():
    frontier = [(2 * province.label[0], 2 * province.label[1]) for province in LAND.provinces.values()]
    reached = set(frontier)
    while frontier:
        x, y = frontier.pop()
        for point in ((x + dx, y + dy) for dx, dy in SIDES):
            if point not in reached and POINTS.get(point) == POINTS[x, y]:
                reached.add(point)
                frontier.append(point)
    strays = {point: LAND.codes[symbol] for point, symbol in POINTS.items() if symbol in LAND.codes}
    assert {point: code for point, code in strays.items() if point not in reached} == {}


def test_borders_run_through_the_middle_of_cells():
    along_edges = [
        (x, y)
        for (x, y), symbol in POINTS.items()
        for other in (POINTS.get((x + x % 2, y)), POINTS.get((x, y + y % 2)))
        if symbol != other
        and symbol in LAND.codes
        and other in LAND.codes
        and (symbol in LAND.water) == (other in LAND.water)
    ]
    assert along_edges == []


def test_only_centres_tint_provinces():
    assert all(LAND.provinces[p.tinted_by].is_centre for p in LAND.provinces.values() if p.tinted_by)
    assert all(p.tinted_by == p.code for p in LAND.provinces.values() if p.is_centre)
