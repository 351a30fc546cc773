"""People against each model or bot, where both met the same game, seed, chair and company."""

import math
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence

import numpy as np

from engine.errors import listing
from squid_tui.reports.bootstrap import Bootstrap
from squid_tui.reports.grouping import condition, differences, grouped, player_key, wording_differences
from squid_tui.reports.measures import Entry, noted, null
from squid_tui.reports.tables.dataset import Array, numbers_of
from squid_tui.reports.tables.sessions import Session

_UNTRACKED = "Sessions outside a study name no participant, so some may be one person's later games."
_UNMATCHED = "People's sessions left out, since the other player finished none on that seed and in those chairs: {:,}."


def first_sessions(sessions: Sequence[Session]) -> list[Session]:
    """Only people carry knowledge from one session to the next."""
    return [each for each in sessions if each.session_index in (None, 1)]


def _place(session: Session) -> Hashable:
    return session.seed, session.chairs, session.company, session.company_id


def _why_unmatched(person: Session, others: Sequence[Session]) -> str:
    def gaps(other: Session) -> list[str]:
        ours, theirs = (each.settings | {"framing": each.framing_name} for each in (person, other))
        return differences(ours, theirs) + wording_differences(person, other)

    nearest = min((gaps(members[0]) for members in grouped(others, condition).values()), key=len)
    if nearest:
        return f"They never played the same game; the nearest differs in {listing(nearest, 'and')}."
    return "They finished no seed in common" + (", in the same chair and company." if person.chairs else ".")


def _coarser(sessions: Sequence[Session]) -> Callable[[Session], Hashable]:
    """People who share a seed share the other side's session on it, so then seeds are drawn."""
    shares_seeds = len({each.seed for each in sessions}) < len({each.unit for each in sessions})
    return (lambda each: each.seed) if shares_seeds else (lambda each: each.unit)


def _mean(values: Array) -> float:
    return math.nan if np.isnan(values).all() else float(np.nanmean(values))


def _compare(people: Sequence[Session], others: Sequence[Session], outcomes: Mapping[str, Array]) -> Entry:
    game = condition(people[0])
    places = grouped((each for each in others if each.is_finished and condition(each) == game), _place)
    matched = [each for each in people if each.is_finished and _place(each) in places]
    about = {"against": others[0].label} | ({"company": people[0].company_label} if people[0].is_mixed else {})
    entry = Entry("paired", people, people[0].settings, {}, about, against=others[0])
    if not matched:
        reason = null(_why_unmatched(people[0], others))
        entry.measures = {f"{name}_difference": reason for name in outcomes}
        return entry
    both = [*people, *(each for each in others if condition(each) == game and each.company == people[0].company)]
    bootstrap, numbers = Bootstrap(matched, _coarser(matched)), numbers_of(matched)
    remarks = []
    if alone := sum(each.is_finished for each in people) - len(matched):
        remarks.append(_UNMATCHED.format(alone))
    if not (matched[0].participant or matched[0].stand_in):
        remarks.append(_UNTRACKED)
    for name, values in outcomes.items():
        theirs = {place: _mean(values[numbers_of(members)]) for place, members in places.items()}
        gaps = values[numbers] - np.array([theirs[_place(each)] for each in matched])
        figure = bootstrap.mean(numbers, gaps).figure("One side or the other has no such measure.")
        entry.measures[f"{name}_difference"] = noted(figure, " ".join(remarks) or None)
        entry.rests_on[f"{name}_difference"] = both
    return entry


def paired_entries(
    sessions: Sequence[Session], outcomes: Mapping[str, Array], *, all_sessions: bool
) -> Iterator[Entry]:
    """`sessions` are of one game. Each outcome has a value for every session, by its number."""
    people = [each for each in sessions if each.player_kind == "human"]
    rivals = grouped((each for each in sessions if each.player_kind != "human"), player_key)
    counted = people if all_sessions else first_sessions(people)
    for group in grouped(
        counted, lambda each: (player_key(each), condition(each), each.company, each.company_id)
    ).values():
        for others in rivals.values():
            # A population's self-play is no rival of someone who sat among it.
            if any(each.is_mixed == group[0].is_mixed for each in others):
                yield _compare(group, others, outcomes)
