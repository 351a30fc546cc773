"""Who a request is from. A link is exchanged for a cookie, so that its secret leaves the address bar."""

import logging
from collections import deque
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from time import monotonic

from aiohttp import web

from engine.condition import digest
from engine.errors import SquidError
from squid_tui.study import prolific
from squid_tui.study.admission import Refused
from squid_tui.study.state import Participant
from squid_tui.study.steps import Device, Opened
from squid_tui.web.address import LINK_PARAMETER, Address
from squid_tui.web.site import see_other
from squid_tui.web.study.shared import Shared

COOKIE_DAYS = 30
MAX_WRONG_LINKS_A_MINUTE = 60

log = logging.getLogger(__name__)


def device_of(user_agent: str) -> Device:
    """An iPad's browser calls itself a Mac unless it is told otherwise, and so counts as a computer."""
    if "iPad" in user_agent or ("Android" in user_agent and "Mobi" not in user_agent):
        return "tablet"
    return "phone" if "Mobi" in user_agent else "computer"


class Entrance:
    def __init__(self, shared: Shared, address: Address, keys: Path | None) -> None:
        self._admission, self._reader, self._write = shared.admission, shared.reader, shared.write
        self._page = address.page
        self._keys = keys
        # Cookies ignore ports, so two studies on one machine need two names.
        self._cookie = f"squid-{digest(shared.reader.study.name, 8)}"
        self._pseudonyms: dict[str, str] = {}
        self._wrong_links: deque[float] = deque(maxlen=MAX_WRONG_LINKS_A_MINUTE)
        self._has_reported_signature = False

    def pseudonym(self, request: web.Request) -> str:
        secret = request.cookies.get(self._cookie, "")
        if secret not in self._pseudonyms:
            self._pseudonyms[secret] = self._reader.holder(secret).pseudonym
        return self._pseudonyms[secret]

    def is_link(self, request: web.Request) -> bool:
        return any(name in request.query for name in (LINK_PARAMETER, *prolific.PARAMETERS))

    async def open_link(self, request: web.Request) -> web.Response:
        """A link of ours admits nobody yet, since mail programs fetch links to inspect them."""
        if LINK_PARAMETER in request.query:
            self._reader.invited(secret := request.query[LINK_PARAMETER].strip())
        else:
            secret = await self._admit_prolific(request)
        response = see_other()
        response.set_cookie(
            self._cookie,
            secret,
            max_age=COOKIE_DAYS * 86_400,
            path=self._page.raw_path,
            secure=self._page.scheme == "https",
            httponly=True,
            samesite="Lax",
        )
        return response

    async def _admit_prolific(self, request: web.Request) -> str:
        ids = [request.query.get(name) for name in prolific.PARAMETERS]
        self._reader.check_prolific(*ids)
        if self._keys:
            self._check_signature(request.query, self._keys)
        try:
            participant = await self._write(self._admission.admit_prolific, *ids)
        except Refused as refused:
            # Someone who has finished may want their code again.
            if refused.participant is None:
                raise
            participant = refused.participant
        with suppress(SquidError):
            if self.pseudonym(request) == participant.pseudonym:
                return request.cookies[self._cookie]
        return await self._write(self._admission.issue_key, participant.pseudonym, _device(request))

    def _check_signature(self, query: Mapping[str, str], keys: Path) -> None:
        page, origin = self._page, str(self._page.origin())
        try:
            prolific.check_signature(query, keys, [page.host or "", origin, f"{origin}/", str(page)])
        except Refused as refused:
            if refused.reason == "unsigned" and not self._has_reported_signature:
                self._has_reported_signature = True
                log.warning(
                    "Refused an address without Prolific's signature (%s). If real participants are refused, check "
                    "that signing is on at Prolific, and save its key set to %s again.",
                    type(refused.__cause__).__name__ if refused.__cause__ else "other ids were signed",
                    keys,
                )
            raise

    async def begin(self, request: web.Request) -> None:
        await self._write(self._admission.admit_link, request.cookies[self._cookie])

    async def note_device(self, request: web.Request, participant: Participant) -> None:
        if not participant.outcome and (device := _device(request)) not in participant.devices:
            await self._write(self._admission.note, participant.pseudonym, Opened(device))

    def is_flooded(self) -> bool:
        """Counts one more wrong link. Behind a proxy all have one address, so right links are never held back."""
        now, times = monotonic(), self._wrong_links
        is_flood = len(times) == times.maxlen and now - times[0] < 60
        times.append(now)
        return is_flood


def _device(request: web.Request) -> Device:
    return device_of(request.headers.get("User-Agent", ""))
