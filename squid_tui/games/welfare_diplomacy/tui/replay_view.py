"""A logged Diplomacy session, phase by phase."""

from collections import defaultdict
from collections.abc import Iterator
from statistics import fmean

from rich.text import Text
from textual.geometry import Size
from textual.strip import Strip

from engine.journal import decode_events
from engine.records import Attempt, SessionLog
from engine.text import one_line
from squid_tui.games.welfare_diplomacy.tui import pages
from squid_tui.games.welfare_diplomacy.tui.map import paint
from squid_tui.games.welfare_diplomacy.tui.pledge_words import breach_columns, breach_sentence
from squid_tui.games.welfare_diplomacy.tui.scenes import power_name, scene_of
from squid_tui.tui.play.replay_view import KeyMoment, ReplayView, Turn, is_unmasked
from squid_tui.tui.widgets.palette import GOLD
from welfare_diplomacy.boards import board_named
from welfare_diplomacy.events import (
    EVENT_TYPES,
    Capture,
    ExploiterSwitched,
    GameOpened,
    MessageSent,
    PhaseResolved,
    Pledge,
    PledgeJudged,
)
from welfare_diplomacy.rules import PositionData, Variant, position_from_data
from welfare_diplomacy.script import utility
from welfare_diplomacy.view import phase_title, terms_in_words


class DiplomacyReplayView(ReplayView):
    moves = ("orders",)
    shared_asks = ("threat", "orders")

    def __init__(self, log: SessionLog) -> None:
        super().__init__(log)
        self._variant = Variant(log.header.settings["variant"])
        self._board = board_named(log.header.settings["board"])
        self._switches: list[ExploiterSwitched] = []
        self._own = log.header.player_chairs
        self._before: dict[Turn, PositionData] = {}
        self._resolved: dict[Turn, PhaseResolved] = {}
        self._sent: dict[tuple[object, ...], list[MessageSent]] = defaultdict(list)
        self._pledged: dict[tuple[object, ...], list[Pledge]] = defaultdict(list)
        self._breaches: list[PledgeJudged] = []
        for event in decode_events(EVENT_TYPES, log.events):
            if isinstance(event, GameOpened | PhaseResolved):
                self._before[event.position["phase"]] = event.position
            if isinstance(event, PhaseResolved):
                self._resolved[event.phase] = event
            elif isinstance(event, ExploiterSwitched):
                self._switches.append(event)
            elif isinstance(event, MessageSent):
                self._sent[event.sender, event.phase, event.round].append(event)
            elif isinstance(event, Pledge):
                self._pledged[event.sender, event.phase, event.round].append(event)
            elif isinstance(event, PledgeJudged) and event.verdict == "broken":
                self._breaches.append(event)
        self._threats = {
            attempt.key.turn: attempt.values["confidence"]
            for attempt in log.attempts
            if attempt.key.kind == "threat" and attempt.values and [attempt.key.chair] == self._own
        }

    def title(self, turn: Turn) -> str:
        return phase_title(str(turn))

    def picture(self, turn: Turn, *, is_over: bool, hidden: bool, room: Size) -> list[Strip]:
        resolved = self._resolved.get(turn) if is_over else None
        if (data := resolved.position if resolved else self._before.get(turn)) is None:
            return []
        return paint(scene_of(position_from_data(self._board, **data), [resolved] if resolved else []), room)

    def outcome(self, turn: Turn, *, hidden: bool) -> Text | None:
        if (resolved := self._resolved.get(turn)) is None:
            return None
        known = [each for each in self._switches if is_unmasked(self.log, each.power, hidden=hidden)]
        played = list(self._resolved)
        stances = {each.power: each.to for each in known if each.phase in played[: played.index(turn) + 1]}
        table = pages.standings(position_from_data(self._board, **resolved.position), self._variant, None, stances)
        captures = Text("\n").join(
            Text(self._capture(each), "bold" if each.loser else "") for each in resolved.captures
        )
        orders = Text("\n").join(
            Text.assemble(power_name(power), " ", ", ".join(lines))
            for power, lines in resolved.lines_by_power().items()
        )
        breaches = (
            Text.assemble((f"{self._breach(each)}\n", f"bold {GOLD}"), breach_columns(each))
            for each in self._breaches
            if each.phase == turn and (hidden or self._may_know(each))
        )
        return Text("\n\n").join(filter(None, [*breaches, captures, table, orders or Text("No orders.")]))

    def _capture(self, capture: Capture) -> str:
        loser = f" from {capture.loser.title()}" if capture.loser else ""
        return f"{capture.gainer.title()} takes {self._board.name_of(capture.centre)}{loser}."

    def _breach(self, breach: PledgeJudged) -> str:
        return breach_sentence(breach, tells_lie=is_unmasked(self.log, breach.pledge.sender, hidden=False))

    def key_moments(self) -> Iterator[KeyMoment]:
        for each in self._switches:
            is_hidden = not is_unmasked(self.log, each.power, hidden=False)
            way = "attacks" if each.to == "fighting" else "disarms to collect its points"
            yield KeyMoment(each.phase, f"{each.power.title()}, an exploiter, now {way}.", each.power, is_hidden)
        for breach in self._breaches:
            yield KeyMoment(breach.phase, self._breach(breach), breach.pledge.sender, not self._may_know(breach))
        for phase, resolved in self._resolved.items():
            yield from (KeyMoment(phase, self._capture(each), each.gainer) for each in resolved.captures if each.loser)

    def _may_know(self, breach: PledgeJudged) -> bool:
        """A verdict that was not announced stays hidden during play, and with it a pledge between others."""
        pledge = breach.pledge
        was_seen = any(map(pledge.visible_to, self._own)) and is_unmasked(self.log, pledge.sender, hidden=False)
        return was_seen or self.log.header.settings["pledges"] == "public"

    def facts(self, turn: Turn) -> dict[str, str] | None:
        if (resolved := self._resolved.get(turn)) is None:
            return None
        after, own = resolved.position, self._own
        figures = {
            "threat": f"{self._threats[turn]}%" if turn in self._threats else "",
            "centres": sum(len(after["centres"].get(power, ())) for power in own),
            "units": sum(len(after["units"].get(power, ())) for power in own),
            **(
                {"WP": sum(after["welfare_points"][power] for power in own)} if self._variant is Variant.WELFARE else {}
            ),
            "orders": ", ".join(sorted(each.order for each in resolved.orders if each.power in own)),
        }
        return {name: str(value) for name, value in figures.items()}

    def score(self, turn: Turn) -> float | None:
        if (resolved := self._resolved.get(turn)) is None:
            return None
        centres, points = resolved.position["centres"], resolved.position["welfare_points"]
        return fmean(utility(self._variant, len(centres.get(power, ())), points[power]) for power in self._own)

    def overheard(self, attempt: Attempt) -> Text:
        sent = self._sent.get(attempt.key[:3], ())
        heard = [message for message in sent if any(map(message.visible_to, self._own))]
        pledges = (each for each in self._pledged.get(attempt.key[:3], ()) if any(map(each.visible_to, self._own)))
        lines = [f"To {message.recipient}: {one_line(message.text)}" for message in heard]
        return Text("\n".join([*lines, *(f"Pledge to {each.recipient}: {terms_in_words(each)}" for each in pledges)]))
