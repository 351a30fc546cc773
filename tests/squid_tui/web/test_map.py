"""The drawn boards agree with the rules. These read the SVG paths that a browser gets."""

import re
from collections import defaultdict
from itertools import combinations, pairwise
from math import dist

import numpy as np
import pytest
from matplotlib.path import Path

from squid_tui.games.welfare_diplomacy.web.geometry import HEIGHT, WIDTH, geometry_of
from welfare_diplomacy.boards import BOARD_NAMES, board_named
from welfare_diplomacy.rules import province_of

EUROPE = board_named("standard")


def outline(path):
    """Each step's end, and the middle of each curve."""
    points = []
    for command, text in re.findall(r"([Mlq])([^Mlqz]*)", path):
        numbers = np.array(re.findall(r"-?\d+", text), float).reshape(-1, 2)
        start = points[-1] if points else 0
        points += [start + numbers[0] / 2 + numbers[1] / 4] if command == "q" else []
        points.append(start + numbers[-1])
    return [tuple(each) for each in points]


def neighbours(board):
    adjacencies = (*board.army_adjacency.items(), *board.fleet_adjacency.items())
    return {frozenset(map(province_of, (one, other))) for one, near in adjacencies for other in near}


@pytest.fixture(scope="module")
def outlines():
    return {code: outline(path) for code, path in geometry_of(EUROPE).shapes.items()}


def test_provinces_share_a_border_exactly_where_the_rules_join_them(outlines):
    sides = defaultdict(set)
    for code, points in outlines.items():
        assert points[0] == points[-1], code
        for edge in pairwise(points):
            if edge[0] != edge[1]:
                sides[frozenset(edge)].add(code)
    assert {frozenset(codes) for codes in sides.values() if len(codes) > 1} == neighbours(EUROPE)


def test_provinces_fill_the_frame_and_never_overlap(outlines):
    grid = np.mgrid[0.3:WIDTH:5, 0.3:HEIGHT:5].reshape(2, -1).T
    switzerland = outline(geometry_of(EUROPE).impassable.partition("z")[0])
    cover = sum(Path(points).contains_points(grid).astype(int) for points in (*outlines.values(), switzerland))
    assert grid[cover != 1].tolist() == []


def test_a_fleet_on_a_split_coast_stands_nearest_to_that_coasts_sea(outlines):
    places = geometry_of(EUROPE).places
    for coast in (each for province in EUROPE.provinces.values() for each in province.coasts):
        nearest = min(EUROPE.seas, key=lambda sea: min(dist(places[coast], point) for point in outlines[sea]))
        assert nearest in EUROPE.fleet_adjacency[coast], coast


@pytest.mark.parametrize("name", BOARD_NAMES)
def test_each_unit_and_name_stands_in_its_own_province_with_room_around_it(name):
    board = board_named(name)
    drawn = geometry_of(board)
    assert set(drawn.places) >= {unit.location for unit in board.moves} and set(drawn.labels) == set(board.provinces)
    astray = [
        location
        for location, (x, y) in (*drawn.places.items(), *drawn.labels.items())
        if not (10 < x < WIDTH - 10 and 10 < y < HEIGHT - 10)
        or not Path(outline(drawn.shapes[province_of(location)])).contains_point((x, y))
    ]
    assert astray == []
    pairs = combinations(drawn.places, 2)
    assert [(a, b) for a, b in pairs if a[:3] != b[:3] and dist(drawn.places[a], drawn.places[b]) < 30] == []


@pytest.mark.parametrize("name", BOARD_NAMES[1:])
def test_a_toy_has_a_bridge_for_each_border_and_no_islands_touch(name):
    board = board_named(name)
    drawn = geometry_of(board)
    assert set(map(frozenset, drawn.roads)) == neighbours(board)
    islands = [Path(outline(path)) for path in drawn.shapes.values()]
    assert not any(one.intersects_path(other) for one, other in combinations(islands, 2))
