"""Names the ways in which sessions can differ, so that a comparison can tell when two of them go together."""

import json
from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any, NamedTuple

from engine.condition import BUILT_IN, digest
from engine.records import RUNNING_PARAMS
from engine.survival.wording import FRAMING
from squid_tui.exports.where import as_text
from squid_tui.reports.grouping import grouped
from squid_tui.reports.tables.sessions import Session

GAME, PLAYER, WORDING, COMPANY, CHAIR = "game", "player", "wording", "company", "chair"
NOT_SET = "not set"


class Level(NamedTuple):
    """One value of an aspect."""

    name: str
    # What would follow `--where` to keep it, if anything can.
    where: str | None = None


class _Seat(NamedTuple):
    label: str
    params: tuple[tuple[str, str], ...]
    # A hash of the rest, so that no endpoint is shown.
    model: str


def _text(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False) if isinstance(value, dict | list) else as_text(value)


def seat_specs(session: Session) -> dict[str, dict[str, Any]]:
    """By chair, if a `sessions` table was given."""
    return {chair.upper(): seat for chair, seat in (session.seats or {}).items() if isinstance(seat, dict)}


def _seat(session: Session, label: str, varied: str | None) -> _Seat:
    spec = next((each for each in seat_specs(session).values() if each.get("label") == label), None)
    if spec:
        params = spec["params"] if isinstance(spec.get("params"), dict) else {}
        model = digest((spec.get("name"), spec.get("api_base")), 4)
        # Named seats may differ in nothing but that parameter.
        label = str(spec.get("name")) if varied else label
    else:
        params = session.params if label == session.player else {}
        known = session.player_id if label == session.player else session.seat_ids.get(label, session.company_id)
        model = "" if varied else (known or "")[:4]
    kept = ((key, _text(value)) for key, value in params.items() if key != varied and key not in RUNNING_PARAMS)
    return _Seat(label, tuple(sorted(kept)), model)


def _seat_names(seats: Sequence[_Seat]) -> dict[_Seat, Level]:
    """Its label, and whatever else tells it from another seat of that label."""
    found = {}
    for label, alike in grouped(dict.fromkeys(seats), lambda each: each.label).items():
        keys = sorted(
            {
                key
                for each in alike
                for key, value in each.params
                if any((key, value) not in other.params for other in alike)
            }
        )
        for seat in alike:
            params = ", ".join(f"{key} {dict(seat.params).get(key, NOT_SET)}" for key in keys)
            tag = f" #{seat.model}" if sum(each.params == seat.params for each in alike) > 1 else ""
            where = f"{keys[0]}={dict(seat.params).get(keys[0], '')}" if keys else None if tag else f"player={label}"
            found[seat] = Level(label + (f" ({params})" if params else "") + tag, where)
    return found


def seat_levels(held: Sequence[tuple[Session, str]], varied: str | None) -> list[Level]:
    """For each session and seat label. `varied` is a parameter that makes no other seat."""
    known: dict[Hashable, _Seat] = {}
    seats = []
    for session, label in held:
        key = session.seats_id or session.session, label
        seats.append(known.get(key) or known.setdefault(key, _seat(session, label, varied)))
    names = _seat_names(seats)
    return [names[each] for each in seats]


def seat_groups(held: Sequence[tuple[Session, str]]) -> dict[tuple[Session, str], str]:
    """By session and seat label. A seat makes a group for each company that it played in."""
    tables = {}
    for session, own in grouped(held, lambda each: each[0]).items():
        seated = (str(each.get("label")) for each in seat_specs(session).values())
        tables[session] = dict.fromkeys([session.player, *session.seat_ids, *(label for _, label in own), *seated])
    everyone = [(session, label) for session, labels in tables.items() for label in labels]
    names = {place: level.name for place, level in zip(everyone, seat_levels(everyone, None), strict=True)}
    others = [{names[session, each] for each in tables[session] if each != label} for session, label in held]
    companies: dict[str, list[set[str]]] = defaultdict(list)
    for place, found in zip(held, others, strict=True):
        if found not in companies[names[place]]:
            companies[names[place]].append(found)

    def group(name: str, found: set[str]) -> str:
        if len(companies[name]) == 1:
            return name
        telling = (found - set.intersection(*companies[name])) or found
        return f"{name} beside {' + '.join(sorted(telling))}" if telling else f"{name} in every chair"

    return {place: group(names[place], found) for place, found in zip(held, others, strict=True)}


def _has_several(
    sessions: Sequence[Session], within: Callable[[Session], Hashable], of: Callable[[Session], Hashable]
) -> set[Hashable]:
    return {key for key, members in grouped(sessions, within).items() if len(set(map(of, members))) > 1}


def _edition(session: Session) -> Hashable:
    """Another game or language has other texts as a matter of course."""
    return session.game, session.settings.get("language")


def _rules(sessions: Sequence[Session]) -> dict[tuple[Hashable, str | None], str]:
    """By edition and `rules_id`. A template that only some settings use is no difference of wording."""
    samples = {(_edition(each), each.rules_id): each for each in sessions}
    found = {}
    for edition, kinds in grouped(samples.values(), lambda each: _edition(each)).items():
        parts = [{"": each.rules_version, **(each.templates or {})} for each in kinds]
        contested = {name for part in parts for name in part if len({each[name] for each in parts if name in each}) > 1}
        for sample, part in zip(kinds, parts, strict=True):
            telling = {name: part.get(name) for name in contested - {FRAMING}}
            is_known = all(each.templates for each in kinds)
            found[edition, sample.rules_id] = digest(telling, 4) if is_known else (sample.rules_id or "")[:4]
    return found


def wording_levels(sessions: Sequence[Session]) -> dict[Session, Level]:
    """Named by the folder of templates. Equal texts are one wording, whichever folder they came from."""
    rules = _rules(sessions)

    def folder(session: Session) -> tuple[Hashable, str]:
        return _edition(session), session.templates_folder or BUILT_IN

    edited = _has_several(sessions, folder, lambda each: rules[_edition(each), each.rules_id])
    retold = _has_several(sessions, lambda each: (_edition(each), each.framing_name), lambda each: each.framing_id)
    retold_here = _has_several(sessions, lambda each: (folder(each), each.framing_name), lambda each: each.framing_id)
    named: dict[Hashable, Level] = {}
    found = {}
    for session in sessions:
        name, tag = folder(session)[1], rules[_edition(session), session.rules_id]
        if (folder(session), session.framing_name) in retold_here:
            level = Level(f"{name} #{tag}{(session.framing_id or '')[:4]}", f"framing_id={session.framing_id}")
        elif folder(session) in edited:
            level = Level(f"{name} #{tag}", f"rules_id={session.rules_id}")
        else:
            level = Level(name, f"templates_folder={name}")
        story = session.framing_id if (_edition(session), session.framing_name) in retold else None
        found[session] = named.setdefault((_edition(session), tag, story), level)
    return found


def company(session: Session, seat: str) -> Level:
    """The other seats at its table."""
    others = [label for each in seat_specs(session).values() if (label := str(each.get("label"))) != seat]
    if not (others or session.is_mixed):
        return Level("none", "company_id=")
    if not others and seat != session.player:
        return Level(f"{session.player} and any others #{(session.seats_id or '')[:4]}", f"seats_id={session.seats_id}")
    # Where they sat is left out, so that one company is the same in every rotation.
    labels, tag = sorted(set(others)), digest(sorted(_seat(session, each, None) for each in others), 4)
    name = (
        f"{' + '.join(labels)} #{tag}" if others else f"{session.company or 'others'} #{(session.company_id or '')[:4]}"
    )
    return Level(name, f"company_id={session.company_id}" if len(labels) < 2 and seat == session.player else None)


def held_chairs(session: Session, seat: str) -> Level:
    chairs = [chair for chair, each in seat_specs(session).items() if each.get("label") == seat]
    return Level(" ".join(chairs or session.chairs) if session.is_mixed else "all")


def session_aspects(sessions: Sequence[Session]) -> dict[Session, Mapping[str, Level]]:
    """All but the player's seat. A setting that the session's game lacks is absent."""
    wordings = wording_levels(sessions)
    # A study draws its participants' chairs, so those differ only by chance.
    has_people = any(each.participant for each in sessions)
    known: dict[Hashable, dict[str, Level]] = {}
    found: dict[Session, Mapping[str, Level]] = {}
    for session in sessions:
        key = (session.fingerprint, session.seats_id, session.player, session.framing_name, wordings[session])
        if key not in known or not (session.fingerprint and session.seats_id):
            settings = {
                name: Level(as_text(value), f"{name}={as_text(value)}") for name, value in session.settings.items()
            }
            if session.framing_file:
                settings["framing"] = Level(session.framing_name, f"framing_file={session.framing_file}")
            known[key] = {
                GAME: Level(session.game, f"game={session.game}"),
                **settings,
                WORDING: wordings[session],
                COMPANY: company(session, session.player),
                **({} if has_people else {CHAIR: held_chairs(session, session.player)}),
            }
        found[session] = known[key]
    return found
