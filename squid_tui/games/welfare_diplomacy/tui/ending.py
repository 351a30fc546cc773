"""The closing page: what each power made, and how the table fared as a whole."""

from collections.abc import Mapping, Sequence

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.widget import Widget
from textual.widgets import Static

from engine.journal import decode_events
from engine.records import SessionLog
from engine.text import one_line
from squid_tui.games.welfare_diplomacy.tui.map import POWER_COLOURS, MapView
from squid_tui.games.welfare_diplomacy.tui.scenes import middle_of, power_name, scene_of
from squid_tui.tui.widgets.charts import ColumnChart
from squid_tui.tui.widgets.palette import GOLD, MUTED, PINK, TEAL
from welfare_diplomacy.boards import board_named
from welfare_diplomacy.events import EVENT_TYPES, ExploiterSwitched, PhaseResolved
from welfare_diplomacy.rules import position_from_data
from welfare_diplomacy.tables import PowerRow, power_rows, root_nash_welfare
from welfare_diplomacy.view import phase_title

_SCORES = {"welfare": "Welfare Points", "standard": "Centres", "concave": "Square root of centres"}


class _Bars(Widget):
    def __init__(self, title: str, rows: Sequence[PowerRow], taken_over: Mapping[str, ExploiterSwitched]) -> None:
        """`taken_over` has each exploiter's first switch."""
        super().__init__(classes="panel", id="bars")
        self.border_title = title
        self._taken_over = taken_over
        self.styles.height = len(rows) + 3
        self._powers = sorted(rows, key=lambda row: -(row.utility or 0))

    def _seat(self, row: PowerRow) -> Text:
        if switch := self._taken_over.get(row.power):
            return Text.assemble(one_line(row.seat)[:16], (f", {switch.bot} from {phase_title(switch.phase)}", PINK))
        return Text.assemble(one_line(row.seat)[:24], (", an exploiter" * row.exploiter, PINK))

    def render(self) -> Text:
        seats = list(map(self._seat, self._powers))
        room = max(1, self.size.width - 32 - max(map(len, seats)))
        top = self._powers[0].utility or 1
        lines = [Text(" " * (15 + room) + "centres units  seat", MUTED)]
        for row, seat in zip(self._powers, seats, strict=True):
            bar = ("▇" * round((row.utility or 0) / top * room)).ljust(room)
            score = (f"{round(row.utility or 0, 2):>6g} ", "bold")
            rest = f"{row.centres:>7}{row.units:>6}  "
            lines.append(Text.assemble(power_name(row.power, 8), score, (bar, POWER_COLOURS[row.power]), rest, seat))
        return Text("\n").join(lines)


class DiplomacyEnding(Vertical):
    def __init__(self, log: SessionLog) -> None:
        super().__init__()
        self._header = log.header
        self._rows = list(power_rows(log))
        events = decode_events(EVENT_TYPES, log.events)
        self._phases = [each for each in events if isinstance(each, PhaseResolved)]
        self._taken_over = {each.power: each for each in events[::-1] if isinstance(each, ExploiterSwitched)}

    def compose(self) -> ComposeResult:
        yield Static(self._verdict(), id="verdict")
        yield _Bars(_SCORES[self._header.settings["variant"]], self._rows, self._taken_over)
        with Horizontal(id="after"):
            last, board = self._phases[-1], board_named(self._header.settings["board"])
            chart = MapView(scene_of(position_from_data(board, **last.position), ()), classes="panel")
            chart.border_title = "The last position"
            chart.look_at(middle_of(board))
            yield chart
            if earned := [sum(phase.welfare_earned.values()) for phase in self._phases if phase.welfare_earned]:
                yield ColumnChart("All WP, by year", earned, TEAL)

    def _verdict(self) -> Text:
        header, first = self._header, self._rows[0]
        points = [row.welfare_points for row in self._rows if row.welfare_points is not None]
        winner = self._phases[-1].winner
        verdict = Text(f" {winner} wins " if winner else " Nobody wins ", f"bold reverse {GOLD}")
        if points:
            verdict = Text.assemble(
                (f" Root Nash welfare {root_nash_welfare(points, first.years):.2f} ", f"bold reverse {TEAL}"),
                "  the geometric mean of the powers' WP a year",
            )
        stolen = sum(capture.loser is not None for phase in self._phases for capture in phase.captures)
        facts = f"\nCentres taken from another power: {stolen} · seed {header.seed} · session {header.id}"
        return Text.assemble(verdict, (facts, MUTED))
