"""Short names for conditions: only what sets one apart from the rest of the report."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from engine.condition import digest
from engine.settings import declared
from engine.text import one_line, without_urls
from squid_tui.plugins import GAMES
from squid_tui.reports.grouping import grouped
from squid_tui.reports.measures import Entry
from squid_tui.reports.tables.sessions import wording_of

_LONGEST = 70
_FEW = 3


def shortened(text: object) -> str:
    line = one_line(str(text))
    short = without_urls(line)
    # The hash keeps two long texts apart.
    return line if short == line and len(line) <= _LONGEST else f"{short[: _LONGEST - 7]}… #{digest(line, 4)}"


def player(entry: Entry) -> str:
    name = shortened(entry.sessions[0].name)
    return f"{name} beside {shortened(entry.about['beside'])}" if "beside" in entry.about else name


def against(entry: Entry) -> str:
    return shortened(entry.against.name if entry.against else entry.about["against"])


class ConditionNames:
    """For one game's entries. `factors` and `labels` are its builder's."""

    def __init__(
        self, game: str, factors: Mapping[str, str], labels: Mapping[str, str], entries: Sequence[Entry]
    ) -> None:
        self.factors, self._labels = factors, labels
        settings = declared(GAMES[game].settings_type) if game in GAMES else {}
        defaults = {key: each.default for key, each in settings.items()}
        keys = dict.fromkeys([*defaults, *(key for entry in entries for key in entry.settings)])
        values = {key: Counter(each.settings.get(key) for each in entries) for key in keys if key not in factors}
        self._usual = {
            key: max(seen, key=lambda value: (seen[value], value == defaults.get(key))) for key, seen in values.items()
        }
        varying = [key for key, seen in values.items() if len(seen) > 1]
        # With few to name, every row names them all.
        self._always = varying if len(varying) <= _FEW else []

    @property
    def sentence(self) -> str:
        usual = {key: value for key, value in self._usual.items() if value is not None and key not in self._always}
        settings = ", ".join(f"{key}={shortened(value)}" for key, value in usual.items())
        return f"Settings, unless a row says otherwise: {settings}." if settings else ""

    def condition(self, entry: Entry, but: Sequence[str] = ()) -> str:
        settings = {key: value for key, value in entry.settings.items() if key not in but}
        parts = [
            label
            for key, value in entry.about.items()
            if key not in but and (label := self._labels.get(f"{key}={value}"))
        ]
        parts += [f"among {shortened(entry.about['company'])}"] if "company" in entry.about.keys() - but else []
        for key, form in self.factors.items():
            value = entry.sessions[0].framing_name if key == "framing" else settings.get(key)
            if key in settings and value != "none":
                parts.append(self._labels.get(f"{key}={value}") or form.format(shortened(value)))
        named = [
            key
            for key, usual in self._usual.items()
            if key not in but and (key in self._always or settings.get(key) != usual)
        ]
        # The published tables give few settings, and a list of all the others would say nothing.
        is_bare = len(set(named) - set(settings)) > _FEW
        parts += [f"{key}={shortened(settings.get(key, 'unset'))}" for key in named if key in settings or not is_bare]
        parts += ["other settings not given"] if is_bare else []
        parts += [f"wording {shortened(wording)}"] if (wording := wording_of(entry.sessions)) else []
        return ", ".join(parts)

    def by_condition(self, entries: Iterable[Entry], but: Sequence[str] = ()) -> dict[str, list[Entry]]:
        def order(members: list[Entry]) -> list[tuple[bool, Any]]:
            values = (members[0].settings.get(key, "") for key in (*self._usual, *self.factors))
            return [(isinstance(value, str), "" if value == "none" else value) for value in values]

        groups = grouped(entries, lambda each: self.condition(each, but))
        return dict(sorted(groups.items(), key=lambda item: order(item[1])))
