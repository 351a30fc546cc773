"""A robbery told on the map: the phases of a logged game in which something changed hands."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from statistics import fmean
from typing import NamedTuple

from rich.text import Text
from textual.app import ComposeResult
from textual.screen import Screen
from textual.widgets import Static

from engine.errors import listing
from engine.journal import decode_events
from engine.records import SessionLog
from squid_tui.games.welfare_diplomacy.tui.board import DiplomacyBoard
from squid_tui.games.welfare_diplomacy.tui.map import POWER_COLOURS, MapView, short_legend
from squid_tui.games.welfare_diplomacy.tui.scenes import scene_of
from squid_tui.tui.widgets.clickable import KeyBar
from welfare_diplomacy.boards import board_named
from welfare_diplomacy.events import EVENT_TYPES, PhaseResolved
from welfare_diplomacy.rules import Board, Position, position_from_data
from welfare_diplomacy.view import phase_title

# Each is told the first time that a winter ends so.
_WINTERS = {
    "peace": "All have taken their share of the centres, and disarmed.",
    "robber": "{robber} turns robber, and builds units.",
    "rearming": "{armed} arm themselves in answer.",
}


class Step(NamedTuple):
    words: str
    position: Position
    # The centres that changed hands, and where the map looks.
    marked: tuple[str, ...]
    focus: str


def _takings(phase: PhaseResolved, robber: str, board: Board) -> str:
    stolen = [board.provinces[each.centre].name for each in phase.captures if each.loser and each.gainer == robber]
    losers = dict.fromkeys(each.loser.title() for each in phase.captures if each.loser and each.gainer == robber)
    retaken = [board.provinces[each.centre].name for each in phase.captures if each.loser == robber]
    sentences = [f"The others take back {listing(retaken, 'and')}."] if retaken else []
    if stolen:
        sentences.append(f"{robber.title()} steals {listing(stolen, 'and')}, from {listing(losers, 'and')}.")
    return " ".join(sentences)


def steps_of(log: SessionLog) -> Iterator[Step]:
    """Every word is read from the log, which has one exploiter."""
    robber, board = log.header.settings["exploiters"], board_named(log.header.settings["board"])
    phases = [each for each in decode_events(EVENT_TYPES, log.events) if isinstance(each, PhaseResolved)]
    told: set[str] = set()
    focus = ""
    for phase in phases:
        position = position_from_data(board, **phase.position)
        own = len(position.units[robber])
        armed = [power.title() for power, units in position.units.items() if units and power != robber]
        focus = focus or sorted(position.centres[robber])[len(position.centres[robber]) // 2]
        taken = sorted((each for each in phase.captures if each.loser), key=lambda each: each.gainer == robber)
        words = _takings(phase, robber, board)
        if phase.welfare_earned is not None:
            kind = "rearming" if armed else "robber" if own else "peace"
            words = (
                ""
                if kind in told
                else _WINTERS[kind].format(robber=robber.title(), armed=listing(armed or [""], "and"))
            )
            told.add(kind)
        if words:
            focus = taken[0].centre if taken else focus
            yield Step(
                f"{phase_title(phase.phase).removesuffix(' retreats')}. {words}",
                position,
                tuple(each.centre for each in taken),
                focus,
            )
    points = position.welfare_points
    others = fmean(points[power] for power in board.powers if power != robber)
    words = f"The end. {robber.title()} has earned {points[robber]} points, and the others {others:.1f} on average."
    yield Step(words, position, (), focus)


class RobberyScreen(Screen[None]):
    def __init__(self, steps: Sequence[Step], robber: str) -> None:
        super().__init__()
        self._steps, self._robber = steps, robber
        self._map = MapView()
        self._standing = Static(id="standing")

    def compose(self) -> ComposeResult:
        DiplomacyBoard.add_styles(self.app)
        marks, powers = short_legend(self._steps[0].position.board).split("\n")
        yield from (self._map, self._standing)
        yield Static(Text.assemble(marks, "  ◆ just taken\n", "A letter names the owner: ", powers), id="key")
        yield KeyBar()

    def show_step(self, place: int) -> None:
        _, position, marked, focus = self._steps[place]
        self._map.show(replace(scene_of(position, ()), highlighted=frozenset(marked)))
        self._map.look_at(focus)
        robber = self._robber
        figures = (position.centres[robber], position.units[robber])
        words = f": {len(figures[0])} centres, {len(figures[1])} units, {position.welfare_points[robber]} points so far"
        self._standing.update(Text.assemble((robber.title(), f"bold {POWER_COLOURS[robber]}"), words), layout=False)
