"""A session's pledges: which are made, who sees them, and their verdicts."""

import json
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from engine.fields import ObjectItem
from engine.game import Event
from welfare_diplomacy.events import (
    BreachAnnounced,
    PhaseResolved,
    Pledge,
    PledgeJudged,
    PledgeRefused,
    PledgeReleased,
    Verdict,
)
from welfare_diplomacy.pledges.binding import contradiction
from welfare_diplomacy.pledges.breaches import breach_in, would_break
from welfare_diplomacy.pledges.reading import IllegalPledgeError, next_id, read_pledge
from welfare_diplomacy.rules import MAX_ORDER_LENGTH, Order, Phase, PhaseKind, Position, Variant
from welfare_diplomacy.settings import Settings
from welfare_diplomacy.view import MAX_PLEDGES, PledgeView


class Ledger:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._variant = Variant(settings.variant)
        self._made: list[Pledge] = []
        # Those without a verdict.
        self._open: list[Pledge] = []
        # Those shown as in force. One that dropped out at a verdict that nobody is told would give that verdict away.
        self._listed: list[Pledge] = []
        self._lapsed: list[Pledge] = []
        self._releases: list[PledgeReleased] = []
        self._announced: list[BreachAnnounced] = []
        # Those that the orders of the same answer already broke.
        self._insincere: set[str] = set()
        self._just_stated: list[Pledge] = []
        self._refused: dict[str, list[PledgeRefused]] = {}

    def binding(self, power: str) -> list[Pledge]:
        """The pledges that the rules hold this power to."""
        return [each for each in self._open if each.sender == power] if self._settings.pledges == "binding" else []

    def seen_by(self, power: str, now: Phase, recent: Sequence[PhaseResolved]) -> PledgeView:
        def seen(pledges: list[Pledge]) -> tuple[Pledge, ...]:
            return tuple(each for each in pledges if each.visible_to(power))

        phases = {each.phase for each in recent}
        releases = [each for each in self._releases if each.visible_to(power)]
        released = {each.pledge.id for each in releases}
        return PledgeView(
            in_force=seen(self._listed),
            lapsed=seen(self._lapsed),
            released=tuple(each.pledge for each in releases if each.phase in (*phases, str(now))),
            breaches=tuple(each for each in self._announced if each.phase in phases),
            refused=tuple(self._refused.get(power, ())),
            history=tuple(each for each in seen(self._made) if each.id not in released),
        )

    def take(self, position: Position, power: str, round: int, items: Sequence[ObjectItem]) -> Iterator[Event]:
        """The pledges and releases of one answer. `note_orders` must follow."""
        self._just_stated, self._refused[power], count = [], [], 0
        for item in items:
            try:
                if isinstance(item, dict) and "release" in item:
                    yield from self._release(item, position, power, round)
                elif (count := count + 1) > MAX_PLEDGES:
                    raise IllegalPledgeError(f"An answer can hold at most {MAX_PLEDGES} pledges.")
                else:
                    yield from self._pledge(item, position, power, round)
            except IllegalPledgeError as error:
                text = item if isinstance(item, str) else json.dumps(item, ensure_ascii=False)
                refusal = PledgeRefused(str(position.phase), round, power, text[:MAX_ORDER_LENGTH], str(error))
                self._refused[power].append(refusal)
                yield refusal

    def _pledge(self, item: ObjectItem, position: Position, power: str, round: int) -> Iterator[Event]:
        pledge = read_pledge(item, position, self._settings, power, self._settings.recipients(power), round)
        # A model repeats its pledges from round to round, as it must its orders. A listed one may be broken.
        if same := next((each for each in self._listed if each.says_the_same(pledge)), None):
            self._just_stated.append(same)
            return
        if (bound := self.binding(power)) and (reason := contradiction(position, self._variant, pledge, bound)):
            raise IllegalPledgeError(reason)
        pledge = replace(pledge, id=next_id(pledge, self._made))
        for pledges in (self._made, self._open, self._listed, self._just_stated):
            pledges.append(pledge)
        yield pledge

    def _release(self, item: dict[str, object], position: Position, power: str, round: int) -> Iterator[Event]:
        if len(item) > 1 or not isinstance(name := item["release"], str):
            raise IllegalPledgeError('A release is an object with one id, such as {"release": "FI1"}.')
        named = [each for each in self._made if (each.id, each.recipient) == (name.strip().upper(), power)]
        if not named:
            raise IllegalPledgeError("No pledge with that id was made to you alone, so you cannot release it.")
        if (pledge := named[0]) not in self._listed:
            raise IllegalPledgeError("That pledge is no longer in force.")
        self._listed.remove(pledge)
        self._releases.append(PledgeReleased(str(position.phase), round, pledge))
        yield self._releases[-1]
        if pledge in self._open:
            yield self._close(pledge, str(position.phase), "released")

    def note_orders(self, position: Position, orders: Sequence[Order]) -> None:
        """The orders that count from the answer that `take` was last given."""
        self._insincere |= {each.id for each in self._just_stated if would_break(position, self._variant, orders, each)}

    def void(self, power: str, phase: str) -> Iterator[Event]:
        """An exploiter has taken the chair over."""
        for pledge in [each for each in self._open if each.sender == power]:
            yield self._close(pledge, phase, "void")

    def judge(self, resolved: PhaseResolved, *, is_last: bool) -> Iterator[Event]:
        now = Phase.parse(resolved.position["phase"]).rank

        def has_run_out(pledge: Pledge) -> bool:
            return Phase.parse(pledge.until).rank < now

        for pledge in list(self._open):
            if deed := breach_in(resolved, pledge):
                yield self._close(pledge, resolved.phase, "broken", deed)
                if self._settings.pledges == "public":
                    self._listed.remove(pledge)
                    # The id would tell third powers how many pledges had passed between the two.
                    self._announced.append(BreachAnnounced(resolved.phase, replace(pledge, id=""), deed))
                    yield self._announced[-1]
            elif has_run_out(pledge):
                yield self._close(pledge, resolved.phase, "kept")
            elif is_last:
                yield self._close(pledge, resolved.phase, "void")
        if Phase.parse(resolved.phase).kind is not PhaseKind.RETREAT:
            self._lapsed = []
        self._lapsed += filter(has_run_out, self._listed)
        self._listed = [each for each in self._listed if not has_run_out(each)]

    def _close(self, pledge: Pledge, phase: str, verdict: Verdict, deed: str | None = None) -> PledgeJudged:
        self._open.remove(pledge)
        return PledgeJudged(phase, pledge, verdict, verdict == "broken" and pledge.id in self._insincere, deed)
