"""Reads the TOML files that users write, and says what is wrong with one by its key."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from msgspec import inspect

from engine.errors import UsageError, listing, quoted, suggestion, unknown

MAX_BYTES = 1_000_000

T = TypeVar("T")

_TYPE_WORDS = {
    "str": "text in quotes",
    "int": "a whole number",
    "float": "a number",
    "decimal": "a number",
    "bool": "true or false",
    "array": "a list in [brackets]",
    "object": "a section",
}


@contextmanager
def blaming(place: object) -> Iterator[None]:
    """Puts the name of a file, or of a place in it, before any complaint."""
    try:
        yield
    except UsageError as error:
        raise UsageError(f"{place}: {error}") from None


def read_toml(path: Path) -> dict[str, Any]:
    # Most games start with no file to read.
    import tomllib

    try:
        if path.stat().st_size > MAX_BYTES:
            raise UsageError(f"{path} is larger than {MAX_BYTES:,} bytes.")
        return tomllib.loads(text := path.read_text("utf-8-sig"))
    except UnicodeDecodeError:
        raise UsageError(f"{path} is not UTF-8 text; save it as UTF-8.") from None
    except tomllib.TOMLDecodeError as error:
        raise UsageError(f"{path} is not valid TOML: {error}.{_lookalike(text, str(error))}") from None
    except (ValueError, RecursionError) as error:
        raise UsageError(f"{path} is not valid TOML: {error}.") from None
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}.") from None


def _lookalike(text: str, problem: str) -> str:
    """Text pasted from a page or a word processor has spaces, quotes and dashes that only look like TOML's."""
    place = re.search(r"at line (\d+), column (\d+)", problem)
    rest = text.split("\n")[int(place[1]) - 1][int(place[2]) - 1 :] if place else ""
    odd = next((each for each in rest if not each.isascii() and unicodedata.category(each)[0] in "ZCPS"), None)
    if odd is None:
        return ""
    name = unicodedata.name(odd, "unnamed").lower()
    return f" That line has the character U+{ord(odd):04X} ({name}); delete it, or type the plain one in its place."


def convert(table: dict[str, Any], struct_type: type[T]) -> T:
    """The table as a struct. Keys and keywords may be in any letter case. Call it within `blaming(path)`."""
    try:
        return msgspec.convert(_tidied(table, inspect.type_info(struct_type), ""), struct_type)
    except msgspec.ValidationError as error:
        problem, _, place = str(error).partition(" - at `$")
        raise UsageError(_in_plain_words(problem, place.strip(".`"))) from None


def _tidied(value: Any, expected: inspect.Type, place: str) -> Any:
    match expected, value:
        case inspect.Metadata(), _:
            return _tidied(value, expected.type, place)
        case inspect.UnionType(), _:
            for member in expected.types:
                value = _tidied(value, member, place)
        case inspect.StructType(), dict():
            return _tidied_section(value, {field.encode_name: field.type for field in expected.fields}, place)
        case inspect.DictType(), dict():
            return {key: _tidied(each, expected.value_type, f"{place}{key}.") for key, each in value.items()}
        case inspect.CollectionType(), list():
            return [_tidied(each, expected.item_type, place) for each in value]
        case inspect.LiteralType(), str():
            words = {str(word).lower(): word for word in expected.values}
            if (word := value.strip().lower()) not in words:
                raise UsageError(
                    f"{place[:-1]} cannot be {quoted(value)}{suggestion(value, words)}; use {listing(words)}."
                )
            return words[word]
    return value


def _tidied_section(section: dict[str, Any], fields: dict[str, inspect.Type], place: str) -> dict[str, Any]:
    tidy = {}
    for typed, value in section.items():
        key = typed.lower().replace("-", "_")
        if key not in fields:
            raise unknown(f"key in [{place[:-1]}]:" if place else "key", typed, fields)
        if key in tidy:
            raise UsageError(f"{place}{key} is given twice; give it once.")
        tidy[key] = _tidied(value, fields[key], f"{place}{key}.")
    return tidy


def _in_plain_words(problem: str, place: str) -> str:
    # msgspec counts a list's items from 0, and hides the keys of a free table.
    place = re.sub(r"\[(\d+)\]", lambda item: f" (item {int(item[1]) + 1})", place).replace("[...]", ".*")
    if missing := re.fullmatch(r"Object missing required field `(.+)`", problem):
        return f"{missing[1]} is missing{f' from {place}' if place else ''}; add it."
    if wrong := re.fullmatch(r"Expected `(.+?)`(.*?)(?:, got `(.+)`)?", problem):
        wanted = listing(dict.fromkeys(_TYPE_WORDS.get(name, name) for name in wrong[1].split(" | ") if name != "null"))
        bound = wrong[2].replace(">=", "at least").replace("<=", "at most").replace(">", "above")
        got = f", not {_TYPE_WORDS.get(wrong[3], f'a {wrong[3]}')}" if wrong[3] else ""
        return f"{place} must be {wanted}{bound}{got}."
    return f"{place}: {problem}." if place else f"{problem}."
