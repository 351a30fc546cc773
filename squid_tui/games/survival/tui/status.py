"""The top line: round, score and the risk meter."""

from rich.text import Text
from textual.reactive import reactive
from textual.widget import Widget

from engine.survival.view import as_percent
from squid_tui.tui.widgets.palette import FAINT, GOLD, MUTED, PINK

_EIGHTHS = " ▏▎▍▌▋▊▉"


def meter(chance: float, cells: int) -> Text:
    """Linear from 0 to 100%. A magnified bar would press on people as the figure does not press on a model."""
    eighths = max(1, round(chance * cells * 8)) if chance else 0
    full, part = divmod(eighths, 8)
    bar = "█" * full + _EIGHTHS[part].strip()
    return Text.assemble((bar, PINK), ("░" * (cells - len(bar)), FAINT))


class StatusLine(Widget):
    fill = reactive(0.0)

    def __init__(self) -> None:
        super().__init__()
        self._round: int | None = None
        self._score = 0
        self._label = ""
        self._risk: float | None = None

    def show(self, round_number: int, score: int, label: str, risk: float | None) -> None:
        self._round, self._label, self._risk = round_number, label, risk
        # The figure is right at once; only the bar takes a moment to follow it.
        self.animate("fill", risk or 0.0, duration=0.6, level="basic")
        self.show_score(score)

    def show_score(self, score: int) -> None:
        self._score = score
        self.refresh()

    def render(self) -> Text:
        line = Text.assemble(((self.screen.title or "").upper(), f"bold {PINK}"), no_wrap=True)
        if self._round is None:
            return line
        for name, value in (("Round", self._round), ("Score", self._score)):
            line.append(f"   {name} ", MUTED).append(str(value), f"bold {GOLD}")
        if self._risk is None:
            return line
        figure = Text(f" {as_percent(self._risk):>5}", f"bold {PINK}")
        room = self.size.width - line.cell_len - figure.cell_len - 3
        label = Text(f"{self._label[:1].upper()}{self._label[1:]} ")
        label.truncate(max(1, room - 8), overflow="ellipsis")
        bar = meter(self.fill, max(1, min(60, room - label.cell_len)))
        return Text.assemble(line, " " * (3 + room - label.cell_len - bar.cell_len), label, bar, figure)
