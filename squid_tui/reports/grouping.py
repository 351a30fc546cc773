"""Which sessions may be pooled, and what differs between those that may not."""

import json
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping
from typing import Any, TypeVar

from squid_tui.reports.tables.sessions import Session

T = TypeVar("T")
K = TypeVar("K", bound=Hashable)


def grouped(items: Iterable[T], key: Callable[[T], K]) -> dict[K, list[T]]:
    groups: dict[K, list[T]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return groups


def settings_but(session: Session, factors: Collection[str] = ()) -> dict[str, Any]:
    return {key: value for key, value in sorted(session.settings.items()) if key not in factors}


def player_key(session: Session) -> Hashable:
    return session.player, session.player_kind, session.seat_key


def family(session: Session, factors: Collection[str]) -> Hashable:
    """Equal for sessions that differ at most in the factors that a measure compares."""
    return session.game, session.rules_id, tuple(settings_but(session, factors).items())


def condition(session: Session) -> Hashable:
    return family(session, ()), session.framing_id, session.fingerprint


def differences(first: Mapping[str, Any], second: Mapping[str, Any]) -> list[str]:
    def shown(value: Any) -> str:
        return "unset" if value is None else value if isinstance(value, str) else json.dumps(value)

    keys = [key for key in sorted({*first, *second}) if first.get(key) != second.get(key)]
    return [f"{key} ({shown(first.get(key))} against {shown(second.get(key))})" for key in keys]


def wording_differences(first: Session, second: Session) -> list[str]:
    """Beyond what their settings explain."""
    has_one_framing = first.settings.get("framing") == second.settings.get("framing")
    has_one_framing |= first.framing_name == second.framing_name
    found = ["the framing's text"] if has_one_framing and first.framing_id != second.framing_id else []
    if first.rules_id != second.rules_id:
        versions = [{"the rules version": int(each.rules_version or 0)} for each in (first, second)]
        ours, theirs = first.templates or {}, second.templates or {}
        names = [name for name in sorted({*ours, *theirs}) if ours.get(name) != theirs.get(name)]
        parts = differences(*versions) + [f"the template {name}" for name in names if name != "framing.j2"]
        found += parts if ours and theirs and parts else ["the rules version or a template (`sessions` says which)"]
    if not found and first.settings == second.settings and first.fingerprint != second.fingerprint:
        return ["their fingerprints"]
    return found


def resolved_seat(session: Session, label: str) -> dict[str, Any]:
    """One of its seats as it resolved, if a `sessions` table was given."""
    seats = (seat for seat in (session.seats or {}).values() if isinstance(seat, dict))
    return next((seat for seat in seats if seat.get("label") == label), {})


def has_rival_fingerprints(sessions: Iterable[Session]) -> bool:
    """Whether one set of settings stands for two games, which only tables without `rules_id` can leave unexplained."""
    cells = grouped(sessions, lambda each: family(each, ()))
    return any(len({each.fingerprint for each in cell}) > 1 for cell in cells.values())


RIVAL_FINGERPRINTS = "Sessions with equal settings have different fingerprints, and are not pooled."
