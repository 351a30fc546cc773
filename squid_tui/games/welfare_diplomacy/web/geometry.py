"""The shapes of a board, as SVG paths: Europe from europe.txt, and a toy board as a ring of islands."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from itertools import pairwise
from math import asinh, cos, exp, sin, tau
from typing import NamedTuple

from welfare_diplomacy.rules import Board
from welfare_diplomacy.toys.boards import TOY_NAMES, gates

WIDTH, HEIGHT = 1000, 880
# Stand for a province in europe.txt.
IMPASSABLE, OUTSIDE = "---", "..."
# Over Britain and Italy: the middle, the radius and the added magnification.
_LENSES = ((236 + 325j, 125, 0.42), (535 + 705j, 105, 0.5))


class Point(NamedTuple):
    x: int
    y: int


Line = list[Point]


@dataclass(frozen=True)
class Geometry:
    # By province.
    shapes: dict[str, str]
    labels: dict[str, Point]
    # Where a unit stands, by location.
    places: dict[str, Point]
    impassable: str = ""
    lakes: str = ""
    # Provinces that are neighbours without touching.
    roads: list[tuple[str, str]] = field(default_factory=list)


@cache
def geometry_of(board: Board) -> Geometry:
    return _islands(board) if board.name in TOY_NAMES else _europe()


def _halfway(one: Point, other: Point) -> Point:
    return Point((one.x + other.x) // 2, (one.y + other.y) // 2)


def _path(lines: Iterable[Line]) -> str:
    """A closed outline. A line keeps its ends and rounds its corners, and looks the same from either end."""
    steps: list[str] = []
    for line in lines:
        at, corners = line[0], line[1:-1]
        steps = steps or [f"M{at.x} {at.y}"]
        if not corners:
            steps.append(f"l{line[1].x - at.x} {line[1].y - at.y}")
        for corner, end in zip(corners, [*(_halfway(*pair) for pair in pairwise(corners)), line[-1]], strict=False):
            steps.append(f"q{corner.x - at.x} {corner.y - at.y} {end.x - at.x} {end.y - at.y}")
            at = end
    return "".join(steps).replace(" -", "-") + "z"


def _blob(corners: Line) -> str:
    start = _halfway(corners[0], corners[-1])
    return _path([[start, *corners, start]])


def _projected(text: str) -> Point:
    """Roughly conic, and magnified where the provinces are small."""
    longitude, latitude = map(float, text.split(","))
    east = (longitude - 14) * (1.14 - latitude / 100)
    north = latitude + 0.0022 * (longitude - 14) ** 2
    at = complex(440 + 375 * asinh((east + 3) / 12), 520 - 314 * asinh((north - 48) / 10))
    at += sum((at - centre) * gain * exp(-((abs(at - centre) / radius) ** 2)) for centre, radius, gain in _LENSES)
    return Point(round(at.real), round(at.imag))


def _ring(borders: list[Line]) -> list[Line]:
    """The borders end to end, each turned as needed."""
    ring, left = borders[:1], borders[1:]
    while left:
        end = ring[-1][-1]
        following = next(line for line in left if end in (line[0], line[-1]))
        left.remove(following)
        ring.append(following if following[0] == end else following[::-1])
    return ring


def _europe() -> Geometry:
    sections: dict[str, list[list[str]]] = {}
    for row in files(__package__).joinpath("europe.txt").read_text("utf-8").splitlines():
        if row.startswith("["):
            rows = sections[row.strip("[]")] = []
        elif row and not row.startswith("#"):
            rows.append(row.split())

    def blobs(section: str) -> str:
        return "".join(_blob(list(map(_projected, points))) for _, *points in sections[section])

    borders = defaultdict(list)
    for one, other, *points in sections["borders"]:
        for side in {one, other} - {OUTSIDE}:
            borders[side].append(list(map(_projected, points)))
    shapes = {code: _path(_ring(lines)) for code, lines in sorted(borders.items())}
    impassable = shapes.pop(IMPASSABLE) + blobs("islands")
    places = {location: _projected(point) for location, point, *_ in sections["places"]}
    labels = {code: Point(places[code].x, places[code].y + 24) for code in shapes}
    labels |= {code: _projected(moved[0]) for code, _, *moved in sections["places"] if moved}
    return Geometry(shapes, labels, places, impassable, blobs("lakes"))


def _around(centre: Sequence[float], radius: float, turns: float) -> Point:
    return Point(round(centre[0] + radius * sin(tau * turns)), round(centre[1] - radius * cos(tau * turns)))


def _islands(board: Board) -> Geometry:
    """Its neutrals all border one another, which no flat map can show, so bridges join them."""
    middle, ways = (WIDTH / 2, HEIGHT / 2), gates(board)
    neutrals = sorted(set(ways.values()), key=lambda code: int(code[1:]))
    centres = {}
    for number, neutral in enumerate(neutrals):
        turns = number / len(neutrals) + (len(neutrals) == 2) * 0.75
        centres[neutral] = _around(middle, 205, turns)
        homes = [home for home, gate in ways.items() if gate == neutral]
        for place, home in enumerate(homes):
            centres[home] = _around(middle, 365, turns + (place - (len(homes) - 1) / 2) / 14)
    shapes = {
        # Uneven, and each in its own way.
        code: _blob([_around(at, 60 + 7 * sin(2.4 * corner + 1.7 * number), corner / 11) for corner in range(11)])
        for number, (code, at) in enumerate(centres.items())
    }
    return Geometry(
        shapes,
        labels={code: Point(x, y + 28) for code, (x, y) in centres.items()},
        places={code: Point(x, y - 14) for code, (x, y) in centres.items()},
        roads=[(one, other) for one, near in board.army_adjacency.items() for other in near if one < other],
    )
