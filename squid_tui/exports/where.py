"""`--where COLUMN=V1,V2`: reads a filter, tests values against it, and says what is wrong with it."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from difflib import get_close_matches
from typing import Any, get_args

from engine.condition import BUILT_IN
from engine.errors import UsageError, listing, quoted
from engine.records import AttemptOutcome, Failure, Purpose, SeatKind, Status

SETTING_PREFIX, PARAM_PREFIX = "setting_", "param_"
MAX_FILTER_CHARS = 100_000

# Filters as typed, or by column the value or values to keep. A column that ends in "!" drops them instead.
Where = str | Sequence[str] | Mapping[str, Any] | None

_SHOWN = 12
_MAX_REMEMBERED = 10_000
_TRUTHS = {"true": 1, "yes": 1, "false": 0, "no": 0}
# Values that are no typing error even if no row has them.
_VOCABULARY: dict[str, tuple[str, ...]] = {
    **dict.fromkeys(("status", "ending"), get_args(Status)),
    **dict.fromkeys(("player_kind", "seat_kind"), get_args(SeatKind)),
    "purpose": get_args(Purpose),
    "failure": get_args(Failure),
    "outcome": tuple(word for each in get_args(AttemptOutcome) for word in get_args(each)),
}


def near(name: str, choices: Iterable[str]) -> list[str]:
    """The choices that look like the name or contain it."""
    by_folded, name = {each.casefold(): each for each in choices}, name[:100].casefold()
    containing = [each for each in by_folded if name and name in each][:3]
    return [by_folded[each] for each in dict.fromkeys([*get_close_matches(name, by_folded), *containing])]


def _some(names: Sequence[str]) -> str:
    more = [f"{len(names) - _SHOWN:,} more"] if len(names) > _SHOWN else []
    return listing([*names[:_SHOWN], *more], "and")


def short_name(column: str) -> str:
    return column.removeprefix(SETTING_PREFIX).removeprefix(PARAM_PREFIX)


def match_column(name: str, columns: Collection[str]) -> str | None:
    """A setting or a parameter may go without its prefix."""
    by_folded = {each.lower(): each for each in columns}
    plain = name.strip().lower().replace("-", "_")
    plain = "templates_folder" if plain == "templates" else plain
    spellings = (plain, SETTING_PREFIX + plain, PARAM_PREFIX + plain)
    return next((by_folded[each] for each in spellings if each in by_folded), None)


def find_column(name: str, columns: Collection[str]) -> str:
    if found := match_column(name, columns):
        return found
    short = list(dict.fromkeys(map(short_name, columns)))
    close = near(short_name(name), short)
    remedy = f"Did you mean {listing(close)}?" if close else f"The columns are {_some(short)}."
    raise UsageError(f"Unknown column {quoted(name)}. {remedy}")


def as_text(value: Any) -> str:
    """A cell as a user would type it."""
    if isinstance(value, bool) or (isinstance(value, float) and value.is_integer()):
        return str(int(value))
    return "" if value is None or value != value else str(value)


def _number(text: str) -> float | None:
    for read in (_TRUTHS.__getitem__, int, float):
        with suppress(KeyError, ValueError):
            return read(text)
    return None


def _span(text: str) -> tuple[float, float] | None:
    """A number, or a range of whole numbers such as 1-30."""
    if found := re.fullmatch(r"(\d{1,30})\s*[-–]\s*(\d{1,30})", text):
        return int(found[1]), int(found[2])
    return None if (number := _number(text)) is None else (number, number)


class Filter:
    """One `--where`. It remembers the values that it has met, to tell a typing error from an empty selection."""

    def __init__(self, column: str, values: Sequence[str], *, negated: bool = False) -> None:
        self.column, self.values, self.negated = column.strip(), [each.strip() for each in values], negated
        self._typed = f"{self.column}{'!=' if negated else '='}{','.join(values)}"
        # A sentence may have commas of its own.
        self._whole = ",".join(values).strip().casefold()
        self._texts = {self._whole, *map(str.casefold, self.values)}
        self._spans = [span for each in self.values if (span := _span(each.casefold()))]
        self._met: dict[Any, bool] = {}

    def __str__(self) -> str:
        return self._typed

    def keeps(self, value: Any) -> bool:
        if self.column == "run" and isinstance(value, str):
            value = value.split(",")
        named = list(map(self._is_named, value if isinstance(value, list) and value else [value]))
        return any(named) != self.negated

    def _is_named(self, value: Any) -> bool:
        if value is None or value != value or value == []:
            value = BUILT_IN if self.column == "templates_folder" and "" not in self._texts else ""
        if isinstance(value, dict | list):
            raise UsageError(f"`{self.column}` holds several values in each cell, so --where cannot test it.")
        if (found := self._met.get(value)) is None:
            if isinstance(value, str):
                found = value.casefold() in self._texts
            else:
                found = any(low <= value <= high for low, high in self._spans)
            if found or len(self._met) < _MAX_REMEMBERED:
                self._met[value] = found
        return found

    def check_values(self, also_valid: Iterable[str] = ()) -> None:
        """Raises UsageError for a value that no row had and that none could have."""
        valid = [*(as_text(each) for each in self._met if each != ""), *also_valid, *_VOCABULARY.get(self.column, ())]
        known = {"", *map(str.casefold, valid)}
        # In a column that is empty throughout, any number may be meant.
        takes_numbers = not valid or not all(isinstance(each, str) for each in self._met)
        for value in () if self._whole in known or len(self._met) >= _MAX_REMEMBERED else self.values:
            if value.casefold() not in known and not (takes_numbers and _span(value.casefold())):
                remedy = f"Did you mean {listing(close)}?" if (close := near(value, valid)) else self.values_met
                raise UsageError(f"Nothing has the value {quoted(value)} in `{self.column}`. {remedy}")

    @property
    def has_kept_any(self) -> bool:
        return any(found != self.negated for found in self._met.values())

    @property
    def values_met(self) -> str:
        ordered = sorted((each for each in self._met if each != ""), key=lambda each: (isinstance(each, str), each))
        shown = [text if len(text := as_text(each)) < 40 else quoted(text, 40) for each in ordered]
        return f"`{self.column}` has {_some(shown)}." if shown else f"`{self.column}` is empty throughout."


def all_keep(filters: Iterable[Filter], row: Mapping[str, Any]) -> bool:
    """Every filter meets the row, also after one has refused it."""
    verdicts = [each.keeps(row.get(each.column)) for each in filters]
    return all(verdicts)


def parse_filter(text: str) -> Filter:
    column, has_value, values = text.partition("=")
    if len(text) > MAX_FILTER_CHARS:
        raise UsageError(f"A --where may have {MAX_FILTER_CHARS:,} characters. Name the sessions with `run --name`.")
    if not (has_value and column.strip("! ")) or column.rstrip().endswith(("<", ">")):
        raise UsageError(f"--where {quoted(text)} is not COLUMN=V1,V2 or COLUMN!=V1,V2. A range is written 1-10.")
    return Filter(column.rstrip("! "), values.split(","), negated=column.rstrip().endswith("!"))


def typed_filters(where: Where) -> tuple[str, ...]:
    """Each as it would follow `--where`."""
    if isinstance(where, Mapping):
        several = {
            column: values if isinstance(values, Iterable) and not isinstance(values, str) else [values]
            for column, values in where.items()
        }
        return tuple(f"{column}={','.join(map(as_text, values))}" for column, values in several.items())
    texts = [where] if isinstance(where, str) else [] if where is None else where
    if not isinstance(texts, Sequence) or not all(isinstance(each, str) for each in texts):
        raise UsageError('`where` is a text such as "seed=1-10", a list of such texts, or a dict by column.')
    return tuple(texts)


def parse_filters(where: Where) -> list[Filter]:
    return list(map(parse_filter, typed_filters(where)))


def nothing_matches(filters: Sequence[Filter], what: str = "session") -> UsageError:
    idle = [each for each in filters if not each.has_kept_any]
    hint = idle[0].values_met if idle else "Each filter matches something alone; leave one out."
    return UsageError(f"No {what} matches {' '.join(f'--where {quoted(str(each))}' for each in filters)}. {hint}")
