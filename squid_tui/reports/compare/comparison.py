"""Puts sessions into groups by a factor, checks that the groups are otherwise alike, and compares them."""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from engine.condition import BUILT_IN
from engine.errors import UsageError, listing, quoted
from engine.settings import declared
from squid_tui.exports.where import PARAM_PREFIX, SETTING_PREFIX, as_text, find_column, short_name
from squid_tui.plugins import GAMES
from squid_tui.reports.compare import confounds, reading
from squid_tui.reports.compare.aspects import (
    CHAIR,
    COMPANY,
    GAME,
    NOT_SET,
    PLAYER,
    WORDING,
    Level,
    company,
    held_chairs,
    seat_groups,
    seat_levels,
    session_aspects,
)
from squid_tui.reports.compare.confounds import Member
from squid_tui.reports.compare.contrasts import Observation, Record, groups_and_contrasts
from squid_tui.reports.compare.outcomes import SeatMean, factor_is_in_rows, seat_means
from squid_tui.reports.compare.question import SEAT, SHARED_COLUMNS, Question, read_question
from squid_tui.reports.grouping import grouped, resolved_seat
from squid_tui.reports.players import lost_chairs, people_left_out, seat_ids, seat_params
from squid_tui.reports.studies import counted
from squid_tui.reports.tables.dataset import Dataset
from squid_tui.reports.tables.sessions import Session

MAX_GROUPS = 30

# Columns whose groups are the levels of an aspect, and so are named as those are.
_ASPECT_OF = {
    **dict.fromkeys((PLAYER, SEAT, "player_id"), PLAYER),
    **dict.fromkeys(("templates_folder", "rules_id"), WORDING),
    **dict.fromkeys(("framing_file", "framing_id"), "framing"),
    "company_id": COMPANY,
    GAME: GAME,
}
# What changes with these factors by their nature.
_GOES_WITH = {
    **dict.fromkeys(("labeller", "labelled"), ("labeller", "labeller_id", "labelled")),
    SEAT: (COMPANY, CHAIR),
    GAME: (WORDING,),
    "player_kind": (PLAYER,),
    "seats_id": (PLAYER, COMPANY, CHAIR),
}
# Factors that are only a name for something else, which may be any one thing.
_LABELS = ("run", "fingerprint")


@dataclass(frozen=True)
class Comparison:
    question: Question
    factor: str
    groups: list[Record]
    contrasts: list[Record]
    # The keys by which groups and contrasts are kept apart, such as `player`.
    strata: list[str]
    notes: list[str]
    # Such as `model-labelled`, where the outcome is a label.
    labelled: str = ""

    @property
    def outcome(self) -> str:
        return f"{self.question.outcome} ({self.labelled})" if self.labelled else self.question.outcome

    def as_data(self) -> dict[str, Any]:
        assert self.question.table
        asked = {"outcome": self.outcome, "table": self.question.table.name, "by": self.factor}
        return asked | {"groups": self.groups, "contrasts": self.contrasts, "notes": self.notes}


def _factor_column(data: Dataset, sessions: Sequence[Session], question: Question) -> str:
    assert question.table
    if question.factor == SEAT or factor_is_in_rows(data, question):
        return question.factor
    facts = dict.fromkeys(name for each in sessions for name in each.facts)
    settings = dict.fromkeys(SETTING_PREFIX + key for each in sessions for key in each.settings)
    known = [*settings, *facts, *SHARED_COLUMNS, SEAT]
    return find_column(question.factor, known + [each for each in question.table.own_columns if each != "framing"])


def _run_name(session: Session, question: Question) -> str | None:
    names = str(session.facts.get("run") or "").split(",")
    chosen = [each for each in question.filters if each.column == "run" and not each.negated]
    names = [name for name in names if name and all(each.keeps(name) for each in chosen)]
    if len(names) > 1:
        raise UsageError(
            f"The runs {listing(names, 'and')} share sessions, so they are not separate groups. "
            "Compare by what differs between them, or choose other runs with --where run=A,B."
        )
    return names[0] if names else None


def _group(mean: SeatMean, aspects: dict[str, Level], column: str, question: Question) -> str | None:
    """None if the factor does not apply to the session."""
    session = mean.session
    if mean.level is not None:
        return as_text(mean.level)
    if column in _ASPECT_OF or column.startswith(SETTING_PREFIX):
        level = aspects.get(_ASPECT_OF.get(column, short_name(column)))
        return level and (level.name or NOT_SET)
    if column == "run":
        return _run_name(session, question)
    if column.startswith(PARAM_PREFIX) and mean.seat != session.player:
        is_model = resolved_seat(session, mean.seat).get("kind") == "model"
        return as_text(seat_params(session, mean.seat).get(short_name(column))) or (NOT_SET if is_model else None)
    is_unset = column.startswith(PARAM_PREFIX) and session.player_kind == "model"
    return as_text(session.facts.get(column, getattr(session, column, None))) or (NOT_SET if is_unset else None)


def _order(names: Sequence[str], column: str, sessions: Sequence[Session], question: Question) -> list[str]:
    """As --where lists them, else as the game does, else by size or name."""
    key = short_name(column)
    typed = [value for each in question.filters if short_name(each.column) == key for value in each.values]
    settings = (declared(GAMES[game].settings_type).get(key) for game in {each.game for each in sessions} & {*GAMES})
    keywords = [word for each in settings if each for word in each.domain.keywords]
    listed = [each.casefold() for each in (*typed, BUILT_IN, NOT_SET, *keywords)]

    def rank(name: str) -> tuple[int, float, str]:
        place = listed.index(name.casefold()) if name.casefold() in listed else len(listed)
        return place, float(name) if name.lstrip("-").replace(".", "", 1).isdecimal() else float("inf"), name

    return sorted(names, key=rank)


def _unit(session: Session) -> tuple[str, Hashable]:
    if session.stand_in:
        # People at one live table affect each other.
        return "table", session.session
    return ("participant", session.participant) if session.participant else ("seed", session.seed)


def _first_games(means: list[SeatMean], question: Question, notes: list[str]) -> list[SeatMean]:
    """Only people carry knowledge from one session to the next, so they meet models and bots with their first."""
    is_mixed = {each.session.player_kind == "human" for each in means} == {True, False}
    later = {each.session for each in means if (each.session.session_index or 0) > 1}
    if not (is_mixed and later) or any(each.column == "session_index" for each in question.filters):
        return means
    notes.append(
        f"People's first sessions alone count here; {len(later):,} later ones do with --where session_index!=0."
    )
    return [each for each in means if each.session not in later]


def _measured(means: Sequence[SeatMean], question: Question, notes: list[str]) -> list[SeatMean]:
    """Without the seats that never have this outcome, such as a bot's RI."""
    having = {(each.session.game, each.seat) for each in means if each.value is not None}
    if not having:
        raise UsageError(f"No session here has a value of `{question.column}`. `squid-tui list` shows how they ended.")
    if lacking := sorted({(each.session.game, each.seat) for each in means} - having):
        names = [f"{seat} in {game}" for game, seat in lacking]
        notes.append(f"Left out, having no value of {question.column} in any session: {listing(names, 'and')}.")
    return [each for each in means if (each.session.game, each.seat) in having]


def _members(
    means: Sequence[SeatMean], column: str, question: Question, notes: list[str]
) -> list[tuple[SeatMean, Member]]:
    of_sessions = session_aspects(list(dict.fromkeys(each.session for each in means)))
    varied = short_name(column) if column.startswith(PARAM_PREFIX) else None
    held = [(each.session, each.seat) for each in means]
    seats = seat_levels(held, varied)
    by_seat = seat_groups(held) if column == SEAT else {}
    # A session that shows no ruler is counted under its seat's usual one.
    usual = {(seat, each.session.game): each.rulers for each, seat in zip(means, seats, strict=True) if each.rulers}
    found, outside = [], set()
    for mean, seat in zip(means, seats, strict=True):
        rulers = mean.rulers or usual.get((seat, mean.session.game), ())
        aspects = {PLAYER: seat, **of_sessions[mean.session]}
        if mean.seat != mean.session.player and column != SEAT:
            aspects[COMPANY] = company(mean.session, mean.seat)
            aspects |= {CHAIR: held_chairs(mean.session, mean.seat)} if CHAIR in aspects else {}
        aspects |= {name: Level(as_text(value), f"{name}={as_text(value)}") for name, value in rulers if value}
        if (group := by_seat.get((mean.session, mean.seat)) or _group(mean, aspects, column, question)) is None:
            outside.add(mean.session)
        else:
            found.append((mean, Member(group, aspects)))
    if outside:
        notes.append(f"Sessions left out for having no {short_name(column)}: {len(outside):,}.")
    return found


def _check_groups(names: Sequence[str], factor: str) -> None:
    if len(names) < 2:
        has = f"is {quoted(names[0])} in every session here" if names else "is empty in every session here"
        raise UsageError(f"`{factor}` {has}, so there is nothing to compare. Run it with another value too.")
    if len(names) > MAX_GROUPS:
        raise UsageError(
            f"`{factor}` makes {len(names):,} groups, and the most is {MAX_GROUPS}. Choose some with --where."
        )


def _others(members: Sequence[Member], column: str, notes: list[str]) -> list[str]:
    """The aspects that vary, but for those that the factor stands for."""
    own = {_ASPECT_OF.get(column, short_name(column)), *_GOES_WITH.get(column, ())}
    # Values in different units cannot be compared by any factor.
    others = [each for each in confounds.varying(members) if each not in own or each.endswith("_unit")]
    if column in _LABELS and len(found := confounds.differing(members, others)) == 1 and not found[0].endswith("_unit"):
        notes.append(f"What differs between these groups is {confounds.called(found[0])}.")
        others.remove(found[0])
    if PLAYER not in others:
        for group, alike in grouped(members, lambda each: each.group).items():
            if len(seats := sorted({each.aspects[PLAYER].name for each in alike})) > 1:
                raise UsageError(
                    f"{group} has several seats ({listing(seats, 'and')}), which are never pooled. Compare --by player."
                )
    return others


def _chair_note(pairs: Sequence[tuple[SeatMean, Member]]) -> list[str]:
    held = [Member(member.group, {CHAIR: Level(chair)}) for mean, member in pairs for chair in mean.chairs]
    is_uneven = held and confounds.imbalance(held, [CHAIR]) > confounds.MAX_IMBALANCE
    warning = "The seats did not hold the same chairs, which could explain a difference. `run --rotate` evens that out."
    return [warning] if is_uneven else []


def _rotation_note(means: Sequence[SeatMean]) -> list[str]:
    unknown = (each for each in means if not (each.session.seats or each.session.seat_ids))
    tables = grouped(unknown, lambda each: each.session).values()
    note = "These rows tell some seats apart by where the others sat. Give the `sessions` table too, which joins them."
    return [note] * any(len({each.seat for each in own}) > 2 for own in tables)


def _compared(data: Dataset, question: Question, *, use_retries: bool) -> Comparison:
    left_out = people_left_out(data)
    for session in data.sessions:
        session.lost_chairs = lost_chairs(data, session, left_out)
        session.seat_ids = {} if session.seats else seat_ids(data, session)
    sessions, notes = counted(data, use_retries=use_retries)
    if not sessions:
        raise UsageError(f"No session here counts. {' '.join(notes)}")
    column = _factor_column(data, sessions, question)
    means = _measured(seat_means(data, sessions, question), question, notes)
    if column in (PLAYER, "player_kind", "player_id"):
        means = _first_games(means, question, notes)
    pairs = _members(means, column, question, notes)
    members = [member for _, member in pairs]
    order = _order(list({each.group for each in members}), column, sessions, question)
    _check_groups(order, short_name(column))
    rulers = reading.ruler_columns(question)
    others = _others(members, column, notes)
    confounds.check_alike(members, others)
    strata = [each for each in (GAME, PLAYER, *rulers) if each in others]
    pooled = [each for each in others if each not in strata]
    within: Counter[str] = Counter()
    for alike in grouped(members, lambda each: tuple(map(each.aspects.get, strata))).values():
        confounds.check_balanced(alike, pooled)
        within.update(each for each in confounds.varying(alike) if each in pooled)
    if within:
        notes.append(f"Each group is an average over the same mix of {listing(map(confounds.called, within), 'and')}.")
    notes += _chair_note(pairs) if column == SEAT else []
    notes += _rotation_note(means)
    observations = [
        Observation(
            member.group,
            mean.value,
            mean.session.session,
            mean.session.seed,
            _unit(mean.session),
            tuple((name, member.aspects.get(name, Level("")).name) for name in strata),
            tuple(map(member.aspects.get, pooled)),
        )
        for mean, member in pairs
    ]
    groups, contrasts = groups_and_contrasts(observations, order, is_share=question.is_share)
    labelled = " or ".join(sorted({str(value) for each in means for name, value in each.rulers if name == "labelled"}))
    return Comparison(question, short_name(column), groups, contrasts, strata, notes, labelled)


def compare(
    outcome: str, factor: str, given: Sequence[Any], store: Path, where: Sequence[str], *, use_retries: bool
) -> Comparison:
    """From paths or frames, else from the store."""
    if given:
        data, question = reading.from_files(given, outcome, factor, where)
    else:
        question = read_question(outcome, factor, where)
        data = reading.from_store(store, question)
    return _compared(data, question, use_retries=use_retries)
