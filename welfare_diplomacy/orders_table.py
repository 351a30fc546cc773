"""The `orders` table: each order as it was written and as it was read, and what came of it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Annotated

from msgspec import Struct
from msgspec.structs import replace

from engine.fields import TextList
from engine.journal import decode_events
from engine.reading.reader import read_reply
from engine.records import Attempt, SessionLog, about
from engine.tables import Table
from welfare_diplomacy.boards import board_named
from welfare_diplomacy.events import EVENT_TYPES, AnswerChecked, GameOpened, PhaseResolved, Played
from welfare_diplomacy.rules import PhaseKind, Position, Variant, position_from_data, read_all, respelt

_AS_WRITTEN = (TextList(name="orders"),)


class OrderRow(Struct, frozen=True, kw_only=True):
    phase: Annotated[str, about("Such as `S1901M`.")]
    round: Annotated[int | None, about("The round of messages that it came with; empty if nobody gave it.")] = None
    power: Annotated[str, about("The power.")]
    seat: Annotated[str, about("Who gave it: the power's seat, or a bot that stood in for it.")]
    written: Annotated[
        str | None,
        about(
            "As it stood in a model's reply, or as a person's screen sent it. Empty for an order that the rules "
            "supplied, such as the hold of a unit that was given none."
        ),
    ] = None
    read_as: Annotated[str | None, about("In the standard spelling; empty if it is unreadable or illegal.")]
    legal: Annotated[bool | None, about("1 if it is legal when read alone; empty if the rules supplied it.")] = None
    counted: Annotated[bool | None, about("1 if it was carried out or tried; empty until the phase is over.")] = None
    result: Annotated[
        str | None,
        about(
            "If it counted: `succeeded`, `bounced`, `support cut`, `void`, `convoy failed` or `overrun`. If not: "
            "`illegal`, `unused` (another order or a pledge ruled it out) or `superseded` (the power answered again "
            "in a later round). Empty for a legal order until the phase is over."
        ),
    ] = None
    dislodged: Annotated[bool | None, about("1 if its unit was dislodged; empty unless it counted.")] = None
    problem: Annotated[str | None, about("Why it is illegal or unused.")] = None


def _as_written(attempt: Attempt, logged: list[str], position: Position) -> list[str]:
    """The log has an unusual spelling already mended, so a model's own is taken from its reply."""
    if attempt.exchange and (span := attempt.exchange.spans.get("orders")):
        reading = read_reply(f'{{"orders": {attempt.exchange.reply[slice(*span)]}}}', _AS_WRITTEN)
        written: list[str] = reading.values["orders"] if reading.values else []
        if written != logged and [respelt(position.board, each) for each in written] == logged:
            return written
    return logged


def _given(attempt: Attempt, check: AnswerChecked, position: Position, variant: Variant) -> Iterator[OrderRow]:
    logged = attempt.values["orders"] if attempt.values else []
    refusals = {each.text: each.reason for each in check.refused_orders}
    for text, written in zip(logged, _as_written(attempt, logged, position), strict=True):
        legal, illegal = read_all(position, check.power, [text], variant, respell=False)
        read_as = str(legal[0][1]) if legal else None
        yield OrderRow(
            phase=check.phase,
            round=check.round,
            power=check.power,
            seat=attempt.player,
            written=written,
            read_as=read_as,
            legal=bool(legal),
            counted=None if legal else False,
            result=None if legal else "illegal",
            problem=refusals.get(read_as) if read_as else illegal[0].reason,
        )


def _judged(answers: Sequence[list[OrderRow]], played: list[Played], position: Position) -> list[OrderRow]:
    """One power's rows of a phase that is over. It takes out of `played` the orders that it finds there."""
    *earlier, final = answers
    rows = [replace(row, counted=False, result=row.result or "superseded") for each in earlier for row in each]
    # Of two orders for one unit the first counts in winter, and otherwise the last.
    step, judged = 1 if position.phase.kind is PhaseKind.ADJUSTMENT else -1, []
    for row in final[::step]:
        if found := next((each for each in played if each.order == row.read_as and not each.implicit), None):
            played.remove(found)
            judged.append(replace(row, counted=True, result=found.result, dislodged=found.dislodged, problem=None))
        else:
            problem = row.problem or "A later order for this unit replaced it."
            judged.append(replace(row, counted=False, result=row.result or "unused", problem=problem))
    return rows + judged[::step]


def order_rows(log: SessionLog) -> Iterator[OrderRow]:
    attempts = {each.key[:3]: each for each in log.attempts if each.key.kind == "orders" and each.values}
    answers: dict[str, list[list[OrderRow]]] = defaultdict(list)
    for event in decode_events(EVENT_TYPES, log.events):
        if isinstance(event, GameOpened):
            board, variant = board_named(event.board), Variant(event.variant)
            position = position_from_data(board, **event.position)
        elif isinstance(event, AnswerChecked):
            attempt = attempts[event.power, event.phase, event.round]
            answers[event.power].append(list(_given(attempt, event, position, variant)))
        elif isinstance(event, PhaseResolved):
            for power, seat in log.header.seats.items():
                played = [each for each in event.orders if each.power == power]
                yield from _judged(answers.pop(power, [[]]), played, position)
                for each in played:
                    row = OrderRow(phase=event.phase, power=power, seat=seat.label, read_as=each.order, counted=True)
                    yield replace(row, result=each.result, dislodged=each.dislodged)
            position = position_from_data(board, **event.position)
    yield from (row for of_power in answers.values() for answer in of_power for row in answer)


ORDERS = Table(
    "orders",
    "a Diplomacy order, in any round of a phase",
    OrderRow,
    order_rows,
    free_text=("written", "problem"),
    chair_column="power",
)
