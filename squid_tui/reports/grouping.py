"""Which sessions may be pooled, and what differs between those that may not."""

import json
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from typing import Any, TypeVar

from engine.errors import listing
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


def own_seat(session: Session) -> dict[str, Any]:
    """The player's seat as it resolved, if a `sessions` table was given."""
    seats = (seat for seat in (session.seats or {}).values() if isinstance(seat, dict))
    return next((seat for seat in seats if seat.get("label") == session.player), {})


def _seat_differences(first: Session, second: Session) -> list[str]:
    def parts(seat: dict[str, Any]) -> dict[str, Any]:
        params = seat["params"] if isinstance(seat.get("params"), dict) else {}
        return {"model": seat.get("name"), "endpoint": seat.get("api_base"), **params}

    ours, theirs = own_seat(first), own_seat(second)
    found = differences(parts(ours), parts(theirs)) if ours and theirs else []
    return found or ["model, endpoint or parameters (`sessions` says which)"]


def _set_apart(
    sessions: Sequence[Session],
    tag: str,
    variant: Callable[[Session], str | None],
    say: Callable[[Session, Session, str, str], str],
) -> None:
    """Where there are several variants, tags each, and tells how it differs from the most common one."""
    variants = grouped(sessions, lambda each: variant(each) or "unknown")
    if len(variants) == 1:
        return
    length = next(size for size in range(4, 1000) if len({each[:size] for each in variants}) == len(variants))
    usual, *rest = sorted(variants, key=lambda each: (-len(variants[each]), each))
    notes = {each: [say(variants[each][0], variants[usual][0], each[:length], usual[:length])] for each in rest}
    notes[usual] = [note for (note,) in notes.values()]
    for name, members in variants.items():
        for session in members:
            setattr(session, tag, name[:length])
            session.notes += notes[name]


def mark_variants(sessions: Sequence[Session]) -> None:
    def seats(first: Session, second: Session, ours: str, theirs: str) -> str:
        found = listing(_seat_differences(first, second), "and")
        return f"{first.player} #{ours} and #{theirs} are kept apart: they differ in {found}."

    def companies(first: Session, second: Session, ours: str, theirs: str) -> str:
        return f"Tables of {first.company or 'others'} #{ours} and #{theirs} are kept apart: their seats differ."

    def wordings(first: Session, second: Session, ours: str, theirs: str) -> str:
        found = listing(wording_differences(first, second), "and")
        return f"Wordings #{ours} and #{theirs} are kept apart: they differ in {found}."

    # A board has its own chairs, and so its own hash of one seat.
    for alike in grouped(sessions, lambda each: (each.game, each.player, each.settings.get("board"))).values():
        _set_apart(alike, "seat_tag", lambda each: each.seat_key, seats)
    for alike in grouped(sessions, lambda each: (each.is_mixed, each.company, each.settings.get("board"))).values():
        _set_apart(alike, "company_tag", lambda each: each.company_id, companies)
    for alike in grouped(sessions, lambda each: each.game).values():
        _set_apart(alike, "rules_tag", lambda each: each.rules_id, wordings)
    for alike in grouped(sessions, lambda each: (each.game, each.framing_name)).values():
        _set_apart(alike, "framing_tag", lambda each: each.framing_id, wordings)
    for alike in grouped(sessions, lambda each: (family(each, ()), each.framing_id)).values():
        _set_apart(alike, "framing_tag", lambda each: each.fingerprint, wordings)


def has_rival_fingerprints(sessions: Iterable[Session]) -> bool:
    """Whether one set of settings stands for two games, which only tables without `rules_id` can leave unexplained."""
    cells = grouped(sessions, lambda each: family(each, ()))
    return any(len({each.fingerprint for each in cell}) > 1 for cell in cells.values())


RIVAL_FINGERPRINTS = "Sessions with equal settings have different fingerprints, and are not pooled."
