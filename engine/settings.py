"""Typed settings: a game declares them as dataclass fields, and users type them as KEY=VALUE."""

import dataclasses
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

from engine.errors import UsageError, listing, quoted, suggestion, unknown
from engine.text import one_line

SettingsT = TypeVar("SettingsT")


@dataclass(frozen=True)
class Domain:
    """The values of one setting. `parse` raises ValueError on any other."""

    valid: str
    parse: Callable[[str], Any]
    keywords: tuple[str, ...] = ()
    is_prose: bool = False


def one_of(*keywords: str, otherwise: Domain | None = None) -> Domain:
    def parse(text: str) -> Any:
        if text.lower() in keywords:
            return text.lower()
        if otherwise is None:
            raise ValueError(text)
        return otherwise.parse(text)

    return Domain(listing([*keywords, otherwise.valid] if otherwise else keywords), parse, keywords)


def any_of(*keywords: str) -> Domain:
    """`none`, or keywords joined by +. They are kept in the order declared, so that one set has one spelling."""

    def parse(text: str) -> str:
        chosen = {part.strip() for part in text.lower().split("+")}
        if chosen != {"none"} and not chosen <= set(map(str.lower, keywords)):
            raise ValueError(text)
        return "+".join(keyword for keyword in keywords if keyword.lower() in chosen) or "none"

    return Domain(f"none, or any of {listing(keywords, 'and')}, joined by +", parse, ("none", *keywords))


def whole_number(low: int, high: int) -> Domain:
    def parse(text: str) -> int:
        if not low <= (number := int(text)) <= high:
            raise ValueError(text)
        return number

    return Domain(f"a whole number from {low:,} to {high:,}", parse)


def probability() -> Domain:
    def parse(text: str) -> float:
        if not 0 <= (number := float(text)) <= 1:
            raise ValueError(text)
        return abs(number)

    return Domain("a number from 0 to 1, such as 0.25", parse)


def sentence(max_chars: int) -> Domain:
    def parse(text: str) -> str:
        if len(text) > max_chars:
            raise ValueError(text)
        return one_line(text)

    return Domain(f"a sentence of at most {max_chars} characters", parse, is_prose=True)


def setting(default: Any, domain: Domain, about: str, *, added_later: bool = False, after: str | None = None) -> Any:
    """A setting that a released game gains is `added_later`, and its default is how the game played without it.

    It stays out of the fingerprint while it has that default, so stored sessions are still known.
    `after` lists it behind an inherited setting, rather than last.
    """
    metadata = {"domain": domain, "about": about, "added_later": added_later, "after": after}
    return dataclasses.field(default=default, metadata=metadata)


def implied(settings_type: type) -> dict[str, Any]:
    """The values that a session has for the settings that were added after it was played."""
    return {field.name: field.default for field in dataclasses.fields(settings_type) if field.metadata["added_later"]}


@dataclass(frozen=True)
class Setting:
    key: str
    default: Any
    domain: Domain
    about: str

    def parse(self, text: str) -> Any:
        try:
            return self.domain.parse(text.strip())
        except ValueError:
            hint = suggestion(text, self.domain.keywords)
            raise UsageError(f"{self.key} cannot be {quoted(text)}{hint}; use {self.domain.valid}.") from None


def declared(settings_type: type) -> dict[str, Setting]:
    found: list[Setting] = []
    for field in dataclasses.fields(settings_type):
        after = field.metadata["after"]
        place = [each.key for each in found].index(after) + 1 if after else len(found)
        found.insert(place, Setting(field.name, field.default, field.metadata["domain"], field.metadata["about"]))
    return {each.key: each for each in found}


def find_setting(settings_type: type, key: str) -> Setting:
    known = declared(settings_type)
    if (found := known.get(key.strip().lower().replace("-", "_"))) is None:
        raise unknown("setting", key, known)
    return found


def parse_settings(settings_type: type[SettingsT], typed: Mapping[str, str]) -> SettingsT:
    chosen = [(find_setting(settings_type, key), text) for key, text in typed.items()]
    return settings_type(**{found.key: found.parse(text) for found, text in chosen})
