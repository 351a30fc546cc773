"""Reads one cell. A value from the store and its text in a CSV file, even after a spreadsheet, come out the same."""

import json
import math
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from engine.errors import listing
from engine.text import visible
from squid_tui.exports.writers import looks_like_formula

# How R, pandas and spreadsheets spell an empty cell.
_EMPTY = {"", "na", "n/a", "#n/a", "<na>", "nan", "null"}
_TRUTHS = {"true": 1.0, "yes": 1.0, "false": 0.0, "no": 0.0}
_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?", re.IGNORECASE | re.ASCII)
# Digits in threes, as French, Nordic and Swiss spreadsheets write them. No such mark is ever a decimal one.
_GROUPED = re.compile(r"\s*[+−-]?[1-9][0-9]{0,2}([ \u00a0\u2009\u202f'\u2019][0-9]{3})+([.,][0-9]+)?\s*")
LARGEST = 1e15


@dataclass(frozen=True)
class Kind:
    """`read` is given a value that is not empty, and raises ValueError if it is not `valid`."""

    valid: str
    read: Callable[[Any], Any]
    is_number: bool = False
    # A name may be any text at all, even "NA".
    is_name: bool = False

    def __call__(self, value: Any) -> Any:
        if isinstance(value, str):
            value = visible(value).strip()
            if value.startswith("'") and looks_like_formula(value[1:]):
                value = value[1:].strip()
            if not value or (not self.is_name and value.lower() in _EMPTY):
                return None
        return None if value is None else self.read(value)


def ungrouped(text: str) -> str:
    return re.sub(r"[\s'\u2019]", "", text) if _GROUPED.fullmatch(text) else text


def _number(value: Any) -> float:
    if isinstance(value, str) and not _NUMBER.fullmatch(value := ungrouped(value).replace("−", "-")):
        raise ValueError(value)
    if not abs(number := float(value)) <= LARGEST:
        raise ValueError(value)
    return number


def _text(value: Any) -> str:
    """A frame holds a column of whole numbers as floats once one is missing."""
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def number(valid: str, low: float = -math.inf, high: float = math.inf, *, whole: bool = False) -> Kind:
    def read(value: Any) -> float:
        found = _number(value)
        if not low <= found <= high or (whole and not found.is_integer()):
            raise ValueError(value)
        return found

    return Kind(valid, read, is_number=True)


def one_of(*words: str) -> Kind:
    return Kind(listing(words), lambda value: words[words.index(_text(value).lower())])


def _flag(value: Any) -> float:
    found = _TRUTHS.get(str(value).lower())
    return (0.0, 1.0)[(0, 1).index(_number(value) if found is None else found)]


def _seed(value: Any) -> int:
    """Exact, however long."""
    return int(value if isinstance(value, int) else ungrouped(_text(value)).removesuffix(".0"))


def _json(value: Any) -> Any:
    try:
        return json.loads(value) if isinstance(value, str) else value
    except RecursionError:
        raise ValueError(value) from None


def _shares(value: Any) -> tuple[float | None, ...]:
    if not isinstance(items := _json(value), list):
        raise ValueError(value)
    return tuple(map(SHARE, items))


def _words(value: Any) -> tuple[str, ...]:
    if not isinstance(items := _json(value), list):
        raise ValueError(value)
    return tuple(str(each).lower() for each in items)


def _mapping(value: Any) -> dict[str, Any]:
    if not isinstance(found := _json(value), dict):
        raise ValueError(value)
    return found


def _setting(value: Any) -> Any:
    with suppress(ValueError):
        found = _number(value)
        return int(found) if found.is_integer() else found
    return _text(value)


def _param(value: Any) -> Any:
    """As `export` writes it to a CSV file."""
    return json.dumps(value, ensure_ascii=False) if isinstance(value, dict | list) else _setting(value)


NAME = Kind("text", _text, is_name=True)
TEXT = Kind("text", _text)
# Someone's own column of that name may be a flag.
REASON = Kind("text", lambda value: None if _text(value).lower() in ("0", "0.0", "no", "false") else _text(value))
LOWER = Kind("text", lambda value: _text(value).lower())
UPPER = Kind("text", lambda value: _text(value).upper())
SETTING = Kind("text or a number", _setting)
PARAM = Kind("text or a number", _param)
SEED = Kind("a whole number", _seed)
FLAG = Kind("0 or 1", _flag, is_number=True)
NUMBER = number("a number")
FLAG_OR_NUMBER = Kind("a number", lambda value: _number(_TRUTHS.get(str(value).lower(), value)), is_number=True)
AMOUNT = number("a number from 0 up", 0)
SHARE = number("a number from 0 to 1", 0, 1)
ORDINAL = number("a whole number from 1 to 1,000", 1, 1000, whole=True)
SHARES = Kind("a JSON list of numbers from 0 to 1", _shares)
WORDS = Kind("a JSON list", _words)
MAPPING = Kind("a JSON object", _mapping)
# Only whether the cell is filled matters, and its text is not kept.
FILLED = Kind("anything", lambda _: 1.0, is_number=True, is_name=True)
