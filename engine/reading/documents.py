"""Reads the replies that are one document: a JSON object of lists and letters, or an essay."""

import re
from collections.abc import Sequence
from typing import Any

from engine.fields import MAX_REASONING_CHARS, Essay, Field, Letters, Values
from engine.reading.cleaning import blank_spans
from engine.reading.objects import json_error, json_objects
from engine.reading.result import Reading
from engine.text import storable


def read_document(raw: str, fields: Sequence[Field]) -> Reading:
    key = next(field.name for field in fields if not field.optional)
    objects = json_objects(raw)
    last = next((each for each in reversed(objects) if key in each.members), None)
    # A key outside every whole object belongs to a broken one, which may be the real answer.
    rest = blank_spans(raw, [(each.start, each.end) for each in objects])
    keys = rf"""["'](?:{"|".join(field.name for field in fields)})["']\s*:"""
    if last is None or re.search(keys, rest[last.end :], re.I) or re.search(rf"""{keys}\s*[\[{{"']""", rest, re.I):
        return Reading(None, f'The reply has no valid JSON object with the key "{key}"{json_error(rest)}.')

    values: Values = {}
    spans = {}
    for field in fields:
        given = [each for each in objects if each.members.get(field.name) not in (None, "")]
        if not field.optional:
            given = [each for each in objects if field.name in each.members]
        read = [(_letters if isinstance(field, Letters) else _items)(each.members[field.name]) for each in given]
        is_misnamed = not given and last.members.get(field.name.removesuffix("s"))
        if is_misnamed or any(not field.accepts(each) or each != read[0] for each in read):
            return Reading(None, f'"{field.name}" must be {field.expected}, given once.')
        values[field.name] = field.respelt(read[0]) if given else None
        if given:
            spans[field.name] = given[-1].span_of(field.name, raw)
    reasoning = last.reasoning or re.sub(r"```\w*\s*$", "", raw[: last.start].rstrip()).strip()
    return Reading(values, reasoning=reasoning[:MAX_REASONING_CHARS], spans=spans)


def _items(given: Any) -> list[str] | None:
    items = re.split(r"[\n;,]", given) if isinstance(given, str) else given
    if type(items) is not list or not all(isinstance(item, str) for item in items):
        return None
    return [storable(item).strip() for item in items if item.strip()]


def _letters(given: Any) -> dict[str, str] | None:
    """None if any message is not text, so that none is lost unnoticed."""
    if given == []:
        return {}
    if not isinstance(given, dict):
        return None
    letters = {}
    for recipient, said in given.items():
        # Two texts for one recipient, as a list or under a repeated key, are one letter.
        parts = [part for part in (said if isinstance(said, list) else [said]) if part not in (None, {})]
        if not all(isinstance(part, str) for part in parts):
            return None
        if text := "\n".join(part.strip() for part in parts).strip():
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
