"""One person's page at a live table: the game's own, with the deadline and any miss above it."""

from collections.abc import Mapping
from math import ceil
from pathlib import Path
from typing import Any

from aiohttp import web

from squid_tui.web.chair_page import ChairPage
from squid_tui.web.forms import Form
from squid_tui.web.pages import Pages
from squid_tui.web.site import see_other
from squid_tui.web.tables.table import LiveTable

FOLDER = Path(__file__).parent


class TablePage(ChairPage):
    def __init__(
        self, pages: Pages, table: LiveTable, chair: str, *, layout: str, has_host: bool = False, **context: Any
    ) -> None:
        super().__init__(pages.with_folders(FOLDER), table, chair, layout="table.html", frame=layout, **context)
        self._table = table
        self._has_host = has_host

    def takes(self, form: Form) -> bool:
        """Whether the form is for the table, as against an answer to the open ask."""
        return "_back" in form or self._table.was_missed(form.get("_page"))

    async def post(self, form: Form) -> web.Response:
        if not self.takes(form):
            return await super().post(form)
        # A late answer shows that they are there, too.
        self._table.come_back(self._chair)
        if "_back" in form:
            return see_other()
        await self._table.settled()
        if opened := self._state.open_ask:
            opened.timer.shown()
        _ = self._pages.gettext
        return self.render(
            notice=_("Sorry, that answer came after the time was up, so it could not be used."), is_late=True
        )

    def render(
        self, form: Form | None = None, problems: Mapping[str, str] | None = None, **context: Any
    ) -> web.Response:
        table, chair = self._table, self._chair
        is_over, deadline = table.is_over_for(chair), table.deadlines.get(chair)
        left = deadline.seconds_left if deadline and self._state.open_ask else None
        wait_url = f"wait?after={table.version(chair)}"
        # Without a host, only its deadline can close an open ask, so the page need not ask for news before then.
        is_steady = self._state.open_ask and not self._has_host
        own = {
            "is_over": is_over,
            "is_waiting": not (is_over or self._state.open_ask),
            # A host's room goes on to the next game, also without someone who is still reading of the last.
            "wait_url": wait_url if self._has_host or not (is_over or is_steady) else None,
            "wait_url_at_deadline": wait_url if is_steady else None,
            "seconds_left": None if left is None else ceil(left),
            "answer_seconds": table.answer_seconds,
            "is_paused": table.is_paused,
            "is_away": table.is_away(chair),
            "has_missed": bool(table.misses[chair]),
            "is_late": False,
        }
        return super().render(form, problems, **own | context)
