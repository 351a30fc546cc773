"""Finds the JSON objects in a reply, and the values that they give an ask's fields."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from engine.fields import Essay, Field, FreeText
from engine.reading.claims import Claim
from engine.reading.cleaning import undecorated
from engine.reading.values import is_menu, read_value
from engine.text import storable

MAX_OBJECTS = 50

_WRAPPERS = ("answer", "final", "final_answer", "response", "result", "output", "decision")
_BRACE = re.compile(r"[{}]")
_OPENS_OBJECT = re.compile(r"""\{\s*+(?:["'“]|/[/*]|\w++ *+:)""")
_KEY_BEFORE = re.compile(r"""["'”] *:[\s\[]*\Z""")


class Repeated(list[Any]):
    """The different values of a key that stands more than once."""


def _members(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members: dict[str, Any] = {}
    for key, value in pairs:
        name = key.strip().lower()
        before = members.setdefault(name, value)
        if isinstance(before, Repeated) and before is not value:
            before.append(value)
        elif before != value:
            members[name] = Repeated([before, value])
    return members


# Models put raw line breaks in strings. Fractions stay as written, since 1.0 and 1 read differently.
_DECODER = json.JSONDecoder(strict=False, object_pairs_hook=_members, parse_float=str)


@dataclass(frozen=True)
class JsonObject:
    members: dict[str, Any]
    start: int
    end: int

    @property
    def reasoning(self) -> str:
        text = self.members.get("reasoning")
        return storable(text).strip() if isinstance(text, str) else ""

    def span_of(self, name: str, text: str) -> tuple[int, int]:
        """Where in `text` the member's value stands."""
        if key := re.compile(rf'"{name}"\s*:\s*', re.IGNORECASE).search(text, self.start, self.end):
            with suppress(ValueError):
                return key.end(), _DECODER.raw_decode(text, key.end())[1]
        return self.start, self.end


def json_objects(text: str) -> list[JsonObject]:
    """The whole objects that stand in no other, since one inside a broken object may be a fallback or an example."""
    found: list[JsonObject] = []
    position = depth = tries = 0
    while tries < MAX_OBJECTS and (brace := _BRACE.search(text, position)):
        start, position = brace.span()
        if depth or brace[0] == "}":
            depth = max(0, depth + (1 if brace[0] == "{" else -1))
        elif _OPENS_OBJECT.match(text, start):
            tries += 1
            depth = 1
            # Braces in the strings of a broken object upset the count, but its keys still show.
            if not _KEY_BEFORE.search(text, max(0, start - 80), start):
                with suppress(ValueError, RecursionError):
                    members, position = _DECODER.raw_decode(text, start)
                    found.append(JsonObject(_unwrapped(members), start, position))
                    depth = 0
    return found


def _unwrapped(members: dict[str, Any]) -> dict[str, Any]:
    inner = [pair for name in _WRAPPERS if isinstance(members.get(name), dict) for pair in members[name].items()]
    return _members([*members.items(), *inner])


def _as_words(given: Any) -> str:
    return storable(given if isinstance(given, str) else json.dumps(given, ensure_ascii=False))


def member_value(field: Field, given: Any) -> object:
    """What a member gives a field that holds one value, or None."""
    if given is None or isinstance(given, Repeated | dict):
        return None
    if isinstance(field, Essay):
        return storable(given).strip() if field.accepts(given) else None
    found = read_value(field, _as_words(given) if isinstance(field, FreeText) else undecorated(_as_words(given)))
    return found.value if found else None


def json_claims(field: Field, fields: Sequence[Field], objects: list[JsonObject], text: str) -> Iterator[Claim]:
    for each in objects:
        if field.name not in each.members:
            continue
        given = each.members[field.name]
        words = _as_words(given)
        if not isinstance(given, Repeated | dict) and is_menu(field, words):
            continue
        answered = {other.name for other in fields if member_value(other, each.members.get(other.name)) is not None}
        has_data = any(
            type(other) is int for name, other in each.members.items() if name not in {field.name, *answered}
        )
        span = each.span_of(field.name, text)
        yield Claim(member_value(field, given), words, each.start, each.end, span, in_record=has_data)


def json_error(text: str) -> str:
    """Why the first brace of `text` opens no object."""
    try:
        _DECODER.raw_decode(text, text.index("{"))
    except json.JSONDecodeError as error:
        return f" ({error.msg.removesuffix(' at')}, line {error.lineno})"
    except (ValueError, RecursionError):
        pass
    return ""
