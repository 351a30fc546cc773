"""The steps by which a person picks a pledge: what kind, to whom, and its terms."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from squid_tui.games.welfare_diplomacy.pledge_drafts import PledgeDrafts
from squid_tui.games.welfare_diplomacy.tui.pledge_words import addressee
from welfare_diplomacy.rules import legal_orders
from welfare_diplomacy.view import phase_title, terms_in_words

_KINDS = {
    "keep_out": "Pledge to keep out of…",
    "order": "Pledge an order…",
    "units_at_most": "Pledge to limit my units…",
}


class Row(NamedTuple):
    label: str
    # It may raise IllegalPledgeError.
    take: Callable[[], None]
    # The province that the map shows for it.
    place: str | None = None


class PledgeSteps:
    def __init__(self, drafts: PledgeDrafts) -> None:
        self.drafts = drafts
        self._view = drafts.view
        self._board = drafts.view.position.board
        # What was chosen at each step so far.
        self.path: list[tuple[str, Any]] = []

    @property
    def places(self) -> list[str]:
        return [value for key, value in self.path if key == "place"]

    @property
    def takes_places(self) -> bool:
        return dict(self.path).get("kind") == "keep_out" and len(self.path) > 1

    def _step(self, label: str, key: str, value: object, place: str | None = None) -> Row:
        return Row(label, partial(self.path.append, (key, value)), place)

    def _last_step(self, label: str, **terms: object) -> Row:
        def finish() -> None:
            self.drafts.add({"to": dict(self.path)["to"], **terms})
            self.path.clear()

        return Row(label, finish)

    def current(self) -> tuple[str, list[Row]]:
        """The question, and its answers."""
        chosen, view = dict(self.path), self._view
        if not chosen:
            return "Press ↓ and Enter to pick", self._menu()
        if "to" not in chosen:
            return "To whom?", [self._step(addressee(each).capitalize(), "to", each) for each in view.recipients]
        if chosen["kind"] == "units_at_most":
            most = self.drafts.most_units
            return "Most units after winter?", [self._last_step(str(n), units_at_most=n) for n in range(most + 1)]
        return self._order(chosen.get("unit")) if chosen["kind"] == "order" else self._keep_out()

    def _menu(self) -> list[Row]:
        drafts = self.drafts
        impossible = {"keep_out": not drafts.ends(), "order": not self._view.choices()}
        rows = [self._step(label, "kind", kind) for kind, label in _KINDS.items() if not impossible.get(kind)]
        for pledge in drafts.releasable():
            words = f"{pledge.sender.title()}: {terms_in_words(pledge)}"
            is_released = pledge in drafts.releases
            change = drafts.releases.remove if is_released else drafts.releases.append
            rows.append(Row(f"Don't release {words}" if is_released else f"Release {words}", partial(change, pledge)))
        return rows + [
            Row(f"Drop: {terms_in_words(each)}", partial(drafts.pledges.remove, each)) for each in drafts.pledges
        ]

    def _order(self, province: str | None) -> tuple[str, list[Row]]:
        view = self._view
        legal = legal_orders(view.position, view.power, view.variant)
        if province is None:
            units = {at: str(orders[0].unit) if at in view.position.unit_at else at for at, orders in legal.items()}
            return "For which unit or home?", [self._step(name, "unit", at, at) for at, name in units.items()]
        return "Which order?", [self._last_step(str(each), order=str(each)) for each in legal[province] if each.unit]

    def _keep_out(self) -> tuple[str, list[Row]]:
        if self.path[-1][0] != "place":
            left = (code for code in self.drafts.provinces() if code not in self.places)
            rows = [self._step(f"{code} {self._board.name_of(code)}", "place", code, code) for code in left]
            return "Out of where? Or click the map", rows
        ends = [
            self._last_step(f"Through {phase_title(each)}", keep_out=self.places, until=str(each))
            for each in self.drafts.ends()
        ]
        more = self._step("Add another province", "more", None)
        return f"{' '.join(self.places)}: for how long?", [*ends[:3], more, *ends[3:]]
