"""What `reask` found, an ask at a time: the logged reply beside the new one."""

from collections.abc import Callable, Sequence

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal
from textual.widgets import Static

from engine.records import Attempt
from squid_tui.experiments.reask.results import VERDICTS, Result
from squid_tui.tui.debugger import pages
from squid_tui.tui.widgets.clickable import KeyBar
from squid_tui.tui.widgets.hot_keys import HotKeyScreen
from squid_tui.tui.widgets.pager import Pager
from squid_tui.tui.widgets.palette import GOLD, MUTED, PINK, TEAL

# The worst news comes first.
_ORDER = ("broken", "fixed", "still_unreadable", "changed", "same")
_COLOURS = {"broken": PINK, "fixed": TEAL}


class ReaskScreen(HotKeyScreen[None]):
    DEFAULT_CSS = """
    ReaskScreen #heading { height: 2; padding: 0 1; background: $surface; text-wrap: nowrap; }
    ReaskScreen > Horizontal { height: 1fr; }
    """
    BINDINGS = [
        Binding("right", "step(1)", priority=True),
        Binding("left", "step(-1)", priority=True),
        Binding("n", "next_verdict"),
        Binding("p", "flip"),
        Binding("q,escape", "app.quit"),
    ]

    def __init__(self, results: Sequence[Result], load: Callable[[Result], tuple[Attempt, Attempt]]) -> None:
        super().__init__()
        self._results, self._load = sorted(results, key=lambda each: _ORDER.index(each.verdict)), load
        self._counts = {name: sum(each.verdict == name for each in results) for name in VERDICTS}
        self._place, self._shows_prompts = 0, False
        self._heading, self._old, self._new, self._keys = Static(id="heading"), Pager(), Pager(), KeyBar()

    def compose(self) -> ComposeResult:
        yield from (self._heading, Horizontal(self._old, self._new), self._keys)

    def on_mount(self) -> None:
        self._redraw()

    def _redraw(self) -> None:
        result = self._results[self._place]
        old, new = self._load(result)
        heading = Text()
        for name, count in self._counts.items():
            style = f"bold {_COLOURS.get(name, GOLD)}" if name == result.verdict else MUTED
            words = f"{count:,} {name.replace('_', ' ')}"
            heading.append(f"[{words}]" if name == result.verdict else f" {words} ", style)
        ask = " ".join(str(part) for part in result.key if part is not None)
        heading.append(f"\nAsk {self._place + 1:,} of {len(self._results):,} · session {result.session} · {ask}")
        self._heading.update(heading)
        if self._shows_prompts and new.exchange:
            before = list(old.exchange.messages) if old.exchange else None
            self._old.show(pages.changes_page(before, "the logged prompt", new.exchange.messages))
            self._new.show(pages.prompt_page(new.exchange.messages, counted=False))
            self._old.border_title, self._new.border_title = "what changed", "new prompt"
        else:
            self._old.show(pages.reply_page([old]))
            self._new.show(pages.reply_page([new]))
            self._old.border_title, self._new.border_title = "logged reply", "new reply"
        flip = "replies" if self._shows_prompts else "prompts"
        self._keys.show([("right", "ask"), ("n", "next group"), ("p", flip), ("q", "summary")])

    def action_step(self, by: int) -> None:
        self._place = min(max(self._place + by, 0), len(self._results) - 1)
        self._redraw()

    def action_next_verdict(self) -> None:
        now, later = self._results[self._place].verdict, range(self._place, len(self._results))
        self._place = next((place for place in later if self._results[place].verdict != now), 0)
        self._redraw()

    def action_flip(self) -> None:
        self._shows_prompts = not self._shows_prompts
        self._redraw()
