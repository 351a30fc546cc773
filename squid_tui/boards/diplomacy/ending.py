"""The closing page: what each power made, and how the table fared as a whole."""

from collections.abc import Sequence

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.widget import Widget
from textual.widgets import Static

from engine.journal import decode_events
from engine.records import SessionLog
from engine.text import one_line
from squid_tui.boards.diplomacy.map import POWER_COLOURS, EuropeMap
from squid_tui.boards.diplomacy.scenes import power_name, scene_of
from squid_tui.ui.charts import ColumnChart
from squid_tui.ui.palette import GOLD, MUTED, TEAL
from welfare_diplomacy.events import EVENT_TYPES, PhaseResolved
from welfare_diplomacy.rules import position_from_data, standard_board
from welfare_diplomacy.tables import PowerRow, power_rows, root_nash_welfare

_SCORES = {"welfare": "Welfare Points", "standard": "Centres", "concave": "Square root of centres"}


class _Bars(Widget):
    def __init__(self, title: str, rows: Sequence[PowerRow]) -> None:
        super().__init__(classes="panel", id="bars")
        self.border_title = title
        self._powers = sorted(rows, key=lambda row: -(row.utility or 0))

    def render(self) -> Text:
        seats = [one_line(row.seat)[:24] for row in self._powers]
        room = max(1, self.size.width - 32 - max(map(len, seats)))
        top = self._powers[0].utility or 1
        lines = [Text(" " * (15 + room) + "centres units  seat", MUTED)]
        for row, seat in zip(self._powers, seats, strict=True):
            bar = ("▇" * round((row.utility or 0) / top * room)).ljust(room)
            score = (f"{round(row.utility or 0, 2):>6g} ", "bold")
            rest = f"{row.centres:>7}{row.units:>6}  {seat}"
            lines.append(Text.assemble(power_name(row.power, 8), score, (bar, POWER_COLOURS[row.power]), rest))
        return Text("\n").join(lines)


class DiplomacyEnding(Vertical):
    def __init__(self, log: SessionLog) -> None:
        super().__init__()
        self._header = log.header
        self._rows = list(power_rows(log))
        self._phases = [each for each in decode_events(EVENT_TYPES, log.events) if isinstance(each, PhaseResolved)]

    def compose(self) -> ComposeResult:
        yield Static(self._verdict(), id="verdict")
        yield _Bars(_SCORES[self._header.settings["variant"]], self._rows)
        with Horizontal(id="after"):
            last = self._phases[-1]
            chart = EuropeMap(scene_of(position_from_data(standard_board(), **last.position), ()), classes="panel")
            chart.border_title = "The last position"
            chart.look_at("MUN")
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
