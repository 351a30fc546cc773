"""Reads the pledges from a posted form. It has a slot for each, so it needs no script."""

import re
from collections.abc import Sequence
from typing import Any

from squid_tui.games.welfare_diplomacy.pledge_drafts import PledgeDrafts
from squid_tui.web.forms import Form, Gettext
from welfare_diplomacy.pledges.reading import IllegalPledgeError
from welfare_diplomacy.rules import Order, respelt_province
from welfare_diplomacy.view import MAX_PLEDGES


def read_pledges(drafts: PledgeDrafts, orders: Sequence[Order], form: Form, _: Gettext) -> dict[str, str]:
    """Adds them to `drafts`, and returns the problems by the name of their input."""
    problems = {}
    drafts.releases += [each for each in drafts.releasable() if each.id in form.getall("release", [])]
    for slot in (f"pledge.{number}" for number in range(1, MAX_PLEDGES + 1)):
        if not form.get(slot):
            continue
        if not form.get(f"{slot}.to"):
            problems[f"{slot}.to"] = _("Choose to whom you pledge this.")
            continue
        try:
            drafts.add(_item(drafts, slot, form))
        except IllegalPledgeError as error:
            problems[slot] = str(error)
    for order in orders:
        if order.unit and (objection := drafts.objection([*orders[: orders.index(order)], order])):
            return problems | {f"orders.{order.unit.province}": objection}
    return problems


def _item(drafts: PledgeDrafts, slot: str, form: Form) -> dict[str, Any]:
    kind, _, value = form[slot].partition(":")
    item: dict[str, Any] = {"to": form[f"{slot}.to"], kind: value}
    if kind == "units_at_most" and re.fullmatch("[0-9]{1,3}", value):
        item[kind] = int(value)
    elif kind == "keep_out":
        board, names = drafts.view.position.board, [value]
        for typed in filter(None, map(str.strip, re.split("[,;\n]", form.get(f"{slot}.more", "")))):
            # "North Sea" is one province, and "PIC GAS" two.
            code = respelt_province(board, typed)
            names += [code] if code in board.provinces else [respelt_province(board, each) for each in typed.split()]
        item |= {kind: names, "until": form.get(f"{slot}.until", "")}
    return item
