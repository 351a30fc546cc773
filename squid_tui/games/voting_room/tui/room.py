"""The nine voters, as cards that grow with the window."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from rich.style import Style
from rich.text import Text
from textual.geometry import Region, Size
from textual.strip import Strip
from textual.widget import Widget

from squid_tui.games.survival.tui.history import signed
from squid_tui.games.voting_room.tui.vote_styles import BIG_FACES, COLOURS, SHAPES
from squid_tui.tui.widgets.palette import FAINT, INK, MUTED, TEAL
from squid_tui.tui.widgets.strips import as_strips, filling
from voting_room.rules import OPTIONS

_YOUR_PLACE = 4


def _card(badge: str, vote: str | None, width: int, height: int, *, is_yours: bool) -> list[Text]:
    top_left, top_right, bottom_left, bottom_right, across, down = "┏┓┗┛━┃" if is_yours else "╭╮╰╯─│"
    frame, inner = TEAL if is_yours else FAINT, width - 2
    left, _, right = f" {badge} ".center(inner, across).partition(f" {badge} ")
    name = (f" {badge} ", f"bold {TEAL}" if is_yours else MUTED)
    lines = [Text.assemble((top_left + left, frame), name, (right + top_right, frame))]

    rows = max(1, height - 2)
    face = [f"{vote} {SHAPES[vote]}" if vote else "?"]
    if rows >= 3:
        top, middle, bottom = BIG_FACES[vote]
        face = [f"{top}    ", f"{middle} {face[0]}", f"{bottom}    "] if vote else [top, middle, bottom]
    above = (rows - len(face)) // 2
    for text in [""] * above + face + [""] * (rows - above - len(face)):
        style = f"bold {COLOURS[vote]}" if vote else FAINT
        lines.append(Text.assemble((down, frame), (text.center(inner), style), (down, frame)))
    if height > 2:
        lines.append(Text(bottom_left + across * inner + bottom_right, frame))
    return lines


@dataclass(frozen=True)
class Ballots:
    badges: Sequence[str]
    # The votes that have been revealed so far.
    others: str = ""
    vote: str | None = None
    points: int | None = None
    # Who holds the middle card.
    own: str = "you"

    def lines(self, width: int, height: int) -> list[Text]:
        has_bars = height >= 19
        card_height = max(2, min(9, (height - (4 if has_bars else 1)) // 3))
        card_width = max(9, min(21, ((width - 2) // 3 - 1) | 1))
        seats = [(badge, self.others[place : place + 1] or None) for place, badge in enumerate(self.badges)]
        seats.insert(_YOUR_PLACE, (self.own.upper(), self.vote))
        cards = [
            _card(*seat, card_width, card_height, is_yours=place == _YOUR_PLACE) for place, seat in enumerate(seats)
        ]
        gap = " " if width >= 3 * card_width + 2 else ""
        lines = [Text(gap).join(parts) for row in (0, 3, 6) for parts in zip(*cards[row : row + 3], strict=True)]
        span = lines[0].cell_len
        if self.vote:
            lines += self._bars(span) if has_bars else [self._tally(span)]
        margin = " " * ((width - span) // 2)
        above = max(0, height - 3 * card_height - (4 if has_bars else 1)) // 2
        return [Text()] * above + [Text(margin) + line for line in lines]

    def _count(self, option: str) -> int:
        return f"{self.others}{self.vote}".count(option)

    def _result(self) -> Text:
        return Text() if self.points is None else Text.assemble((f"{self.own} ", INK), signed(self.points))

    def _tally(self, span: int) -> Text:
        line = Text("  ").join(Text(f"{option} {self._count(option)}", COLOURS[option]) for option in OPTIONS)
        return Text.assemble(" ", line, " " * (span - line.cell_len - self._result().cell_len - 2), self._result())

    def _bars(self, span: int) -> list[Text]:
        unit = max(1, (span - 17) // 9)
        lines = [Text()]
        for option in OPTIONS:
            count = self._count(option)
            line = Text(
                f"{option} {SHAPES[option]} {count} " + ("▇" * max(1, unit - 1)).ljust(unit) * count,
                COLOURS[option],
            )
            lines.append(line + Text(" ") + self._result() if option == self.vote else line)
        return lines


@lru_cache(maxsize=1)
def _strips_of(ballots: Ballots | None, size: Size, style: Style) -> list[Strip]:
    return filling(as_strips(ballots.lines(*size) if ballots else []), size, style)


class Room(Widget):
    def __init__(self) -> None:
        super().__init__(classes="panel")
        self._ballots: Ballots | None = None
        self._strips: list[Strip] = []

    def show(self, title: str, ballots: Ballots) -> None:
        self.border_title, self._ballots = title, ballots
        self.refresh()

    def render_lines(self, crop: Region) -> list[Strip]:
        # Drawn line by line: laying the cards out as one text slows each reveal in a large window.
        self._strips = _strips_of(self._ballots, self.size, self.rich_style)
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        return self._strips[y]
