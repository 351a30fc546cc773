"""Finds the JSON objects in a reply, and the values that they give an ask's fields."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from engine.fields import Field, FreeText
from engine.reading.claims import Claim
from engine.reading.cleaning import undecorated
from engine.reading.values import is_menu, read_value
from engine.text import storable

MAX_OBJECTS = 50

_WRAPPERS = ("answer", "final", "final_answer", "response", "result", "output", "decision")


class Repeated(list[Any]):
    """The different values of a key that stands more than once."""


def _members(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members: dict[str, Any] = {}
    for key, value in pairs:
        name = key.strip().lower()
        before = members.setdefault(name, value)
        if isinstance(before, Repeated):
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
    found: list[JsonObject] = []
    position = 0
    opening = re.compile(r'\{\s*"')
    for _ in range(MAX_OBJECTS):
        if not (match := opening.search(text, position)):
            break
        try:
            members, position = _DECODER.raw_decode(text, match.start())
        except (ValueError, RecursionError):
            position = match.end()
            continue
        for wrapper in _WRAPPERS:
            if isinstance(members.get(wrapper), dict):
                members = members | members[wrapper]
        found.append(JsonObject(members, match.start(), position))
    return found


def json_claims(field: Field, objects: list[JsonObject], text: str) -> Iterator[Claim]:
    for each in objects:
        if field.name not in each.members:
            continue
        given = each.members[field.name]
        words = storable(given if isinstance(given, str) else json.dumps(given, ensure_ascii=False))
        if given is None or isinstance(given, Repeated):
            found = None
        elif is_menu(field, words):
            continue
        else:
            found = read_value(field, words if isinstance(field, FreeText) else undecorated(words))
        yield Claim(found.value if found else None, words, each.start, each.end, each.span_of(field.name, text))


def json_error(text: str) -> str:
    """Why the first brace of `text` opens no object."""
    try:
        _DECODER.raw_decode(text, text.index("{"))
    except json.JSONDecodeError as error:
        return f" ({error.msg.removesuffix(' at')}, line {error.lineno})"
    except (ValueError, RecursionError):
        pass
    return ""
