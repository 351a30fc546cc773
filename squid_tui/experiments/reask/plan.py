"""Which stored asks are sent again, in what words, and to whom."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from pathlib import Path
from urllib.parse import urlsplit

from msgspec import structs

from engine.asks import AnyAsk
from engine.condition import Condition, digest
from engine.errors import UsageError
from engine.forks import logged_asks
from engine.models.client import Request
from engine.models.prompt import build_request, without_edits
from engine.records import Attempt, Header, SeatSpec, SessionLog, now
from engine.seats import Call, Seat
from engine.store.derived import DerivedTable, Reasked
from engine.store.store import Store
from engine.template_files import language_folder, language_of, overlaid
from engine.wording import Wording
from squid_tui.experiments.calls import Job, has_peoples_text
from squid_tui.plugins import GAMES
from squid_tui.sessions.agents import INSPECT
from squid_tui.sessions.config import named_seats
from squid_tui.sessions.seating import SeatResolver

_THIS_MACHINE = ("localhost", "127.0.0.1", "::1")

OLD_RULES = "older rules"
NOT_INSTALLED = "a game that is not installed"
THROUGH_INSPECT = "a model that Inspect called (--seat includes them)"
PEOPLES_TEXT = "a person's answers"


@dataclass(frozen=True)
class Variant:
    """One way of putting an ask."""

    seat: SeatSpec
    ask: AnyAsk
    is_control: bool = False

    @cached_property
    def request(self) -> Request:
        return build_request(self.seat, self.ask)

    @cached_property
    def key(self) -> str:
        """By what is sent, so that a later edit pays again only for the prompts that it changes."""
        return digest(
            (self.ask.key, self.seat.identity, self.request.messages, self.request.params, self.is_control), 24
        )

    def job(self, session: str) -> Job[Reasked]:
        return Job(session, self.key, self.seat, self.ask, partial(_reasked, self.is_control))


async def _reasked(is_control: bool, seat: Seat, call: Call) -> Reasked:
    return Reasked(key=call.ask.key, seat=seat.spec, is_control=is_control, at=now(), response=await seat.respond(call))


@dataclass(frozen=True)
class Trial:
    """A stored first attempt, and the calls that it is compared with."""

    logged: Attempt
    new: Variant
    control: Variant | None

    @property
    def variants(self) -> list[Variant]:
        return [self.new, *filter(None, [self.control])]


def _overlaid(condition: Condition, header: Header, folder: Path) -> Wording:
    # A prompt that was edited in the inspector would hide the templates.
    texts = without_edits(condition.wording.texts)
    game = condition.game
    try:
        game.wording(settings := game.settings_type(**header.settings))
    except UsageError:
        # The session named a file of its own, such as a framing, which is gone. The log has its text.
        return Wording(*overlaid(texts, folder / language_folder(game.name, language_of(condition.settings))))
    theirs = game.wording(settings, folder)
    return Wording(texts | {name: theirs.texts[name] for name in theirs.origins}, theirs.origins)


@dataclass
class ReaskPlan:
    store: Store
    templates: Path | None
    who: str | None
    api_base: str | None
    params: dict[str, object]
    has_control: bool
    may_send_peoples_text: bool
    # The ids of the sessions that cannot be asked again, by the reason.
    left_out: dict[str, dict[str, None]] = field(default_factory=lambda: defaultdict(dict))
    _conditions: dict[str, tuple[Condition, Condition]] = field(default_factory=dict)
    _seats: dict[str, SeatSpec] = field(default_factory=dict)

    @cached_property
    def table(self) -> DerivedTable[Reasked]:
        return DerivedTable(self.store, "reasks", Reasked)

    def trials(self, log: SessionLog, selected: Sequence[Attempt]) -> Iterator[Trial]:
        if not (firsts := [each for each in selected if self._is_reaskable(log, each)]):
            return
        if reason := self._obstacle(log):
            self.left_out[reason][log.header.id] = None
            return
        old, new = self._worded(log)
        asks = logged_asks(new, log)
        old_asks = logged_asks(old, log) if self.has_control and old is not new else asks
        if any(each.key not in asks for each in firsts):
            self.left_out[OLD_RULES][log.header.id] = None
            return
        for logged in firsts:
            own = log.header.seats[logged.key.chair]
            has_control = self.has_control and own.kind == "model" and not own.name.startswith(INSPECT)
            control = Variant(self._reached(own), old_asks[logged.key], True) if has_control else None
            yield Trial(logged, Variant(self._new_seat(new, own), asks[logged.key]), control)

    def _is_reaskable(self, log: SessionLog, attempt: Attempt) -> bool:
        """A model's own first attempts and, for another seat to try, those of the session's player."""
        if attempt.number != 1 or attempt.inherited or attempt.player != log.header.seats[attempt.key.chair].label:
            return False
        is_players = attempt.player == log.header.player and attempt.values is not None
        return attempt.exchange is not None or (self.who is not None and is_players)

    def _obstacle(self, log: SessionLog) -> str | None:
        header = log.header
        if header.fingerprint not in self._conditions:
            if header.game not in GAMES:
                return NOT_INSTALLED
            if self.store.condition(header.fingerprint).rules_version != GAMES[header.game].rules_version:
                return OLD_RULES
        if not self.who and any(seat.name.startswith(INSPECT) for seat in header.seats.values()):
            return THROUGH_INSPECT
        return PEOPLES_TEXT if has_peoples_text(log) and not self.may_send_peoples_text else None

    def _worded(self, log: SessionLog) -> tuple[Condition, Condition]:
        """In the session's own words, and with the folder's files laid over those."""
        header = log.header
        if header.fingerprint not in self._conditions:
            old = new = Condition.from_record(GAMES[header.game], self.store.condition(header.fingerprint))
            if self.templates:
                new = replace(old, wording=_overlaid(old, header, self.templates))
                new.wording.check_syntax()
            self._conditions[header.fingerprint] = old, new
        return self._conditions[header.fingerprint]

    def _reached(self, seat: SeatSpec) -> SeatSpec:
        """The logged model may have moved since. With --seat, the address is the new model's."""
        if self.api_base and not self.who:
            return structs.replace(seat, api_base=self.api_base)
        # A store may be someone else's, and must not decide where prompts and API keys are sent.
        if seat.api_base and urlsplit(seat.api_base).hostname not in _THIS_MACHINE and seat.api_base not in self._named:
            raise UsageError(
                f"{seat.label} was called at {seat.api_base}. To send asks there again, give that address with "
                "--api-base, or in a seat of squid.toml."
            )
        return seat

    @cached_property
    def _named(self) -> set[str | None]:
        return {self.api_base, *(seat.api_base for seat in named_seats().values())}

    def _new_seat(self, condition: Condition, own: SeatSpec) -> SeatSpec:
        if (key := repr(own)) not in self._seats:
            # A seat of squid.toml is whole as it stands. A bare model takes the logged seat's parameters.
            logged = own.playing_params if own.kind == "model" and self.who and self.who not in named_seats() else {}
            resolver = SeatResolver(condition.game, self.api_base, logged | self.params)
            seat = resolver.resolve(self.who) if self.who else resolver.model(self._reached(own))
            if seat.kind != "model":
                raise UsageError(f"`reask` sends asks to a model, which {seat.label} is not.")
            self._seats[key] = seat
        return self._seats[key]
