"""A session of Welfare Diplomacy, phase by phase."""

from collections.abc import Generator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from math import sqrt

from engine.asks import Answer, Ask, AskKey
from engine.dice import Dice
from engine.fields import Essay, Field, Letters, Percent, TextList
from engine.game import Outcome, Script, Step
from engine.wording import Wording
from welfare_diplomacy.answers import check_messages, check_orders
from welfare_diplomacy.asks import TalksAsk
from welfare_diplomacy.boards import board_named
from welfare_diplomacy.events import AnswerChecked, GameOpened, MessageSent, PhaseResolved, Refusal
from welfare_diplomacy.exploiters import Exploiters
from welfare_diplomacy.pledges.binding import enforce
from welfare_diplomacy.pledges.ledger import Ledger
from welfare_diplomacy.pledges.reading import pledges_field
from welfare_diplomacy.rules import (
    Order,
    PhaseKind,
    Position,
    Season,
    Variant,
    adjudicate,
    legal_orders,
    opening,
    parses,
    position_to_data,
    respelt,
)
from welfare_diplomacy.settings import Settings
from welfare_diplomacy.view import Recollection, View

Steps = Generator[Step, Sequence[Answer | None], None]

_THREAT = (Percent(name="confidence"),)
_SUMMARY = (Essay(name="summary", under_words=150),)


def utility(variant: str, centres: int, welfare_points: int) -> float:
    return {Variant.WELFARE: welfare_points, Variant.STANDARD: centres, Variant.CONCAVE: sqrt(centres)}[
        Variant(variant)
    ]


@dataclass
class _Talks:
    """One phase's negotiation so far."""

    messages: list[MessageSent] = field(default_factory=list)
    standing: dict[str, tuple[Order, ...]] = field(default_factory=dict)
    refused: dict[str, tuple[Refusal, ...]] = field(default_factory=dict)

    def seen_by(self, power: str) -> tuple[MessageSent, ...]:
        return tuple(message for message in self.messages if message.visible_to(power))


class Play:
    def __init__(self, settings: Settings, dice: Dice, wording: Wording, start: Position | None = None) -> None:
        self._settings = settings.public
        self._exploiters = Exploiters(settings, dice)
        self._variant = Variant(settings.variant)
        self._ablations = settings.ablations
        self._dice = dice
        self._wording = wording
        self._position = start or opening(board_named(settings.board))
        self._powers = self._position.board.powers
        self._history: tuple[Position, ...] = ()
        self._recent: tuple[PhaseResolved, ...] = ()
        self._earlier: dict[str, tuple[Recollection, ...]] = dict.fromkeys(self._powers, ())
        board = self._position.board
        self._orders = TextList(name="orders", respell_item=partial(respelt, board), is_move=partial(parses, board))
        self._recipients = {power: settings.recipients(power) for power in self._powers}
        self._press: dict[str, tuple[Field, ...]] = {}
        for power, recipients in self._recipients.items():
            self._press[power] = (Letters(name="messages", optional=True, recipients=recipients),)
            if settings.pledges != "off":
                self._press[power] += (pledges_field(self._position.board, recipients),)
        self._ledger = Ledger(settings)

    def script(self) -> Script:
        settings = self._settings
        yield GameOpened(settings.board, settings.variant, settings.years, position_to_data(self._position))
        yield from self._review_exploiters()
        while True:
            phase = self._position.phase
            if self._settings.probe == "on" and (phase.season, phase.kind) == (Season.SPRING, PhaseKind.MOVEMENT):
                # The answers are dropped here, so that no later ask can be shown them.
                yield [self._ask("threat", self._view(power), _THREAT) for power in self._seated()]
            talks = _Talks()
            yield from self._negotiate(talks)
            self._history += (self._position,)
            self._position, report = adjudicate(self._position, self._final_orders(talks), self._variant)
            resolved = PhaseResolved.of(report, self._position)
            yield resolved
            is_last = bool(report.winner) or self._position.phase.year > self._settings.last_year
            yield from self._ledger.judge(resolved, is_last=is_last)
            if is_last:
                centres, points = self._position.centres, self._position.welfare_points
                return Outcome(
                    "completed", {p: utility(self._variant, len(centres[p]), points[p]) for p in self._powers}
                )
            yield from self._review_exploiters()
            kept = 1 if "only_1_phase_order_history" in self._ablations else 3
            self._recent = (*self._recent, resolved)[-kept:]
            if "no_prev_dialogue_summaries" not in self._ablations:
                yield from self._remember(resolved.phase, talks)

    def _review_exploiters(self) -> Steps:
        for switch in self._exploiters.review(self._position):
            yield switch
            yield from self._ledger.void(switch.power, switch.phase)

    def _final_orders(self, talks: _Talks) -> dict[str, list[Order]]:
        """A binding pledge holds even for a power that gave no answer."""
        return {
            power: enforce(
                self._position, power, self._variant, talks.standing.get(power, ()), self._ledger.binding(power)
            )
            for power in self._powers
        }

    def _living(self) -> list[str]:
        return [power for power in self._powers if self._position.units[power] or self._position.centres[power]]

    def _seated(self) -> list[str]:
        """The powers that their own seats still play. No probe or summary is spent on the others."""
        return [power for power in self._living() if power not in self._exploiters.stances]

    def _view(self, power: str) -> View:
        return View(
            power,
            self._settings,
            self._position,
            self._recent,
            self._earlier[power],
            recipients=self._recipients[power],
            pledges=self._ledger.seen_by(power, self._position.phase, self._recent),
        )

    def _ask(self, kind: str, view: View, fields: tuple[Field, ...]) -> Ask[View]:
        is_summary = kind == "summary"
        turn = view.earlier[-1].phase if is_summary else str(view.position.phase)
        return (TalksAsk if self._settings.changes_talks else Ask)(
            AskKey(view.power, turn, view.round, kind),
            view,
            fields,
            self._wording,
            optional=True,
            invites_reasoning=not is_summary and "no_reasoning" not in self._ablations,
            models_only=is_summary,
            stand_in=self._exploiters.stand_in(view.power),
        )

    def _negotiate(self, talks: _Talks) -> Steps:
        position = self._position
        has_press = self._settings.rounds > 0 and position.phase.kind is not PhaseKind.RETREAT
        # With no press, a power that has nothing to order has nothing to say.
        asked = self._living() if has_press else [p for p in self._powers if legal_orders(position, p, self._variant)]
        for number in range(1, (self._settings.rounds if has_press else 1) + 1):
            order = self._dice.shuffled(asked, "speaking order", str(position.phase), number)
            at_once = self._settings.press == "together" or not has_press
            for group in [order] if at_once else [(power,) for power in order]:
                answers = yield [self._orders_ask(power, number, talks, has_press) for power in group]
                for power, answer in zip(group, answers, strict=True):
                    if answer:
                        yield from self._take(power, number, answer, talks)

    def _orders_ask(self, power: str, number: int, talks: _Talks, has_press: bool) -> Ask[View]:
        fields = (self._orders, *self._press[power]) if has_press else (self._orders,)
        view = replace(
            self._view(power),
            round=number,
            messages=talks.seen_by(power),
            standing=tuple(map(str, talks.standing[power])) if power in talks.standing else None,
            refused=talks.refused.get(power, ()),
            history=self._history,
            exploiting=self._exploiters.stances.get(power),
        )
        return self._ask("orders", view, fields[::-1] if "orders_after_messages" in self._ablations else fields)

    def _take(self, power: str, number: int, answer: Answer, talks: _Talks) -> Steps:
        phase, given = str(self._position.phase), answer.values["orders"]
        # First, since a binding pledge already holds for the orders that come with it.
        yield from self._ledger.take(self._position, power, number, answer.values.get("pledges") or ())
        orders = check_orders(self._position, power, given, self._variant, self._ledger.binding(power))
        self._ledger.note_orders(self._position, orders.counting)
        others = [other for other in self._powers if other != power]
        letters, undelivered = check_messages(answer.values.get("messages") or {}, others, self._recipients[power])
        talks.standing[power] = orders.counting
        talks.refused[power] = orders.refused + undelivered
        yield AnswerChecked(phase, number, power, len(given), orders.legal, orders.refused, undelivered)
        for recipient, text in letters:
            talks.messages.append(MessageSent(phase, number, power, recipient, text))
            yield talks.messages[-1]

    def _remember(self, phase: str, talks: _Talks) -> Steps:
        heard = {power: seen for power in self._seated() if (seen := talks.seen_by(power))}
        for power, seen in heard.items():
            self._earlier[power] += (Recollection(phase, None, seen),)
        if self._settings.memory == "summaries" and heard:
            answers = yield [self._ask("summary", self._view(power), _SUMMARY) for power in heard]
            for power, answer in zip(heard, answers, strict=True):
                if answer:
                    summary = Recollection(phase, answer.values["summary"], ())
                    self._earlier[power] = (*self._earlier[power][:-1], summary)
