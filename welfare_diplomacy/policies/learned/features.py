"""A movement phase as numbers: a row for each unit and each province that it could act on, its own first.

No feature names a province or a power, so the same weights serve on any board.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from welfare_diplomacy.policies.learned.weights import ONE, Integers
from welfare_diplomacy.policies.situation import Situation
from welfare_diplomacy.policies.tactics import FAR, Roads, falls_missed, manners
from welfare_diplomacy.rules import Action, Board, Season, Unit, UnitKind, province_of

_REMEMBERED_PHASES = 2


class Rows(NamedTuple):
    """Powers and provinces are numbered in the board's order, and units in the position's."""

    features: Integers
    unit: Integers
    power: Integers
    origin: Integers
    target: Integers
    firsts: Integers
    """Each unit's first row."""


class _Geometry:
    """A board's distances, by each place where an army or a fleet could stand."""

    def __init__(self, board: Board) -> None:
        self.provinces = {code: number for number, code in enumerate(board.provinces)}
        self.places = {unit: number for number, unit in enumerate(board.moves)}
        self.moves = np.array([[Roads(board).moves(u).get(p, FAR) for p in board.provinces] for u in board.moves])
        self.reach = np.array([[p in board.reach[u] for p in board.provinces] for u in board.moves], np.int64)
        self.province = np.array([self.provinces[unit.province] for unit in board.moves])
        self.is_fleet = np.array([unit.kind is UnitKind.FLEET for unit in board.moves])
        self.is_centre = np.array([province.is_centre for province in board.provinces.values()])
        self.is_sea = np.array([code in board.seas for code in board.provinces])
        self.is_home = np.array([[p.home == power for p in board.provinces.values()] for power in board.powers])
        # Of two coasts of one province, one stands for both.
        self.ways = [
            [self.places[unit], *{province_of(to): self.places[Unit.at(unit.kind, to)] for to in near}.values()]
            for unit, near in board.moves.items()
        ]
        # How strongly a province draws a unit that has just moved in this season.
        self.draw = {
            season: np.array([_draw(moves, following) for moves in range(FAR + 1)])[self.moves]
            for season, following in ((Season.SPRING, Season.FALL), (Season.FALL, Season.SPRING))
        }


def _draw(moves: int, next_season: Season) -> int:
    falls = falls_missed(moves, next_season)
    return int(ONE * 6**falls * 9**moves // 10 ** (falls + moves))


_geometry = lru_cache(maxsize=16)(_Geometry)


def rows_of(situation: Situation) -> Rows:
    """There must be a unit on the board."""
    position, board = situation.position, situation.position.board
    geometry = _geometry(board)
    pieces = [(side, geometry.places[u]) for side, name in enumerate(board.powers) for u in position.units[name]]
    sides, places = np.array(pieces).T
    counts = np.array([len(geometry.ways[place]) for place in places])
    unit, firsts = np.repeat(np.arange(len(places)), counts), np.cumsum(counts) - counts
    arrival = np.concatenate([geometry.ways[place] for place in places])
    power, origin, target = sides[unit], geometry.province[places][unit], geometry.province[arrival]

    # These are by power and province.
    belongs = (sides == np.arange(len(board.powers))[:, None]).astype(np.int64)
    owns = np.array([[position.owners.get(code) == name for code in board.provinces] for name in board.powers])
    wants = geometry.is_centre & ~owns
    here, beside, near = (belongs @ (geometry.moves[places] == moves) for moves in range(3))
    foe_here, foes_beside, foes_near = (each.sum(0) - each for each in (here, beside, near))
    strongest, second = np.sort(beside, 0)[[-1, -2]]
    habits, entered, supported = _history(situation, geometry, power, origin, target)
    by_province = np.stack(
        np.broadcast_arrays(
            *(ONE * each for each in (owns, wants, wants & ~owns.any(0), geometry.is_home, geometry.is_sea)),
            *(ONE * each for each in (here, foe_here, wants * foe_here, owns & (foe_here + foes_beside > 0))),
            *(ONE // 2 * each for each in (beside, foes_beside, np.where(beside == strongest, second, strongest))),
            *(ONE // 2 * each for each in (entered, entered.sum(0) - entered, supported.sum(0) - supported)),
            ONE // 4 * foes_near,
        ),
        axis=-1,
    )

    # These are by row.
    draw, distance = geometry.draw[position.phase.season][arrival], geometry.moves[places]
    nearest = np.where(belongs[:, :, None], distance, FAR).min(1)
    is_nearest = (distance == nearest[sides])[unit]
    wanted, threatened = draw * wants[power], draw * (owns & (foe_here + foes_beside > 0))[power]
    pulls = np.stack(
        [
            wanted.sum(1) // 2,
            wanted.max(1),
            (wanted * is_nearest).max(1),
            (wanted * is_nearest).sum(1) // 2,
            (wanted // (1 + foe_here + foes_beside)[power]).max(1),
            threatened.sum(1) // 2,
            ONE // 2 * (geometry.reach[arrival] * wants[power]).sum(1),
            ONE // 2 * (geometry.reach[arrival] * (wants * (1 - foe_here - here))[power]).sum(1),
        ],
        axis=1,
    )
    manner = np.array([[int(ONE * share) for share in each] for each in manners(situation).values()])
    flags = np.broadcast_arrays(
        True, position.phase.season is Season.FALL, origin == target, geometry.is_fleet[arrival], *habits
    )
    features = [
        ONE * np.stack(flags, axis=1),
        by_province[power, origin],
        by_province[power, target],
        pulls[firsts][unit],
        2 * (pulls - pulls[firsts][unit]),
        2 * (pulls - np.maximum.reduceat(pulls, firsts)[unit]),
        manner[power],
    ]
    return Rows(np.hstack(features), unit, power, origin, target, firsts)


def _history(
    situation: Situation, geometry: _Geometry, power: Integers, origin: Integers, target: Integers
) -> tuple[list[Integers], Integers, Integers]:
    """Whether each row repeats or undoes a recent order, and where each power last moved and gave support."""
    powers, size = situation.position.board.powers, len(geometry.provinces)
    phases = [deeds for past in reversed(situation.past) if (deeds := list(past.deeds()))]
    # By how long ago, whether it was a move, the power and the unit's province.
    scenes = np.full((_REMEMBERED_PHASES, 2, len(powers), size), -1)
    latest = np.zeros((2, len(powers), size), np.int64)
    for age, deeds in enumerate(phases[:_REMEMBERED_PHASES]):
        for deed in deeds:
            is_move, side = int(deed.order.action is Action.MOVE), powers.index(deed.power)
            scene = geometry.provinces[deed.scene]
            scenes[age, is_move, side, geometry.provinces[deed.origin]] = scene
            latest[is_move, side, scene] += age == 0
    habits = []
    for stays, moves in scenes:
        habits += [stays[power, origin] == target, stays[power, origin] >= 0]
        habits += [moves[power, origin] == target, moves[power, origin] >= 0, moves[power, target] == origin]
    return habits, latest[1], latest[0]
