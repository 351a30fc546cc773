"""Names the seats and the wordings that go by one name and are not pooled, and says how they differ."""

from collections.abc import Callable, Hashable, Sequence
from typing import Any

import framings
from engine.condition import Condition
from engine.errors import UsageError, listing
from squid_tui.plugins import GAMES
from squid_tui.reports.grouping import differences, family, grouped, resolved_seat, wording_differences
from squid_tui.reports.players import COMPANY
from squid_tui.reports.tables.sessions import Session

# Sessions of one name, by what tells them apart. The most common variant comes first.
Variants = list[list[Session]]


def has_built_in_wording(session: Session) -> bool:
    """Whether this release would give its settings the same fingerprint."""
    if session.game not in GAMES or session.settings.get("framing", framings.NAMES[0]) not in framings.NAMES:
        return False
    typed = {key: str(value) for key, value in session.settings.items() if key != COMPANY}
    try:
        return session.fingerprint == Condition.from_typed(GAMES[session.game], typed).fingerprint
    except UsageError:
        return False


def _seat_differences(first: Session, second: Session) -> list[str]:
    def parts(seat: dict[str, Any]) -> dict[str, Any]:
        params = seat["params"] if isinstance(seat.get("params"), dict) else {}
        return {"model": seat.get("name"), "endpoint": seat.get("api_base"), **params}

    ours, theirs = (resolved_seat(each, each.player) for each in (first, second))
    found = differences(parts(ours), parts(theirs)) if ours and theirs else []
    return found or ["model, endpoint or parameters (`sessions` says which)"]


def _tagged(
    sessions: Sequence[Session], name: Callable[[Session], Hashable], variant: Callable[[Session], str | None], tag: str
) -> list[Variants]:
    """Where one name has several variants, gives each session the start of its variant's hash as that `tag`."""
    found = []
    for alike in grouped(sessions, name).values():
        if len(variants := grouped(alike, lambda each: variant(each) or "unknown")) == 1:
            continue
        length = next(size for size in range(4, 1000) if len({each[:size] for each in variants}) == len(variants))
        for key, members in variants.items():
            for session in members:
                setattr(session, tag, key[:length])
        found.append([variants[each] for each in sorted(variants, key=lambda each: (-len(variants[each]), each))])
    return found


def _note(found: Sequence[Variants], say: Callable[[Session, Session], str]) -> None:
    for usual, *rest in found:
        for members in rest:
            note = say(members[0], usual[0])
            for session in (*members, *usual):
                session.notes.append(note)


def _name_seats(variants: Variants) -> None:
    """By their parameters, if those tell them all apart."""
    params = [members[0].params for members in variants]
    keys = [
        key for key in sorted({key for each in params for key in each}) if len({each.get(key) for each in params}) > 1
    ]
    details = [", ".join(f"{key}={each.get(key, 'unset')}" for key in keys) for each in params]
    if len(set(details)) == len(details):
        for members, detail in zip(variants, details, strict=True):
            for session in members:
                session.seat_detail = detail


def _name_wordings(sessions: Sequence[Session]) -> None:
    """Of one game: `built-in`, else by their folder, with a hash where that is unknown or was edited between runs."""
    for members in grouped(sessions, lambda each: (each.rules_tag, each.framing_name, each.framing_tag)).values():
        folders = sorted({each.templates_folder for each in members if each.templates_folder})
        name = "built-in" if has_built_in_wording(members[0]) else " or ".join(folders)
        for session in members:
            session.wording = name
    for name, members in grouped(sessions, lambda each: each.wording).items():
        by_framing = grouped(members, lambda each: each.framing_name).values()
        is_shared = len({each.rules_tag for each in members}) > 1
        is_shared |= any(len({each.framing_tag for each in own}) > 1 for own in by_framing)
        for session in members if is_shared or not name else ():
            tags = (f"#{tag}" for tag in (session.rules_tag, session.framing_tag) if tag)
            session.wording = " ".join(filter(None, (name, *tags)))


def mark_variants(sessions: Sequence[Session]) -> None:
    def of_seats(first: Session, second: Session) -> str:
        found = listing(_seat_differences(first, second), "and")
        return f"{first.name} and{second.name.removeprefix(second.player)} are kept apart: they differ in {found}."

    def of_companies(first: Session, second: Session) -> str:
        return f"Tables of {first.company_label} and #{second.company_tag} are kept apart: their seats differ."

    def of_wordings(first: Session, second: Session) -> str:
        found = listing(wording_differences(first, second), "and")
        return f"Wordings {first.wording} and {second.wording} are kept apart: they differ in {found}."

    def seating(session: Session) -> Hashable:
        """Other settings may give other chairs, and so another hash of one seat."""
        return session.game, session.settings.get("board"), session.settings.get("players")

    seats = _tagged(sessions, lambda each: (seating(each), each.player), lambda each: each.seat_key, "seat_tag")
    companies = _tagged(
        sessions, lambda each: (seating(each), each.is_mixed, each.company), lambda each: each.company_id, "company_tag"
    )
    wordings = [
        # A setting that brings templates of its own explains its wording already.
        *_tagged(
            sessions, lambda each: (each.game, frozenset(each.templates or ())), lambda each: each.rules_id, "rules_tag"
        ),
        *_tagged(sessions, lambda each: (each.game, each.framing_name), lambda each: each.framing_id, "framing_tag"),
        *_tagged(
            sessions, lambda each: (family(each, ()), each.framing_id), lambda each: each.fingerprint, "framing_tag"
        ),
    ]
    for variants in seats:
        _name_seats(variants)
    for game in {variants[0][0].game for variants in wordings}:
        _name_wordings([each for each in sessions if each.game == game])
    _note(seats, of_seats)
    _note(companies, of_companies)
    _note(wordings, of_wordings)
