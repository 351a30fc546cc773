"""Numbers and KEY=VALUE pairs, as typed after a flag or into a dialog."""

from collections.abc import Iterator, Sequence
from typing import Any

from engine.errors import UsageError, quoted
from engine.settings import Setting, whole_number
from squid_tui.sessions.params import parse_param


def number(name: str, text: str, low: int, high: int) -> int:
    value: int = Setting(name, None, whole_number(low, high), "").parse(text)
    return value


def pairs(flag: str, texts: Sequence[str]) -> Iterator[tuple[str, str]]:
    for text in texts:
        key, has_value, value = text.partition("=")
        if not (has_value and key.strip()):
            raise UsageError(f"{flag} {quoted(text)} is not KEY=VALUE.")
        yield key.strip(), value


def params(texts: Sequence[str]) -> dict[str, Any]:
    return {key: parse_param(value.strip()) for key, value in pairs("--param", texts)}


def varied(texts: Sequence[str]) -> dict[str, list[Any]]:
    """Commas part the values, except inside JSON. Folders of templates stay text, even one called 2."""
    found: dict[str, list[Any]] = {}
    for key, text in pairs("--vary", texts):
        parts = [each.strip() for each in text.split(",")]
        listed = parts if key == "templates" else parse_param(f"[{text}]")
        found.setdefault(key, []).extend(listed if isinstance(listed, list) else map(parse_param, parts))
    return found
