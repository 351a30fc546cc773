"""The pages beside the map. A short window shows one at a time, and a tall one three."""

from rich.style import Style
from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.widget import Widget
from textual.widgets import Static

from squid_tui.games.welfare_diplomacy.tui.messages import Messages
from squid_tui.games.welfare_diplomacy.tui.pledge_page import PledgePage
from squid_tui.tui.widgets.palette import GOLD, PANEL

_NAMES = {"o": "orders", "m": "mail", "p": "powers", "l": "log", "g": "pledges"}
_TALL = 40


class Sidebar(Vertical):
    def __init__(self, answer_panel: Widget, mail: Messages, powers: Widget, log: Widget, pledges: PledgePage) -> None:
        super().__init__()
        self._mail, self._pledges = mail, pledges
        self._pages = {"p": powers, "o": answer_panel, "m": mail, "l": log, "g": pledges}
        self._tabs = Static(id="tabs")
        self._current = "o"
        self._lowest = "m"
        powers.border_title, log.border_title = "Powers", "Recent orders"
        for key, page in self._pages.items():
            page.display = key == self._current

    def compose(self) -> ComposeResult:
        yield self._tabs
        yield from self._pages.values()

    def turn_to(self, key: str) -> None:
        self._current = key
        self._lowest = key if key in "mlg" else self._lowest
        shown = ("p", "o", self._lowest) if self.size.height >= _TALL else (key,)
        for each, page in self._pages.items():
            page.display = each in shown
        self._mail.redraw()

    def on_resize(self) -> None:
        self.turn_to(self._current)

    @on(Messages.Changed)
    @on(PledgePage.Changed)
    def _draw_tabs(self) -> None:
        tabs, has_pledges = Text(), self._pledges.is_offered
        counts = {"m": self._mail.unread, "g": self._pledges.unread}
        for key, name in list(_NAMES.items())[: None if has_pledges else -1]:
            # Five tabs fit only with one margin each, and without their counts.
            unread = f"●{'' if has_pledges else counts[key]}" if counts.get(key) else ""
            left, right = "[]" if key == self._current else ("" if has_pledges else " ", " ")
            before, _, after = name.partition(key)
            tab = Text.assemble(left, before, (key, f"bold {GOLD}"), after, (unread, f"bold {GOLD}"), right)
            tab.stylize(Style(bgcolor=PANEL if key == self._current else None, meta={"page": key}))
            tabs += tab
        self._tabs.update(tabs, layout=False)
