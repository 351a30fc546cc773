"""A column chart in block characters."""

from collections.abc import Sequence
from statistics import fmean

from rich.text import Text
from textual.widget import Widget

from squid_tui.tui.widgets.palette import FAINT, MUTED

_EIGHTHS = " ▁▂▃▄▅▆▇█"


class ColumnChart(Widget):
    """One column a turn, from zero. An unknown value is a dot, never a column of height 0."""

    def __init__(self, title: str, values: Sequence[float | None], colour: str, label_format: str = "{:,.0f}") -> None:
        super().__init__()
        self.border_title = title
        self.values = values
        self._colour = colour
        self._label_format = label_format

    def _bars(self, room: int) -> tuple[list[float | None], int]:
        """Where there are more turns than columns, each bar is the mean of several."""
        turns = -(-len(self.values) // room)
        groups = (self.values[start : start + turns] for start in range(0, len(self.values), turns))
        known = ([value for value in group if value is not None] for group in groups)
        return [fmean(group) if group else None for group in known], turns

    def render(self) -> Text:
        width, rows = self.size.width, self.size.height - 2
        known = [value for value in self.values if value is not None]
        if not known or rows < 1:
            return Text("Nothing to chart.", MUTED)
        top = max(known)
        top_label = self._label_format.format(top)
        gutter = len(top_label)
        room = max(1, width - gutter - 1)
        bars, turns = self._bars(room)
        step = min(6, room // len(bars))
        thickness = max(1, step - 1)

        lines = []
        for row in reversed(range(rows)):
            line = Text.assemble(((top_label if row == rows - 1 else "").rjust(gutter), MUTED), ("│", FAINT))
            for bar in bars:
                if bar is None:
                    line.append((" " if row else "·").ljust(step), MUTED)
                    continue
                eighths = max(1, round(bar / top * rows * 8)) if bar > 0 else 0
                line.append((_EIGHTHS[min(8, max(0, eighths - row * 8))] * thickness).ljust(step), self._colour)
            lines.append(line)
        span, last = len(bars) * step - (step > 1), str(len(self.values))
        ticks = "1" + (last.rjust(max(span - thickness // 2 - 1, len(last) + 1)) if len(self.values) > 1 else "")
        if turns > 1:
            ticks = f"1–{last}, means of {turns}"
        lines.append(Text.assemble(("0".rjust(gutter), MUTED), ("└" + "─" * room, FAINT)))
        lines.append(Text(" " * (gutter + 1) + ticks, MUTED))
        return Text("\n", no_wrap=True).join(lines)
