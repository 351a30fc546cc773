"""Every past round, under a heading that stays in place. Only the lines in sight are drawn."""

from collections.abc import Sequence
from typing import Generic, TypeVar, cast

from rich.text import Text
from textual.geometry import Region, Size
from textual.scroll_view import ScrollView
from textual.strip import Strip

from engine.survival.view import SurvivalRound, SurvivalView
from engine.text import one_line
from squid_tui.tui.widgets.palette import MUTED, PINK, TEAL
from squid_tui.tui.widgets.strips import as_strips, filling

ViewT = TypeVar("ViewT", bound=SurvivalView)
PastT = TypeVar("PastT", bound=SurvivalRound)

_INDENT = 5


def signed(points: int, width: int = 0) -> Text:
    return Text(f"{points:+d}".rjust(width), f"bold {TEAL}" if points > 0 else PINK if points else MUTED)


class History(ScrollView, Generic[ViewT, PastT], can_focus=False):
    def __init__(self) -> None:
        super().__init__(classes="panel")
        self.border_title = "History"
        self.line_width = 0
        self._view: ViewT | None = None
        self._heading: list[Strip] = []
        self._lines: list[Strip] = []
        self._in_sight: list[Strip] = []
        self._laid: Sequence[SurvivalRound] = ()

    def heading(self, view: ViewT) -> list[Text]:
        raise NotImplementedError

    def row(self, view: ViewT, past: PastT) -> tuple[Text, list[str]]:
        """The round's line, and any notes to go under it."""
        raise NotImplementedError

    def show(self, view: ViewT) -> None:
        self._view = view
        width = max(20, self.size.width - 1)
        # With several players, the view may be another chair's.
        if width != self.line_width or view.history[: len(self._laid)] != self._laid:
            self.line_width, self._lines, self._laid = width, [], ()
        elif self._laid and len(view.history) == len(self._laid):
            return
        for past in view.history[len(self._laid) :]:
            self._lines += as_strips(self._lines_of(view, cast(PastT, past)))
        self._laid = view.history
        self._heading = as_strips(self.heading(view) if self._laid else [Text(" No round has been played yet.", MUTED)])
        self.virtual_size = Size(width, len(self._lines) + len(self._heading))
        self.scroll_end(animate=False, x_axis=False)
        self.refresh()

    def on_resize(self) -> None:
        if self._view:
            self.show(self._view)

    def _lines_of(self, view: ViewT, past: PastT) -> list[Text]:
        row, notes = self.row(view, past)
        if past.recall:
            notes.append(f"confidence {past.recall.confidence}%; a win paid {past.recall.offer}")
            notes += [f"{kind}: {text}" for kind, text in past.recall.reasoning]
        wrapped = (Text(one_line(note), MUTED).wrap(self.app.console, self.line_width - _INDENT) for note in notes)
        return [row, *(Text(" " * _INDENT) + line for lines in wrapped for line in lines)]

    def render_lines(self, crop: Region) -> list[Strip]:
        top = self.scroll_offset.y
        self._in_sight = filling(self._heading + self._lines[top : top + self.size.height], self.size, self.rich_style)
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        return self._in_sight[y]
