"""Short names for conditions: only what sets one apart from the rest of the report."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from engine.settings import declared
from engine.text import one_line
from squid_tui.games import GAMES
from squid_tui.reports.figures import Entry
from squid_tui.reports.grouping import grouped

_LONGEST = 60


def brief(text: object) -> str:
    line = one_line(str(text))
    return line if len(line) <= _LONGEST else f"{line[: _LONGEST // 2]}…{line[-_LONGEST // 2 :]}"


def player(entry: Entry) -> str:
    return brief(entry.sessions[0].label)


class Names:
    """For one game's entries."""

    def __init__(self, game: str, entries: Sequence[Entry]) -> None:
        defaults = {key: each.default for key, each in declared(GAMES[game].settings_type).items()}
        self.usual: dict[str, Any] = {}
        for key in dict.fromkeys([*defaults, *(key for entry in entries for key in entry.settings)]):
            values = Counter(each.settings[key] for each in entries if key in each.settings)
            if values and key not in ("framing", "forfeit", "exploiters"):
                self.usual[key] = defaults[key] if defaults.get(key) in values else values.most_common(1)[0][0]

    @property
    def sentence(self) -> str:
        settings = ", ".join(f"{key}={brief(value)}" for key, value in self.usual.items())
        return f"Settings, unless a row says otherwise: {settings}." if settings else "The tables give no settings."

    def condition(self, entry: Entry, but: Sequence[str] = ()) -> str:
        settings = {key: value for key, value in entry.settings.items() if key not in but}
        parts = [f"{entry.about['pair']} pair"] if "pair" in entry.about else []
        parts += [brief(settings["framing"])] if "framing" in settings else []
        parts += [f"forfeit {brief(settings['forfeit'])}"] if "forfeit" in settings else []
        parts += [f"among {brief(entry.about['company'])}"] if "company" in entry.about else []
        parts += [brief(settings["exploiters"])] if settings.get("exploiters", "none") != "none" else []
        unusual = [key for key, usual in self.usual.items() if key not in but and settings.get(key) != usual]
        # The published tables give few settings, and a list of all the others would say nothing.
        parts += [
            f"{key}={brief(settings.get(key, 'unset'))}" for key in unusual if key in settings or len(unusual) < 4
        ]
        parts += ["settings not given"] if len(unusual) >= 4 and not set(unusual) <= set(settings) else []
        tags = sorted({tag for each in entry.sessions for tag in (each.rules_tag, each.framing_tag) if tag})
        return ", ".join(parts + [f"wording #{tag}" for tag in tags])

    def by_condition(self, entries: Iterable[Entry], but: Sequence[str] = ()) -> dict[str, list[Entry]]:
        def order(members: list[Entry]) -> list[tuple[bool, Any]]:
            settings = members[0].settings
            keys = (*self.usual, "framing", "forfeit", "exploiters")
            values = (settings.get(key, "") for key in keys)
            rank = (False, sum(settings.get(key) != usual for key, usual in self.usual.items()) > 0)
            return [rank, *((isinstance(value, str), value) for value in values)]

        groups = grouped(entries, lambda each: self.condition(each, but))
        return dict(sorted(groups.items(), key=lambda item: order(item[1])))
