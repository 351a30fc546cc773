"""Reads a posted form: the body, and the value of each kind of field."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from typing import Any
from urllib.parse import parse_qsl

import msgspec
from aiohttp import web
from multidict import MultiDict

from engine.fields import Choice, Essay, Field, FreeText, Letters, Percent, TextList, Values, WholeNumber

MAX_BODY_BYTES = 1 << 20
MAX_FORM_FIELDS = 1000

Form = MultiDict[str]
Gettext = Callable[[str], str]


class FormError(Exception):
    """The page comes back with the typing kept, and each problem beside the input of that name."""

    def __init__(self, problems: Mapping[str, str]) -> None:
        super().__init__(problems)
        self.problems = dict(problems)


async def read_form(request: web.Request) -> Form:
    if (request.content_length or 0) > MAX_BODY_BYTES:
        raise web.HTTPRequestEntityTooLarge(MAX_BODY_BYTES, request.content_length or 0)
    try:
        text = (await request.read()).decode()
        pairs = parse_qsl(text, keep_blank_values=True, errors="strict", max_num_fields=MAX_FORM_FIELDS)
    except ValueError:
        raise web.HTTPBadRequest() from None
    # A browser sends each line break as CRLF.
    return MultiDict((name, value.replace("\r\n", "\n")) for name, value in pairs)


def read_fields(fields: Iterable[Field], form: Form, _: Gettext) -> Values:
    values, problems = {}, {}
    for field in fields:
        value = values[field.name] = _typed_value(field, form)
        if not (field.optional if value is None else field.accepts(value)):
            problems[field.name] = _problem(field, value, _)
    if problems:
        raise FormError(problems)
    return values


def _typed_value(field: Field, form: Form) -> Any:
    """None if it was left empty. Text that cannot be read is returned as it is, for the field to refuse."""
    text = form.get(field.name, "").strip()
    if isinstance(field, Letters):
        letters = {name: body for name in field.recipients if (body := form.get(f"{field.name}.{name}", "").strip())}
        return letters or (None if field.optional else {})
    if isinstance(field, TextList):
        lines = [line.strip() for each in form.getall(field.name, []) for line in each.split("\n") if line.strip()]
        return lines or (None if field.optional else [])
    if not text:
        return None
    if isinstance(field, WholeNumber):
        # An East Asian keyboard gives full-width digits.
        digits = unicodedata.normalize("NFKC", text).replace("−", "-")
        digits = digits.removesuffix("%").rstrip() if isinstance(field, Percent) else digits
        return int(digits) if re.fullmatch(r"[-+]?[0-9]{1,20}", digits) else text
    if isinstance(field, Choice | FreeText | Essay):
        return text
    try:
        return msgspec.json.decode(text)
    except (msgspec.DecodeError, RecursionError):
        return text


def too_long(text: str, limit: int, _: Gettext) -> str:
    return _("This has %(count)s characters; the limit is %(limit)s.") % {
        "count": f"{len(text):,}",
        "limit": f"{limit:,}",
    }


def _problem(field: Field, value: Any, _: Gettext) -> str:
    if isinstance(field, Choice):
        return _("Choose one of these.")
    if isinstance(field, WholeNumber):
        return _("Type a whole number from %(low)s to %(high)s.") % {"low": field.low, "high": field.high}
    if value is None:
        return _("Type an answer.")
    if isinstance(field, FreeText):
        return too_long(value, field.max_chars, _)
    return _("This must be %(expected)s.") % {"expected": field.expected}
