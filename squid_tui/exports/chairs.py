"""The `chairs` table: what each seat did and spent in each chair, in any game."""

from collections.abc import Collection, Iterator
from statistics import fmean
from typing import Annotated, Any

from msgspec import Struct
from msgspec.structs import asdict, replace

from engine.game import AnyGame
from engine.records import Attempt, SessionLog, about
from engine.seats import seat_id
from engine.tables import AtTable, first_replies, table_columns
from squid_tui.exports.common import paid_calls, total


class ChairRow(Struct, frozen=True, kw_only=True):
    chair: Annotated[str, about("A place in the game, such as a power.")]
    seat: Annotated[str, about("Who held it.")]
    seat_kind: Annotated[str, about("`human`, `model` or `bot`.")]
    seat_id: Annotated[str, about("The `player_id` that this seat would have. Do not pool a seat across these.")]
    ending: Annotated[str, about("How the game ended for this chair, in the words of `status`.")]
    score: Annotated[float | None, about("Its final score or utility; empty if failed, unfinished or censored.")]
    forfeited: Annotated[bool | None, about("1 if it forfeited; empty if failed, withdrawn or unfinished.")]
    died: Annotated[
        bool | None, about("1 if it died; empty likewise. Always 0 in a game without death, however badly it fared.")
    ]
    readable_rate: Annotated[
        float | None,
        about(
            "The share of the seat's own first replies so far that were readable, refusals apart. "
            "In a game of orders: of its `orders` replies, as a mean of phases."
        ),
    ]
    valid_order_rate: Annotated[
        float | None,
        about("In a game of orders: the share of its own so far that were legal, as a mean of phases; else empty."),
    ] = None
    prompt_tokens: Annotated[int | None, about("Sum over the chair's model calls or reports; empty if any lacks it.")]
    completion_tokens: Annotated[int | None, about("Likewise.")]
    cached_tokens: Annotated[int | None, about("Likewise.")]
    cost: Annotated[float | None, about("Likewise, in US dollars.")]
    timeouts: Annotated[
        int | None, about("Its model calls that timed out, also at an ask that is still open; empty if not recorded.")
    ]


def follows_from_ending(log: SessionLog, columns: Collection[str]) -> bool:
    """Whether the header and the ending are enough for these columns, so that the rest need not be read."""
    known = {"chair", "seat", "seat_kind", "seat_id", *AtTable.__struct_fields__}
    if len(log.header.seats) == 1:
        known |= {"score", "ending", "forfeited", "died"}
    elif log.ending and log.ending.scores:
        known.add("score")
    return not log.header.stand_in and known.issuperset(columns)


def chair_rows(log: SessionLog, game: AnyGame | None) -> Iterator[dict[str, Any]]:
    """Without the game, which may have been uninstalled, the values are those that the log itself gives."""
    header, status, ending = log.header, log.status, log.ending
    is_alone = len(header.seats) == 1
    # Where one of several chairs forfeits or dies, only the game can say which.
    is_known = status == "completed" or (is_alone and status in ("forfeited", "died"))
    scores = (ending.scores or dict.fromkeys(header.seats, ending.score if is_alone else None)) if ending else {}
    own, all_calls = game.chair_values(log) if game else {}, paid_calls(log)
    at_table, withdrawn = table_columns(log), {each.key.chair for each in log.attempts if each.failure == "withdrawn"}
    for chair, seat in header.seats.items():
        calls = [each for each in all_calls if each.key.chair == chair]
        readable = [each.problem is None for each in first_replies(log, [chair])]
        timeouts = sum(each.timed_out for each in log.failed_calls if each.key.chair == chair)
        answered = [each for each in calls if isinstance(each, Attempt)]
        is_counted = timeouts or (answered and all(each.timeouts is not None for each in answered))
        row = ChairRow(
            chair=chair,
            seat=seat.label,
            seat_kind=seat.kind,
            seat_id=seat_id(header.seats, chair),
            ending=status,
            score=scores.get(chair),
            forfeited=status == "forfeited" if is_known else None,
            died=status == "died" if is_known else None,
            readable_rate=fmean(readable) if readable else None,
            prompt_tokens=total(calls, "prompt_tokens"),
            completion_tokens=total(calls, "completion_tokens"),
            cached_tokens=total(calls, "cached_tokens"),
            cost=total(calls, "cost"),
            timeouts=timeouts if is_counted else None,
        )
        yield _as_its_own(replace(row, **own.get(chair, {})), at_table(chair, None), chair in withdrawn)


def _as_its_own(row: ChairRow, at_table: AtTable, has_withdrawn: bool) -> dict[str, Any]:
    """How a stand-in ended a game says nothing of the seat that it stood in for."""
    if at_table.censored or has_withdrawn:
        row = replace(row, score=None, forfeited=None, died=None, ending="withdrawn" if has_withdrawn else row.ending)
    return asdict(row) | asdict(at_table)
