"""Finds what the text of an order says, before any position is consulted."""

import re
from functools import lru_cache
from typing import NamedTuple

from welfare_diplomacy.rules.board import Board
from welfare_diplomacy.rules.orders import Action, IllegalOrderError
from welfare_diplomacy.rules.units import UnitKind, province_of
from welfare_diplomacy.rules.words import PLACE, UNIT, Token, tokenise


class Mention(NamedTuple):
    """A unit as the text names it, rightly or not."""

    kind: UnitKind | None
    province: str
    location: str


class Draft(NamedTuple):
    action: Action
    unit: Mention | None = None
    target: Mention | None = None
    destination: str | None = None
    via_convoy: bool = False


# Patterns over the signs of tokens: N a power, U a unit type, P a place, V "via convoy", else an action.
_UNIT = "N?(?P<unit>U?P)"
_TARGET = "N?(?P<target>U?P)"
_TO = "-*(?P<to>P)"
_JOURNEY = "(?P<early>V)?(?P<over>(?:-+P)*?)-+(?P<to>P)(?P<via>V(?:-?P)*)?"
_FORMS = [
    (action, re.compile(f"-?N?(?:{pattern})"))
    for action, pattern in [
        (Action.MOVE, f"{_UNIT}{_JOURNEY}"),
        (Action.SUPPORT, f"{_UNIT}S{_TARGET}(?:-?H|{_JOURNEY})?"),
        (Action.SUPPORT, f"{_UNIT}SH{_TARGET}"),
        (Action.SUPPORT, f"{_UNIT}S-{_TARGET}{_JOURNEY}"),
        (Action.HOLD, f"{_UNIT}-?H"),
        (Action.HOLD, f"H{_UNIT}"),
        (Action.CONVOY, f"{_UNIT}C{_TARGET}{_JOURNEY}"),
        (Action.RETREAT, f"{_UNIT}R{_TO}"),
        (Action.RETREAT, f"R{_UNIT}{_TO}"),
        (Action.DISBAND, f"{_UNIT}-?D"),
        (Action.DISBAND, f"D{_UNIT}"),
        (Action.BUILD, f"{_UNIT}B"),
        (Action.BUILD, f"B{_UNIT}"),
        (Action.WAIVE, "W"),
    ]
]
_HINTS = {
    "S": "A support names one unit and its move, if any, as in A MAR S A PAR - BUR or A MAR S A PAR.",
    "C": "A convoy names the fleet, the army and its destination, as in F NTH C A LON - BEL.",
    "R": "A retreat names one unit and where it goes, as in A MUN R KIE.",
    "B": "A build names one new unit and its home centre, as in A PAR B.",
    "D": "A disband names one unit, as in A MUN D.",
    "H": "A hold names one unit, as in A PAR H.",
    "-": "A move names one unit and one destination, as in A PAR - BUR.",
}
_GENERAL_HINT = "An order names one unit and what it does, as in A PAR H or A PAR - BUR."


@lru_cache(maxsize=16384)
def parse(board: Board, text: str) -> Draft:
    tokens = tokenise(board, text)
    signs = "".join(token.sign for token in tokens)
    for action, form in _FORMS:
        if found := form.fullmatch(signs):
            parts = {name: tokens[slice(*found.span(name))] for name, part in found.groupdict().items() if part}
            return _draft(board, action, parts)
    raise IllegalOrderError(next((hint for sign, hint in _HINTS.items() if sign in signs), _GENERAL_HINT))


def _draft(board: Board, action: Action, parts: dict[str, list[Token]]) -> Draft:
    route = parts.get("over", []) + parts.get("via", [])
    if any(token.sign == PLACE and token.value not in board.seas for token in route):
        raise IllegalOrderError("A unit makes one move a turn, and only a convoy's seas can be named on its way.")
    return Draft(
        action,
        _mention(parts["unit"]) if "unit" in parts else None,
        _mention(parts["target"]) if "target" in parts else None,
        parts["to"][0].value if "to" in parts else None,
        via_convoy=bool(route) or "early" in parts,
    )


def _mention(tokens: list[Token]) -> Mention:
    location = tokens[-1].value
    return Mention(UnitKind(tokens[0].value) if tokens[0].sign == UNIT else None, province_of(location), location)
