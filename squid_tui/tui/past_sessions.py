"""The stored sessions, to resume or to look back on."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.widgets import DataTable, Static

from engine.errors import SquidError
from engine.records import Ending, Header
from engine.store.store import Store
from engine.text import visible
from squid_tui.sessions.summaries import COLUMNS, summary
from squid_tui.tui.navigation import SessionChosen
from squid_tui.tui.widgets.clickable import KeyBar
from squid_tui.tui.widgets.dialogs import help_page
from squid_tui.tui.widgets.hot_keys import HotKeyScreen

MAX_LISTED = 500

# The outcome comes first, since a narrow window cuts off the last columns.
_ORDER = [COLUMNS.index(name) for name in ("started", "player", "status", "score", "game", "seed", "session")]

_GUIDE = "Choose a session with the arrows and Enter, or with the mouse. An unfinished one goes on where it stopped."


class PastSessionsScreen(HotKeyScreen[None]):
    BINDINGS = [Binding("escape,q", "dismiss"), Binding("question_mark,f1", "help")]

    def __init__(self, store_path: Path, unfinished_only: bool) -> None:
        super().__init__()
        self._store_path = store_path
        self._unfinished_only = unfinished_only

    def _rows(self) -> list[tuple[str, ...]]:
        if not self._store_path.exists():
            return []
        with Store(self._store_path, write=False) as store:
            sessions = list(islice(self._wanted(store), MAX_LISTED))
        # A person who is still playing must not learn how the seat beside them fared.
        secret = {header.beside for header, ending in sessions if header.player_kind == "human" and not ending}
        return [
            summary(header, ending)
            for header, ending in sessions
            if header.id not in secret or header.player_kind == "human"
        ]

    def _wanted(self, store: Store) -> Iterator[tuple[Header, Ending | None]]:
        return (each for each in store.sessions(newest_first=True) if not (self._unfinished_only and each[1]))

    def compose(self) -> ComposeResult:
        title = "Unfinished sessions" if self._unfinished_only else "Past sessions"
        try:
            rows, notice = self._rows(), f"There are no {title.lower()} in {self._store_path}."
        except SquidError as error:
            rows, notice = [], str(error)
        page: Static | DataTable[Text] = Static(Text(visible(notice)), classes="page")
        if rows:
            page = DataTable(cursor_type="row", zebra_stripes=True, classes="page")
            page.add_columns(*(COLUMNS[place] for place in _ORDER))
            for row in rows:
                page.add_row(*(Text(row[place]) for place in _ORDER), key=row[0])
        page.border_title = title
        if len(rows) == MAX_LISTED:
            page.border_subtitle = f"The newest {MAX_LISTED}; `squid-tui list` has all"
        yield page
        yield KeyBar(
            [("enter", "resume" if self._unfinished_only else "open"), ("question_mark", "help"), ("escape", "back")]
        )

    def on_data_table_row_selected(self, event: DataTable.RowSelected) -> None:
        self.post_message(SessionChosen(str(event.row_key.value)))

    def action_help(self) -> None:
        self.app.push_screen(help_page(Text(_GUIDE)))
