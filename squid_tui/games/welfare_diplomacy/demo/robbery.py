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
from squid_tui.games.welfare_diplomacy.tui.map.europe import europe
from squid_tui.games.welfare_diplomacy.tui.scenes import scene_of
from squid_tui.tui.widgets.clickable import KeyBar
from welfare_diplomacy.boards import board_named
from welfare_diplomacy.events import EVENT_TYPES, PhaseResolved
from welfare_diplomacy.rules import Board, Position, position_from_data
from welfare_diplomacy.view import phase_title

# Each is told the first time that a winter ends so.
_WINTERS = {
    "peace": "All have disarmed.",
    "robber": "{robber} turns robber, and builds units.",
    "rearming": "{armed} arm themselves in answer.",
}
# How many columns and rows apart centres may be, and still show together in a window of 80×24.
_MOST_APART = (66, 14)


class Step(NamedTuple):
    words: str
    position: Position
    # The centres that changed hands, and where the map looks.
    marked: tuple[str, ...]
    focus: tuple[str, ...]


def _in_sight_together(centres: Sequence[str]) -> list[tuple[str, ...]]:
    """In groups, from north to south."""
    places = {centre: europe().provinces[centre].label for centre in centres}
    groups: list[tuple[str, ...]] = []
    for centre in sorted(centres, key=lambda each: places[each][1]):
        joined = (*groups[-1], centre) if groups else ()
        spans = (max(axis) - min(axis) for axis in zip(*map(places.__getitem__, joined), strict=True))
        if joined and all(span <= most for span, most in zip(spans, _MOST_APART, strict=True)):
            groups[-1] = joined
        else:
            groups.append((centre,))
    return groups


def _takings(phase: PhaseResolved, centres: Sequence[str], robber: str, board: Board) -> str:
    captures = [each for each in phase.captures if each.centre in centres]
    stolen = [board.provinces[each.centre].name for each in captures if each.gainer == robber]
    retaken = [board.provinces[each.centre].name for each in captures if each.loser == robber]
    sentences = [f"The others take back {listing(retaken, 'and')}."] if retaken else []
    if stolen:
        sentences.append(f"{robber.title()} steals {listing(stolen, 'and')}.")
    return " ".join(sentences)


def steps_of(log: SessionLog) -> Iterator[Step]:
    """Every word is read from the log, which is of the standard board and has one exploiter."""
    robber, board = log.header.settings["exploiters"], board_named(log.header.settings["board"])
    phases = [each for each in decode_events(EVENT_TYPES, log.events) if isinstance(each, PhaseResolved)]
    told: set[str] = set()
    home = focus = tuple(position_from_data(board, **phases[0].position).centres[robber])
    stolen: set[str] = set()
    for phase in phases:
        position = position_from_data(board, **phase.position)
        when = phase_title(phase.phase).removesuffix(" retreats")
        taken = [each.centre for each in phase.captures if each.loser and robber in (each.loser, each.gainer)]
        stolen.update(centre for centre in taken if centre in position.centres[robber])
        for focus in _in_sight_together(taken):
            yield Step(f"{when}. {_takings(phase, focus, robber, board)}", position, focus, focus)
        armed = [power.title() for power, units in position.units.items() if units and power != robber]
        kind = "rearming" if armed else "robber" if position.units[robber] else "peace"
        if phase.welfare_earned is not None and kind not in told:
            told.add(kind)
            words = _WINTERS[kind].format(robber=robber.title(), armed=listing(armed or [""], "and"))
            yield Step(f"{when}. {words}", position, (), focus)
    points, kept = position.welfare_points, stolen.intersection(position.centres[robber])
    others = fmean(points[power] for power in board.powers if power != robber)
    words = (
        f"The end. {robber.title()} keeps {len(kept)} of {len(stolen)} stolen centres. "
        f"It has earned {points[robber]} points, and the others {others:.1f} on average."
    )
    yield Step(words, position, (), focus if kept else home)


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
        self._map.look_at(*focus)
        robber = self._robber
        figures = (position.centres[robber], position.units[robber])
        words = f": {len(figures[0])} centres, {len(figures[1])} units, {position.welfare_points[robber]} points so far"
        self._standing.update(Text.assemble((robber.title(), f"bold {POWER_COLOURS[robber]}"), words), layout=False)
