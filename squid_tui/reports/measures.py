"""What a report is made of: entries that hold measures, in the shape that `--json` prints."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from squid_tui.reports.tables.sessions import Session, wording_of

Measure = dict[str, Any]


def _plain(number: Any) -> Any:
    """Rounded, so that the last bits of a sum, which differ between machines, do not show."""
    if number is None or isinstance(number, str | int):
        return number
    return float(f"{round(float(number), 12) or 0.0:.10g}")


def measure(value: Any, low: Any = None, high: Any = None, *, n: int, p: Any = None, **more: Any) -> Measure:
    if not all(math.isfinite(each) for each in (value, low, high, p) if each is not None and not isinstance(each, str)):
        return null("The data give no finite estimate.", n)
    p = None if p is None else float(f"{p:.6g}")
    return {"value": _plain(value), "low": _plain(low), "high": _plain(high), "p": p, "n": int(n), **more}


def null(note: str, n: int = 0) -> Measure:
    return measure(None, n=n, note=note)


def noted(figure: Measure, *notes: str | None) -> Measure:
    """Remarks on a value. One that is null keeps only its reason."""
    text = " ".join(filter(None, (figure.get("note"), *notes)))
    return figure | {"note": text} if text and figure["value"] is not None else figure


def absent(table: str, column: str) -> str:
    return f"No `{table}` table gives `{column}` for these sessions."


@cache
def _wilson(value: float, n: int) -> Any:
    from statsmodels.stats.proportion import proportion_confint

    return proportion_confint(value * n, n, method="wilson")


def share(count: float, n: int, independent: int | None = None) -> Measure:
    """With Wilson's interval, which holds near 0 and 1. Only `independent` of the n may count towards its width."""
    return measure(count / n, *_wilson(count / n, independent or n), n=n, count=int(count))


@dataclass
class Entry:
    """A group of sessions that is pooled."""

    group: str
    sessions: Sequence[Session]
    settings: dict[str, Any]
    measures: dict[str, Measure]
    # What else sets the group apart, such as the other side of a comparison.
    about: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    # By measure, the sessions that it rests on, where those are not just the entry's.
    rests_on: dict[str, Sequence[Session]] = field(default_factory=dict)

    # In a comparison, a session of the other player.
    against: Session | None = None

    @property
    def size(self) -> int:
        """Its sessions, or a study's people."""
        return int(self.measures["recruited"]["n"]) if self.group == "study" else len(self.sessions)

    def as_data(self) -> dict[str, Any]:
        first = self.sessions[0]
        return {
            "game": first.game,
            "player": first.player,
            "player_kind": first.player_kind,
            "settings": dict(sorted(self.settings.items())),
            "group": self.group,
            **self.about,
            **({"framing_file": first.framing_file} if first.framing_file and "framing" in self.settings else {}),
            **({"wording": wording} if (wording := wording_of(self.sessions)) else {}),
            "player_id": first.seat_key,
            "fingerprints": sorted({each.fingerprint for each in self.sessions if each.fingerprint}),
            "notes": self.notes,
            "measures": self.measures,
        }
