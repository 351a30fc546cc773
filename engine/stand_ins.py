"""At a live table, a bot answers for a seat that does not. The log alone says when, so a replay needs no clock."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from engine.records import Absence, Attempt, Response

# After so many misses in a row, a person is taken to be away.
MISSES_BEFORE_AWAY = 2

_PROBLEMS: dict[Absence, str] = {
    "timed_out": "No answer came in time.",
    "away": "They were away, so the table did not wait.",
    "withdrawn": "They had left the table.",
}


def absent(failure: Absence, problem: str | None = None) -> Response:
    return Response(failure=failure, problem=problem or _PROBLEMS[failure])


class StandInTurns(NamedTuple):
    # Those in which it answered something.
    played: set[int | str]
    # All from the first of those on. They count in none of the seat's measures.
    since: set[int | str]


def stand_in_turns(attempts: Iterable[Attempt]) -> dict[str, StandInTurns]:
    """By chair, where the stand-in has answered. No other built-in bot makes a second attempt."""
    found: dict[str, StandInTurns] = {}
    for attempt in attempts:
        chair, turn = attempt.key.chair, attempt.key.turn
        if attempt.number > 1 and attempt.player.startswith("bot:") and attempt.values is not None:
            found.setdefault(chair, StandInTurns(set(), set())).played.add(turn)
        if chair in found:
            found[chair].since.add(turn)
    return found


def misses_in_a_row(attempts: Sequence[Attempt], chair: str) -> int:
    """A person's absences since they last answered."""
    own = [each for each in attempts if each.key.chair == chair and (each.person_medium or each.is_absence)]
    return next((count for count, each in enumerate(reversed(own)) if not each.is_absence), len(own))
