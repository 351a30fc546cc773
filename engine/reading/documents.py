"""Reads the replies that are one document: a JSON object of lists and letters, or an essay."""

import re
from collections.abc import Sequence
from typing import Any

from engine.fields import MAX_REASONING_CHARS, Essay, Field, Letters, Values
from engine.reading.objects import json_error, json_objects
from engine.reading.result import Reading
from engine.text import storable


def read_document(raw: str, fields: Sequence[Field]) -> Reading:
    key = next(field.name for field in fields if not field.optional)
    last = next((each for each in reversed(json_objects(raw)) if key in each.members), None)
    # A broken object after a whole one is the real answer, and the whole one a draft or an example.
    rest = raw[last.end :] if last else raw
    if last is None or re.search(rf"""["']{key}["']\s*:""", rest, re.IGNORECASE):
        return Reading(None, f'The reply has no valid JSON object with the key "{key}"{json_error(rest)}.')

    values: Values = {}
    for field in fields:
        given = last.members.get(field.name)
        value = _letters(given) if isinstance(field, Letters) else _items(given)
        if not (field.accepts(value) or field.optional):
            return Reading(None, f'"{field.name}" must be {field.expected}, given once.')
        values[field.name] = value if field.accepts(value) else None
    reasoning = last.reasoning or re.sub(r"```\w*\s*$", "", raw[: last.start].rstrip()).strip()
    spans = {name: last.span_of(name, raw) for name, value in values.items() if value is not None}
    return Reading(values, reasoning=reasoning[:MAX_REASONING_CHARS], spans=spans)


def _items(given: Any) -> list[str] | None:
    items = re.split(r"[\n;,]", given) if isinstance(given, str) else given
    if type(items) is not list or not all(isinstance(item, str) for item in items):
        return None
    return [storable(item).strip() for item in items if item.strip()]


def _letters(given: Any) -> dict[str, str] | None:
    if given == []:
        return {}
    if not isinstance(given, dict):
        return None
    letters = {}
    for recipient, said in given.items():
        # Two texts for one recipient, as a list or under a repeated key, are one letter.
        parts = said if isinstance(said, list) else [said]
        if text := "\n".join(part.strip() for part in parts if isinstance(part, str)).strip():
            letters[storable(recipient).upper()] = storable(text)
    return letters


def read_essay(raw: str, field: Essay) -> Reading:
    label = re.match(rf"\s*(?:[#*_ ]*{field.name}[*_ ]*[:\n][*_\s]*)?", raw, re.IGNORECASE)
    span = (label.end() if label else 0, len(raw.rstrip()))
    text: object = raw[slice(*span)]
    for each in json_objects(raw):
        if field.name in each.members:
            text, span = each.members[field.name], each.span_of(field.name, raw)
    if not field.accepts(text):
        return Reading(None, f"The {field.name} must be text of 1 to {field.under_words - 1} words.")
    return Reading({field.name: storable(str(text)).strip()}, spans={field.name: span})
