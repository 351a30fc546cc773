"""Reads the replies that are one document: an essay, or a JSON object because some field does not fit on a line."""

import re
import reprlib
from collections.abc import Sequence
from typing import Any

from engine.fields import (
    MAX_REASONING_CHARS,
    Choice,
    Essay,
    Field,
    Letters,
    ObjectItem,
    ObjectList,
    TextList,
    Values,
    WholeNumber,
)
from engine.reading.cleaning import blank_spans, undecorated
from engine.reading.objects import Repeated, json_error, json_objects, member_value
from engine.reading.result import Reading
from engine.reading.values import names_another
from engine.text import storable


def read_document(raw: str, fields: Sequence[Field]) -> Reading:
    required = [field.name for field in fields if not field.optional]
    key, telling = (required or [fields[0].name])[0], required[:1] or [field.name for field in fields]
    objects = json_objects(raw)
    last = next((each for each in reversed(objects) if any(name in each.members for name in telling)), None)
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
        read = [_value(field, each.members[field.name]) for each in given]
        singular = field.name.removesuffix("s")
        is_misnamed = last.members.get(singular) and all(other.name != singular for other in fields)
        is_missing = not given and (is_misnamed or not field.optional)
        if is_missing or any(not field.accepts(each) or each != read[0] for each in read):
            return Reading(None, f'"{field.name}" must be {field.expected}, given once.')
        after = undecorated(rest[given[-1].end :]) if given else ""
        if given and isinstance(field, Choice | WholeNumber) and names_another(field, read[0], after):
            return Reading(None, f'The rest of the reply leaves "{field.name}" in doubt; put nothing after the object.')
        values[field.name] = field.respelt(read[0]) if given else None
        if given:
            spans[field.name] = given[-1].span_of(field.name, raw)
    reasoning = last.reasoning or re.sub(r"```\w*\s*$", "", raw[: last.start].rstrip()).strip()
    return Reading(values, reasoning=reasoning[:MAX_REASONING_CHARS], spans=spans)


def _value(field: Field, given: Any) -> object:
    if isinstance(field, Letters):
        return _letters(given, field.recipients)
    if isinstance(field, ObjectList):
        return as_objects(given, field)
    return _items(given) if isinstance(field, TextList) else member_value(field, given)


def _items(given: Any) -> list[str] | None:
    items = re.split(r"[\n;,]", given) if isinstance(given, str) else given
    if type(items) is not list or not all(isinstance(item, str) for item in items):
        return None
    return [storable(item).strip() for item in items if item.strip()]


def as_objects(given: Any, field: ObjectList) -> list[ObjectItem]:
    """Whatever is given becomes items, so that a bad one costs the reply nothing else."""

    def flat(value: Any) -> Any:
        if not field.is_flat(value):
            return storable(reprlib.repr(value))
        return (
            list(map(storable, value)) if isinstance(value, list) else storable(value) if type(value) is str else value
        )

    def item(each: Any) -> ObjectItem:
        if isinstance(each, dict):
            return {storable(key): flat(value) for key, value in each.items() if value is not None}
        return storable(each if isinstance(each, str) else reprlib.repr(each))

    lists = given if isinstance(given, Repeated) else [given]
    items = [each for part in lists for each in (part if isinstance(part, list) else [part])]
    return [item(each) for each in items if each not in (None, {}, "")][: field.max_items]


def _letters(given: Any, recipients: Sequence[str]) -> dict[str, str] | None:
    """None if any message is not text, so that none is lost unnoticed."""
    if given == []:
        return {}
    if not isinstance(given, dict):
        return None
    letters, spelt = {}, {each.upper(): each for each in recipients}
    for recipient, said in given.items():
        # Two texts for one recipient, as a list or under a repeated key, are one letter.
        parts = [part for part in (said if isinstance(said, list) else [said]) if part not in (None, {})]
        if not all(isinstance(part, str) for part in parts):
            return None
        if text := "\n".join(part.strip() for part in parts).strip():
            name = storable(recipient).upper()
            letters[spelt.get(name, name)] = storable(text)
    return letters


def read_essay(raw: str, field: Essay) -> Reading:
    label = re.match(rf"\s*(?:[#*_ ]*{field.name}[*_ ]*[:\n][*_\s]*)?", raw, re.IGNORECASE)
    span = (label.end() if label else 0, len(raw.rstrip()))
    text: object = raw[slice(*span)]
    reasoning = ""
    for each in json_objects(raw):
        if field.name in each.members:
            text, span, reasoning = each.members[field.name], each.span_of(field.name, raw), each.reasoning
    if not field.accepts(text):
        return Reading(None, f"The {field.name} must be text of 1 to {field.under_words - 1} words.")
    return Reading({field.name: storable(str(text)).strip()}, None, reasoning[:MAX_REASONING_CHARS], {field.name: span})
