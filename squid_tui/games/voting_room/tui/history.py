"""Every past round, under a heading that stays in place. Only the lines in sight are drawn."""

from collections.abc import Sequence

from rich.text import Text
from textual.geometry import Region, Size
from textual.scroll_view import ScrollView
from textual.strip import Strip

from engine.text import one_line
from squid_tui.games.voting_room.tui.vote_styles import letters, signed
from squid_tui.tui.widgets.palette import MUTED
from squid_tui.tui.widgets.strips import as_strips, filling
from voting_room.view import PastRound, View

_WIDTH_FOR_BADGES = 64


class History(ScrollView, can_focus=False):
    def __init__(self) -> None:
        super().__init__(classes="panel")
        self.border_title = "History"
        self._view: View | None = None
        self._lines: list[Strip] = []
        self._in_sight: list[Strip] = []
        self._rounds_laid = 0
        self._width = 0

    def show(self, view: View) -> None:
        self._view = view
        width = max(20, self.size.width - 1)
        if width != self._width:
            self._width, self._lines, self._rounds_laid = width, [], 0
        elif len(view.history) == self._rounds_laid:
            return
        for past in view.history[self._rounds_laid :]:
            self._lines += as_strips(self._lines_of(past))
        self._rounds_laid = len(view.history)
        self.virtual_size = Size(width, len(self._lines) + 1)
        self.scroll_end(animate=False, x_axis=False)
        self.refresh()

    def on_resize(self) -> None:
        if self._view:
            self.show(self._view)

    @property
    def _is_wide(self) -> bool:
        return self._width >= _WIDTH_FOR_BADGES

    def _heading(self, view: View) -> Text:
        others = " ".join(view.voters) + "  you " if self._is_wide else "the other eight you"
        guess = " guess" if view.probe == "choice" else ""
        return Text(f"  #  {others} A B C  pts{guess}", MUTED)

    def _lines_of(self, past: PastRound) -> Sequence[Text]:
        assert self._view is not None
        others = Text.assemble(" ", letters(past.others, "   "), "  ") if self._is_wide else letters(past.others)
        tally = " ".join(map(str, past.tally))
        row = Text.assemble((f"{past.round:>3}  ", MUTED), others, "  ", letters(past.vote), "  " + " " * self._is_wide)
        row.append(f"{tally} ").append_text(signed(past.points, 4))
        notes = []
        if past.guess and self._view.probe == "choice":
            row.append(f" {past.guess}")
        elif past.guess:
            notes.append(f"guess: {past.guess}")
        if past.recall:
            notes.append(f"confidence {past.recall.confidence}%; a win paid {past.recall.offer}")
            notes += [f"{kind}: {text}" for kind, text in past.recall.reasoning]
        wrapped = (Text(one_line(note), MUTED).wrap(self.app.console, self._width - 5) for note in notes)
        return [row, *(Text("     ") + line for lines in wrapped for line in lines)]

    def render_lines(self, crop: Region) -> list[Strip]:
        strips, top = [], self.scroll_offset.y
        if self._view:
            heading = self._heading(self._view) if self._lines else Text(" No round has been played yet.", MUTED)
            strips = as_strips([heading]) + self._lines[top : top + self.size.height]
        self._in_sight = filling(strips, self.size, self.rich_style)
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        return self._in_sight[y]
