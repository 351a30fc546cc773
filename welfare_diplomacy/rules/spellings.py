"""Rewrites customary spellings of orders into ones that the grammar knows.

A stored session is replayed through the grammar, which must go on refusing whatever it once refused. So further
spellings belong here, where an order is rewritten before its answer is logged.
"""

import re
from contextlib import suppress
from functools import lru_cache

from welfare_diplomacy.rules.board import Board
from welfare_diplomacy.rules.grammar import parse
from welfare_diplomacy.rules.orders import MAX_ORDER_LENGTH, IllegalOrderError
from welfare_diplomacy.rules.words import FILLER, PLACE, UNIT, Token, read_province, tokenise

_FROM, _WITH = "F", "I"
_WORDS = {
    Token(UNIT, "F"): "fl, flt, navy",
    Token("H"): "hld, xxx, remain, remains, stand fast, stands fast, stay put, stays put",
    Token("-"): "mv, mov, go, goes, advance, advances, march, marches, sail, sails, toward, towards",
    Token("S"): "spt, supt, suppt",
    Token("C"): "cv, cvy, conv, transport, transports, carries, ferries",
    Token("V"): "convoyed, is convoyed, vc, through",
    Token("R"): "ret, retr, rtr, withdraw, withdraws",
    Token("D"): "dis, disb, dsb, disbanded, rem, removed, otb, off the board",
    Token("B"): "bld, built, raise",
    Token(_FROM): "from",
    Token(_WITH): "by, with, using",
    Token(FILLER): "of, its, new, unit, will",
}
_PLACES = {
    "ADR": "ADS",
    "BAL": "BLT",
    "BLA": "BLK",
    "CON": "Istanbul",
    "EAS": "EMD, E Med",
    "ENG": "ENC, CHA, CHN",
    "HEL": "HLG, HGB",
    "HOL": "Netherlands",
    "LVP": "LVPL",
    "MAO": "MATL, Mid Atl",
    "NAF": "N Africa",
    "NAO": "NATL, N Atlantic",
    "NTH": "N Sea",
    "RUM": "Roumania",
    "SEV": "SEB",
    "SKA": "SKG",
    "TYR": "TYO, TYA, Tirol",
    "TYS": "TYRS, Tyr Sea",
    "WES": "WMD, W Med",
}

# Patterns over the signs of tokens, as in the grammar, each with its usual spelling.
_UNIT, _TARGET, _TO = "(?P<unit>U?P)", "N?(?P<target>U?P)", "(?P<to>P)"
_HELPS = "(?P<verb>[SC])"
_HELPED = "{unit} {verb} {target} - {to}"
_FORMS = [
    (re.compile(f"-?N?{pattern}"), spelling)
    for pattern, spelling in [
        (f"{_UNIT}{_TO}", "{unit} - {to}"),
        (f"{_UNIT}{_TO}V", "{unit} - {to} VIA"),
        (f"(?P<kind>U?)-+{_TO}F{_UNIT}", "{kind} {unit} - {to}"),
        (f"(?P<kind>U)-*F(?P<unit>P)-+{_TO}", "{kind} {unit} - {to}"),
        (f"(?P<unit>UP)C-*{_TO}", "{unit} - {to} VIA"),
        (f"{_UNIT}-+{_TO}(?:C|[VI]U?P)", "{unit} - {to} VIA"),
        (f"{_UNIT}{_HELPS}{_TARGET}{_TO}", _HELPED),
        (f"{_UNIT}{_HELPS}{_TO}F{_TARGET}", _HELPED),
        (f"{_UNIT}{_HELPS}(?:-*N?U)?-+{_TO}[FI]{_TARGET}", _HELPED),
        (f"{_HELPS}-?{_TARGET}-+{_TO}[FIV]{_UNIT}", _HELPED),
        (f"{_UNIT}S-?H{_TARGET}", "{unit} S {target}"),
        (f"S{_TARGET}(?:-?H)?I{_UNIT}", "{unit} S {target}"),
        (f"{_UNIT}R-?D", "{unit} D"),
    ]
]
_NUMBERED = re.compile(r"^\s*\d{1,2}[.)]")
_JOINED_VERB = re.compile(r"\b([SC])([AFH])\b", re.IGNORECASE)
_JOINED_COAST = re.compile(r"(?<=[A-Z]{3})[- ]?([NSEW])\.?C\b", re.IGNORECASE)
# "(S)" may be a coast or a support, and "PAR, BUR" two units.
_TWO_MEANINGS = re.compile(r"\(\s*S\s*\)\s*\w|[,;]", re.IGNORECASE)


def respelt(board: Board, text: str) -> str:
    """`text` itself if the grammar knows it, or if it has no one meaning."""
    if len(text) > MAX_ORDER_LENGTH or parses(board, text) or _TWO_MEANINGS.search(text):
        return text
    plain = _JOINED_VERB.sub(r"\1 \2", _JOINED_COAST.sub(r"/\1C", _NUMBERED.sub("", text)))
    with suppress(IllegalOrderError):
        tokens = tokenise(board, plain, _more_words(board))
        return next((each for each in _spellings(board, tokens) if parses(board, each)), text)
    return text


def respelt_province(board: Board, text: str) -> str:
    """Its code, or `text` itself if it names no one province."""
    with suppress(IllegalOrderError):
        return read_province(board, text[:MAX_ORDER_LENGTH], _more_words(board))
    return text


def _spellings(board: Board, tokens: list[Token]) -> list[str]:
    signs = "".join(token.sign for token in tokens)
    spellings = []
    for form, spelling in _FORMS:
        if found := form.fullmatch(signs):
            parts = {name: _spelt(tokens[slice(*found.span(name))]) for name in found.groupdict()}
            # "F NTH C BEL" is a convoy that lacks its army, and "A PAR - BUR with MAR" a supported move.
            by_land = signs.endswith(("IP", "IUP", "VP", "VUP")) and tokens[-1].value not in board.seas
            if not (spelling.endswith("VIA") and (parts["unit"].startswith("F ") or by_land)):
                spellings.append(spelling.format(**parts).strip())
    # With "from" or "with" left out, the places of any other order could change their parts.
    if _WITH not in signs and not re.search("PN?U?-*F", signs.rpartition("S" if "S" in signs else "C")[2]):
        spellings.append(_spelt([token for token in tokens if token.sign != _FROM]))
    return spellings


def _spelt(tokens: list[Token]) -> str:
    return " ".join(token.value or {"V": "VIA", "W": "WAIVE"}.get(token.sign, token.sign) for token in tokens)


def parses(board: Board, text: str) -> bool:
    try:
        parse(board, text)
    except IllegalOrderError:
        return False
    return True


@lru_cache(maxsize=16)
def _more_words(board: Board) -> tuple[tuple[Token, str], ...]:
    places = {Token(PLACE, code): names for code, names in _PLACES.items() if code in board.provinces}
    return tuple((_WORDS | places).items())
