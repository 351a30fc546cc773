"""The typed fields that an ask wants filled in. Legal values are data, for screens and prompts alike."""

import dataclasses
import re
from collections.abc import Callable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass
from typing import Any, ClassVar

from engine.errors import listing

MAX_REASONING_CHARS = 20_000
# The most digits that a spreadsheet or a JSON reader keeps exactly.
MAX_NUMBER = 10**15 - 1

Values = dict[str, Any]


@dataclass(frozen=True, kw_only=True)
class Field:
    kind: ClassVar[str]
    # Its value does not fit on a line, so a model answers the whole ask as JSON.
    needs_json: ClassVar[bool] = False

    name: str
    optional: bool = False

    def __post_init__(self) -> None:
        # No reply could give any other: labels are read in small letters, and JSON replies use "reasoning".
        if not re.fullmatch(r"[a-z][a-z0-9_]*", self.name) or self.name == "reasoning":
            raise ValueError(f"Name the field {self.name!r} with a-z, 0-9 and _, and other than 'reasoning'.")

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

    def respelt(self, value: Any) -> Any:
        """A legal value as it is to be logged. A replay never calls this, so it may change between releases."""
        return value

    def with_words(self, value: Any, change: Callable[[str], str]) -> Any:
        """The value with `change` applied to whatever is its writer's own words, and its moves as they are."""
        return change(value) if isinstance(value, str) else value


def _is_no_move(item: object) -> bool:
    return False


def needs_json(fields: Sequence[Field]) -> bool:
    """An essay can be the whole reply only when nothing else is asked."""
    return any(field.needs_json or (isinstance(field, Essay) and len(fields) > 1) for field in fields)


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

    def with_words(self, value: Any, change: Callable[[str], str]) -> Any:
        return value


@dataclass(frozen=True, kw_only=True)
class WholeNumber(Field):
    """From `low` to `high`, both included."""

    kind = "number"

    low: int
    high: int

    def __post_init__(self) -> None:
        super().__post_init__()
        if not -MAX_NUMBER <= self.low <= self.high <= MAX_NUMBER:
            raise ValueError(f"The field {self.name!r} needs low <= high, both within ±{MAX_NUMBER:,}.")

    @property
    def expected(self) -> str:
        return f"a whole number from {self.low} to {self.high}"

    def accepts(self, value: object) -> bool:
        return type(value) is int and self.low <= value <= self.high

    def schema(self) -> dict[str, Any]:
        return {"type": "integer", "minimum": self.low, "maximum": self.high}


@dataclass(frozen=True, kw_only=True)
class Percent(WholeNumber):
    kind = "percent"

    low: int = dataclasses.field(default=0, init=False)
    high: int = dataclasses.field(default=100, init=False)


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


@dataclass(frozen=True, kw_only=True)
class Essay(Field):
    """Asked alone, the whole reply is its value."""

    kind = "essay"

    under_words: int

    @property
    def expected(self) -> str:
        return f"your own words, fewer than {self.under_words}"

    def accepts(self, value: object) -> bool:
        # The bound on characters covers scripts that do not space their words.
        is_text = isinstance(value, str) and len(value) < 20 * self.under_words
        return is_text and 0 < len(str(value).split()) < self.under_words

    def schema(self) -> dict[str, Any]:
        return {"type": "string"}


@dataclass(frozen=True, kw_only=True)
class TextList(Field):
    """The game judges each item, so that one bad item does not void the rest."""

    kind = "list"
    needs_json = True

    max_items: int = 200
    respell_item: Callable[[str], str] = dataclasses.field(default=str, compare=False)
    # Erasing a person keeps such items, and takes any other for their own words.
    is_move: Callable[[str], bool] = dataclasses.field(default=_is_no_move, compare=False)

    @property
    def expected(self) -> str:
        return "a list of strings"

    def accepts(self, value: object) -> bool:
        return isinstance(value, list) and len(value) <= self.max_items and all(type(item) is str for item in value)

    def schema(self) -> dict[str, Any]:
        return {"type": "array", "items": {"type": "string"}}

    def respelt(self, value: Any) -> Any:
        return value and list(map(self.respell_item, value))

    def with_words(self, value: Any, change: Callable[[str], str]) -> Any:
        return value and [item if self.is_move(item) else change(item) for item in value]


@dataclass(frozen=True, kw_only=True)
class Letters(Field):
    """Texts by recipient. The game judges each, so that one bad recipient does not void the rest."""

    kind = "letters"
    needs_json = True

    recipients: tuple[str, ...]
    max_items: int = 50

    @property
    def expected(self) -> str:
        return "an object from recipient to text"

    def accepts(self, value: object) -> bool:
        return (
            isinstance(value, dict)
            and len(value) <= self.max_items
            and all(type(key) is str and type(text) is str for key, text in value.items())
        )

    def with_words(self, value: Any, change: Callable[[str], str]) -> Any:
        return value and {name: change(text) for name, text in value.items()}

    def schema(self) -> dict[str, Any]:
        # A strict schema must require every key, so "no message" is null.
        text = {"anyOf": [{"type": "string"}, {"type": "null"}]}
        return {
            "type": "object",
            "properties": dict.fromkeys(self.recipients, text),
            "required": list(self.recipients),
            "additionalProperties": False,
        }


# An item that is no flat object is kept as text, for the game to refuse.
ObjectItem = dict[str, Any] | str


@dataclass(frozen=True, kw_only=True)
class ObjectList(Field):
    """Flat objects, whose values are text, whole numbers or lists of text. The game judges each item."""

    kind = "objects"
    needs_json = True

    # One for each shape, as a model is shown it.
    examples: tuple[str, ...]
    # For each shape, the JSON schema of each of its keys.
    shapes: tuple[Mapping[str, Any], ...] = dataclasses.field(compare=False)
    max_items: int = 50
    respell_item: Callable[[ObjectItem], ObjectItem] = dataclasses.field(default=copy, compare=False)
    # As in a TextList.
    is_move: Callable[[ObjectItem], bool] = dataclasses.field(default=_is_no_move, compare=False)

    @property
    def expected(self) -> str:
        return f"a list of objects like {listing(self.examples)}"

    @staticmethod
    def is_flat(value: object) -> bool:
        if isinstance(value, list):
            return all(type(each) is str for each in value)
        return type(value) is str or (type(value) is int and abs(value) <= MAX_NUMBER)

    def accepts(self, value: object) -> bool:
        def is_item(item: object) -> bool:
            if isinstance(item, dict):
                return all(type(key) is str and self.is_flat(each) for key, each in item.items())
            return type(item) is str

        return isinstance(value, list) and len(value) <= self.max_items and all(map(is_item, value))

    def schema(self) -> dict[str, Any]:
        shapes = [
            {"type": "object", "properties": dict(shape), "required": list(shape), "additionalProperties": False}
            for shape in self.shapes
        ]
        return {"type": "array", "items": {"anyOf": shapes}}

    def respelt(self, value: Any) -> Any:
        return value and list(map(self.respell_item, value))

    def with_words(self, value: Any, change: Callable[[str], str]) -> Any:
        def changed(item: ObjectItem) -> ObjectItem:
            return item if (text := change(str(item))) == str(item) else text

        return value and [item if self.is_move(item) else changed(item) for item in value]
