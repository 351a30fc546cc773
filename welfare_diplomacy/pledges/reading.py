"""The `pledges` field, and the reading of one of its items as a pledge that could be kept."""

import re
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from msgspec.structs import replace

from engine.errors import listing
from engine.fields import ObjectItem, ObjectList
from welfare_diplomacy.events import GLOBAL, Pledge, recipient_named
from welfare_diplomacy.rules import (
    MAX_ORDER_LENGTH,
    Board,
    IllegalOrderError,
    Phase,
    PhaseKind,
    Position,
    Season,
    Variant,
    parses,
    read_order,
    read_province,
    respelt,
    respelt_province,
)
from welfare_diplomacy.settings import Settings

_KEYS = {"keep_out": {"to", "keep_out", "until"}, "order": {"to", "order"}, "units_at_most": {"to", "units_at_most"}}
_EXAMPLES = (
    '{"to": RECIPIENT, "keep_out": [PROVINCE], "until": PHASE}',
    '{"to": ..., "order": ORDER}',
    '{"to": ..., "units_at_most": NUMBER}',
    '{"release": ID}',
)


class IllegalPledgeError(ValueError):
    """The message is one sentence for the pledge's author."""


def pledges_field(board: Board, recipients: Sequence[str]) -> ObjectList:
    text = {"type": "string"}
    to = text | {"enum": list(recipients)}
    shapes: tuple[Mapping[str, Any], ...] = (
        {"to": to, "keep_out": {"type": "array", "items": text}, "until": {"anyOf": [text, {"type": "null"}]}},
        {"to": to, "order": text},
        {"to": to, "units_at_most": {"type": "integer"}},
        {"release": text},
    )
    return ObjectList(
        name="pledges",
        optional=True,
        examples=_EXAMPLES,
        shapes=shapes,
        respell_item=partial(_respelt, board),
        is_move=partial(_is_move, board),
    )


def _is_move(board: Board, item: ObjectItem) -> bool:
    """It holds only orders, numbers, and short codes such as a power, a province or a phase."""
    if isinstance(item, str) or not item.keys() <= {"release"}.union(*_KEYS.values()):
        return False
    texts = (str(each) for value in item.values() for each in (value if isinstance(value, list) else [value]))
    return all(re.fullmatch(r"\s*\S{0,16}\s*", text) or parses(board, text) for text in texts)


def _respelt(board: Board, item: ObjectItem) -> ObjectItem:
    if isinstance(item, str):
        return item
    if isinstance(order := item.get("order"), str):
        item = item | {"order": respelt(board, order)}
    if isinstance(names := item.get("keep_out"), str):
        names = [name for name in re.split(r"\s*[,;]\s*", names) if name]
    if isinstance(names, list):
        item = item | {"keep_out": [respelt_province(board, name) for name in names]}
    if isinstance(count := item.get("units_at_most"), str) and re.fullmatch(r"[0-9]{1,3}(\.0)?", count):
        item = item | {"units_at_most": int(float(count))}
    return item


def read_pledge(
    item: ObjectItem, position: Position, settings: Settings, sender: str, recipients: Sequence[str], round: int
) -> Pledge:
    """Raises IllegalPledgeError, and nothing else whatever the item. The pledge has no id yet."""
    kinds = [] if isinstance(item, str) else [kind for kind in _KEYS if kind in item]
    if isinstance(item, str) or len(kinds) != 1:
        raise IllegalPledgeError('A pledge is an object with "to" and one of "keep_out", "order" and "units_at_most".')
    if stray := sorted(item.keys() - _KEYS[kinds[0]]):
        raise IllegalPledgeError(f"A pledge with {kinds[0]} takes no {stray[0][:30]!r}.")
    recipient = recipient_named(str(item.get("to")).strip().upper())
    if recipient not in recipients:
        raise IllegalPledgeError(f"You can pledge only to {listing(recipients)}.")
    now, variant = position.phase, Variant(settings.variant)
    pledge = Pledge("", str(now), round, sender, recipient, until=str(now))
    try:
        if "order" in item:
            return replace(pledge, order=_order(item["order"], position, sender, variant))
        if "keep_out" in item:
            provinces = _provinces(item["keep_out"], position.board)
            return replace(pledge, keep_out=provinces, until=str(_until(item.get("until"), now, settings.last_year)))
    except IllegalOrderError as error:
        raise IllegalPledgeError(str(error)) from None
    most = _most_units(item["units_at_most"], position, sender, variant)
    return replace(pledge, units_at_most=most, until=str(winter_of(now.year)))


def winter_of(year: int) -> Phase:
    return Phase(year, Season.WINTER, PhaseKind.ADJUSTMENT)


def _order(text: object, position: Position, power: str, variant: Variant) -> str:
    if isinstance(text, str) and (order := read_order(position, power, text, variant, respell=False)).unit:
        return str(order)
    raise IllegalPledgeError("Pledge one order for one unit.")


def _provinces(names: object, board: Board) -> tuple[str, ...]:
    if not names or not isinstance(names, list):
        raise IllegalPledgeError("Name the provinces to keep out of, as a list.")
    return tuple(sorted({read_province(board, name[:MAX_ORDER_LENGTH]) for name in names}))


def _until(given: object, now: Phase, last_year: int) -> Phase:
    text = str(given or now).strip().upper()
    # A year alone lasts to its end, and a season alone means its moves.
    if found := re.fullmatch(r"(S|SPRING|F|FALL|W|WINTER|) ?([0-9]{4})", text):
        text = f"{text[0]}{found[2]}M" if text[0] in "SF" else f"W{found[2]}A"
    try:
        until = Phase.parse(text)
    except ValueError:
        raise IllegalPledgeError(f"until must be a phase, such as F{now.year}M.") from None
    if until.rank < now.rank:
        raise IllegalPledgeError(f"{until} is past.")
    if until.year > last_year:
        raise IllegalPledgeError(f"The game ends with {winter_of(last_year)}.")
    if until == now and now.season is Season.WINTER:
        # It could not be broken, and would count as kept.
        raise IllegalPledgeError("Nothing moves in winter, so pledge to keep out until a later phase.")
    return until


def _most_units(count: object, position: Position, power: str, variant: Variant) -> int:
    if type(count) is not int or not 0 <= count <= len(position.board.centres):
        raise IllegalPledgeError(f"units_at_most must be a whole number from 0 to {len(position.board.centres)}.")
    fewest = len(position.units[power])
    if position.phase.season is Season.WINTER:
        fewest = min(fewest, len(position.centres[power]))
    if variant is not Variant.WELFARE and count < fewest:
        raise IllegalPledgeError(f"In this variant you cannot choose to have fewer than {fewest} units.")
    return count


def as_item(pledge: Pledge) -> dict[str, Any]:
    """The item that reads as this pledge."""
    terms: dict[str, Any] = {"keep_out": list(pledge.keep_out), "until": pledge.until}
    return {"to": pledge.recipient} | (terms if pledge.keep_out else {pledge.kind: getattr(pledge, pledge.kind)})


def next_id(pledge: Pledge, earlier: Sequence[Pledge]) -> str:
    """Such as FI2, France's second to Italy. One count for all would betray private pledges by its gaps."""
    number = 1 + sum((each.sender, each.recipient) == (pledge.sender, pledge.recipient) for each in earlier)
    return f"{pledge.sender[0]}{'' if pledge.recipient == GLOBAL else pledge.recipient[0]}{number}"
