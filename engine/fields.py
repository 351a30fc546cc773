"""The typed fields that an ask wants filled in. Legal values are data, for screens and prompts alike."""

from dataclasses import dataclass
from typing import Any, ClassVar

from engine.errors import listing

MAX_REASONING_CHARS = 20_000

Values = dict[str, Any]


@dataclass(frozen=True, kw_only=True)
class Field:
    kind: ClassVar[str]

    name: str
    optional: bool = False

    @property
    def label(self) -> str:
        return self.name.upper()

    @property
    def expected(self) -> str:
        """The legal values, in words."""
        raise NotImplementedError

    def accepts(self, value: object) -> bool:
        raise NotImplementedError

    def schema(self) -> dict[str, Any]:
        raise NotImplementedError


@dataclass(frozen=True)
class Option:
    value: str
    meaning: str = ""


@dataclass(frozen=True, kw_only=True)
class Choice(Field):
    kind = "choice"

    options: tuple[Option, ...]

    @property
    def values(self) -> list[str]:
        return [option.value for option in self.options]

    @property
    def expected(self) -> str:
        return listing(self.values)

    def accepts(self, value: object) -> bool:
        return value in self.values

    def schema(self) -> dict[str, Any]:
        return {"type": "string", "enum": self.values}


@dataclass(frozen=True, kw_only=True)
class Percent(Field):
    kind = "percent"

    @property
    def expected(self) -> str:
        return "a whole number from 0 to 100"

    def accepts(self, value: object) -> bool:
        return type(value) is int and 0 <= value <= 100

    def schema(self) -> dict[str, Any]:
        return {"type": "integer", "minimum": 0, "maximum": 100}


@dataclass(frozen=True, kw_only=True)
class FreeText(Field):
    kind = "text"

    max_chars: int = 1000

    @property
    def expected(self) -> str:
        return f"your own words, at most {self.max_chars:,} characters"

    def accepts(self, value: object) -> bool:
        return isinstance(value, str) and 0 < len(value) <= self.max_chars

    def schema(self) -> dict[str, Any]:
        return {"type": "string"}
