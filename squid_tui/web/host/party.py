"""The guests of one `host`, and the stage that their game has reached."""

import asyncio
import secrets
import unicodedata
from collections import deque
from dataclasses import dataclass, field
from time import monotonic
from typing import Literal

from engine.store.store import Store
from engine.text import one_line
from squid_tui.sessions.plans import Plan, fresh_seed
from squid_tui.sessions.playing import SeatFactory, enter
from squid_tui.web.forms import FormError, Gettext, too_long
from squid_tui.web.host.reveal import Reveal
from squid_tui.web.host.setup import TableSetup
from squid_tui.web.live import Notifier, WebSeat
from squid_tui.web.tables.table import LiveTable

MAX_NAME_CHARS = 24
MAX_GUESTS = 200
MAX_JOINS_A_MINUTE = 200

Stage = Literal["gathering", "playing", "guessing", "revealed"]


@dataclass
class Guest:
    name: str
    # What the host's page calls them. It is not the secret in their cookie.
    id: str = field(default_factory=lambda: secrets.token_urlsafe(6))
    # None for someone who watches.
    chair: str | None = None
    has_left: bool = False
    is_removed: bool = False
    # They have gone on from the page that shows how their own game ended.
    has_seen_end: bool = False
    # By chair, the kind of seat that they take it for.
    guesses: dict[str, str] | None = None


class Party(Notifier):
    def __init__(self, store: Store, setup: TableSetup, answer_seconds: float, seed: int | None = None) -> None:
        super().__init__()
        self.setup = setup
        self.seat_factory = SeatFactory(WebSeat)
        self.stage: Stage = "gathering"
        self.table: LiveTable | None = None
        self.reveal: Reveal | None = None
        # The ids of all that were begun.
        self.sessions: list[str] = []
        self._store = store
        self._answer_seconds = answer_seconds
        self._seed = seed
        # By the secret in their cookie, in the order of their coming.
        self._guests: dict[str, Guest] = {}
        self._joins: deque[float] = deque(maxlen=MAX_JOINS_A_MINUTE)
        self._following: asyncio.Task[None] | None = None
        self._starting = asyncio.Lock()

    @property
    def guests(self) -> list[Guest]:
        return [guest for guest in self._guests.values() if not guest.has_left]

    @property
    def players(self) -> list[Guest]:
        """Also those who have left since."""
        return [guest for guest in self._guests.values() if guest.chair]

    def guest(self, secret: str | None) -> Guest | None:
        return self._guests.get(secret or "")

    def join(self, secret: str, typed: str, _: Gettext) -> None:
        """Raises FormError if they cannot. Someone who has left may come again, to watch."""
        if (known := self._guests.get(secret)) and (known.is_removed or not known.has_left):
            return
        name, now = unicodedata.normalize("NFC", one_line(typed)), monotonic()
        if len(name) > MAX_NAME_CHARS:
            raise FormError({"name": too_long(name, MAX_NAME_CHARS, _)})
        if not _as_seen(name):
            raise FormError({"name": _("Type a name.")})
        if _as_seen(name) in (_as_seen(guest.name) for guest in self.guests):
            raise FormError({"name": _("Someone here has that name. Please choose another.")})
        if len(self.guests) >= MAX_GUESTS or (len(self._joins) == self._joins.maxlen and now - self._joins[0] < 60):
            raise FormError({"name": _("The room is full at the moment. Please try again in a minute.")})
        self._joins.append(now)
        if (known := self._guests.pop(secret, None)) and known.chair:
            # The reveal still names who began in that chair.
            self._guests[secrets.token_urlsafe(16)] = known
        self._guests[secret] = Guest(name)
        self.notify()

    def leave(self, guest: Guest, *, removed: bool = False) -> None:
        guest.has_left, guest.is_removed = True, removed
        if self.table and guest.chair:
            self.table.remove(guest.chair)
        self._reveal_if_all_guessed()

    async def start(self) -> None:
        """The first to come play, and the rest watch."""
        async with self._starting:
            if self.stage != "gathering" or not (playing := self.guests[: self.setup.places]):
                return
            seed, self._seed = fresh_seed() if self._seed is None else self._seed, None
            plan, chairs = self.setup.plan(len(playing), seed)
            await enter(self._store, plan)
            for guest, chair in zip(playing, chairs, strict=True):
                guest.chair = chair
            self.sessions.append(plan.header.id)
            self._play(plan)

    def resume(self) -> None:
        """After an error stopped the table."""
        if self.table and self.table.is_broken:
            self._play(Plan(self.table.plan.condition, self.table.plan.header, is_stored=True))

    def _play(self, plan: Plan) -> None:
        gone = [guest.chair for guest in self.players if guest.chair and guest.has_left]
        self.table = LiveTable(self._store, plan, self.seat_factory, self._answer_seconds, gone=gone)
        self.table.parent, self.stage = self, "playing"
        self._following = asyncio.create_task(self._follow(self.table))
        self.notify()

    async def _follow(self, table: LiveTable) -> None:
        await asyncio.wait([table.task])
        if table.ending:
            log = await asyncio.to_thread(self._store.load, table.plan.header.id, with_prompts=False)
            self.reveal, self.stage = Reveal(table.plan.condition, log), "guessing"
            self.notify()

    def guess(self, guest: Guest, guesses: dict[str, str]) -> None:
        if self.stage == "guessing" and guest.guesses is None:
            guest.guesses = guesses
            self._reveal_if_all_guessed()

    def _reveal_if_all_guessed(self) -> None:
        here = [guest for guest in self.guests if not (self.table and guest.chair and self.table.is_away(guest.chair))]
        if here and all(guest.guesses is not None for guest in here):
            self.show_reveal()
        self.notify()

    def show_reveal(self) -> None:
        if self.stage == "guessing":
            self.stage = "revealed"
            self.notify()

    def play_again(self) -> None:
        """Those who watched come first this time."""
        if self.stage == "revealed":
            staying = sorted(self._guests.items(), key=lambda each: each[1].chair is not None)
            self._guests = {
                secret: guest if guest.is_removed else Guest(guest.name, guest.id)
                for secret, guest in staying
                if guest.is_removed or not guest.has_left
            }
            for guest in self._guests.values():
                guest.chair = None
            self.stage, self.table, self.reveal = "gathering", None, None
            self.notify()

    async def close(self) -> None:
        if self.table:
            await self.table.stop()
        if self._following:
            await self._following
        await self.seat_factory.close()


def _as_seen(name: str) -> str:
    """Without case, width, spaces, and characters that draw nothing."""
    folded = unicodedata.normalize("NFKC", name).casefold()
    return "".join(each for each in folded if unicodedata.category(each)[0] not in "CZ" and each not in "\u1160\u2800")
