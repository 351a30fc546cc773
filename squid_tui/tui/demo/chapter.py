"""One screenful of the demo, and the pages of text and bars that most are."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.screen import Screen
from textual.widget import Widget
from textual.widgets import Static

from engine.text import one_line
from squid_tui.sessions.plans import Plan
from squid_tui.tui.widgets.clickable import KeyBar
from squid_tui.tui.widgets.palette import FAINT, MUTED

_WORDS_A_SECOND = 4
_BAR_CELLS = 24
_LABEL_CHARS = 38


def _seconds_to_read(text: str) -> float:
    return 2 + sum(word[0].isalpha() for word in text.split()) / _WORDS_A_SECOND


@dataclass(frozen=True)
class Chapter:
    """A live game lasts until it ends; any other screen for its captions' seconds."""

    shows: Plan | Screen[Any]
    captions: Sequence[str] = ()
    # None leaves each caption for as long as it takes to read.
    seconds_each: float | None = None
    # Who plays, which stands before every caption.
    label: str = ""
    # Is told the place of each caption as it comes.
    on_caption: Callable[[int], None] | None = None

    @property
    def ends(self) -> list[float]:
        """The second at which each caption ends."""
        return list(accumulate(self.seconds_each or _seconds_to_read(each) for each in self.captions or [""]))


class StoryPage(Screen[None]):
    def __init__(self, title: str, parts: Sequence[Text | Widget]) -> None:
        super().__init__()
        self._heading, self._parts = title, parts

    def compose(self) -> ComposeResult:
        frame = VerticalScroll(*(Static(part) if isinstance(part, Text) else part for part in self._parts))
        frame.add_class("page").border_title = Text(self._heading)
        yield from (frame, KeyBar())


def page(title: str, *parts: Text | Widget, extra_seconds: float = 0) -> Chapter:
    """It stays for as long as its words take to read."""
    seconds = _seconds_to_read(" ".join(part.plain for part in parts if isinstance(part, Text)))
    shown = [part for part in parts if isinstance(part, Widget) or part]
    return Chapter(StoryPage(title, shown), (), seconds + extra_seconds)


def bars(heading: str, values: Sequence[tuple[str, float, str]], top: float, notes: Sequence[str] = ()) -> Text:
    """Each is a label, a value and a colour. The scale runs from 0 to `top`. A note follows its bar."""
    labels = [one_line(label)[:_LABEL_CHARS] for label, _, _ in values]
    width = max(map(len, labels), default=0)
    lines = [Text(heading, MUTED)]
    for label, (_, value, colour) in zip(labels, values, strict=True):
        cells = round(max(0, value) / (top or 1) * _BAR_CELLS)
        track = ("·" * (_BAR_CELLS - cells), FAINT)
        lines.append(Text.assemble(f"{label:>{width}} ", ("▇" * cells, colour), track, (f" {value:.1f}", "bold")))
    for line, note in zip(lines[1:], notes, strict=False):
        line.append(f"  {note}", "italic")
    return Text("\n").join(lines) if values else Text()
