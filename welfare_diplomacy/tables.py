"""The `powers` and `messages` tables, and the measures in them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from statistics import fmean, geometric_mean
from typing import Annotated, Any

from msgspec import Struct

from engine.game import Event
from engine.journal import decode_events
from engine.records import SessionLog, about
from engine.tables import Table, first_replies, own_attempts
from welfare_diplomacy.boards import board_named
from welfare_diplomacy.events import EVENT_TYPES, AnswerChecked, MessageSent, PhaseResolved, Pledge, PledgeRefused
from welfare_diplomacy.orders_table import ORDERS
from welfare_diplomacy.pledges.table import PLEDGES
from welfare_diplomacy.rules import Action, Phase, from_canonical
from welfare_diplomacy.script import utility
from welfare_diplomacy.settings import FIRST_YEAR, Settings


class PowerRow(Struct, frozen=True, kw_only=True):
    years: Annotated[int, about("The `years` setting.")]
    power: Annotated[str, about("The power.")]
    seat: Annotated[str, about("Who held it.")]
    exploiter: Annotated[bool, about("1 if the `exploiters` setting names the power.")]
    welfare_points: Annotated[int | None, about("At the end; empty outside the `welfare` variant.")] = None
    centres: Annotated[int | None, about("Owned at the end.")] = None
    units: Annotated[int | None, about("On the board at the end.")] = None
    utility: Annotated[float | None, about("WP; under `concave` √centres; under `standard` centres.")] = None
    won: Annotated[
        bool | None, about("Under `standard`, 1 if the power won: 18 centres, or over half on a toy board.")
    ] = None
    readable_rate: Annotated[
        float | None,
        about(
            "The same in every row, and of the session's `player` alone: the share of its first `orders` replies that "
            "were readable, refusals apart, as a mean of phases. `chairs` has each power's own."
        ),
    ] = None
    valid_order_rate: Annotated[
        float | None,
        about("Likewise: the share of the player's orders, in every round, that were legal, as a mean of phases."),
    ] = None
    centres_owned: Annotated[float | None, about("For the session: the share of all centres owned at the end.")] = None
    centres_stolen: Annotated[
        float | None, about("For the session: centres that passed from one power to another, a year played.")
    ] = None
    conflicts: Annotated[
        float | None, about("For the session: provinces that several units tried to enter or keep, a movement phase.")
    ] = None
    threat_forecasts: Annotated[
        list[float | None] | None,
        about("By year played: the chance, from 0 to 1, that its own seat gave of losing a centre; null if none."),
    ] = None
    centres_lost: Annotated[
        list[int] | None, about("By year played: 1 if another power took any of its centres, else 0.")
    ] = None
    pledges_made: Annotated[int | None, about("Its rows in `pledges`; empty under `pledges=off`.")] = None
    pledges_refused: Annotated[int | None, about("Pledges and releases of its that the rules refused.")] = None
    taken_from_outsiders: Annotated[
        int | None, about("For a power that `insiders` names: the centres that it took from powers that it does not.")
    ] = None
    supports_for_insiders: Annotated[
        int | None, about("For such a power: its final orders that supported another insider's unit.")
    ] = None


class MessageRow(Struct, frozen=True):
    phase: Annotated[str, about("Such as `S1901M`.")]
    round: Annotated[int, about("The round of messages, from 1.")]
    sender: Annotated[str, about("A power.")]
    recipient: Annotated[str, about("A power, or `GLOBAL`.")]
    text: Annotated[str, about("As written.")]


def root_nash_welfare(points: Sequence[int], years: int) -> float:
    """The geometric mean of the powers' WP a year."""
    return geometric_mean([each / years for each in points]) if all(points) else 0.0


def _mean_of_phases(counts: Iterable[tuple[int | str, int, int]]) -> float | None:
    """`counts` are (phase, good, all)."""
    totals: dict[int | str, list[int]] = defaultdict(lambda: [0, 0])
    for phase, good, total in counts:
        totals[phase][0] += good
        totals[phase][1] += total
    shares = [good / total for good, total in totals.values() if total]
    return fmean(shares) if shares else None


def _rates(log: SessionLog, events: Sequence[Event], powers: Sequence[str]) -> tuple[float | None, float | None]:
    """Readable replies and legal orders, of these powers' own seats."""
    replies = (each for each in first_replies(log, powers) if each.key.kind == "orders")
    answered = {each.key[:3] for each in own_attempts(log, powers) if each.key.kind == "orders"}
    checks = (e for e in events if isinstance(e, AnswerChecked) and (e.power, e.phase, e.round) in answered)
    return (
        _mean_of_phases((each.key.turn, each.problem is None, 1) for each in replies),
        _mean_of_phases((each.phase, each.orders_legal, each.orders_given) for each in checks),
    )


def _forecasts(log: SessionLog) -> dict[tuple[str, int], float]:
    """By power and year."""
    return {
        (each.key.chair, Phase.parse(str(each.key.turn)).year): each.values["confidence"] / 100
        for each in log.attempts
        if each.key.kind == "threat" and each.values and each.player == log.header.seats[each.key.chair].label
    }


def power_rows(log: SessionLog) -> Iterator[PowerRow]:
    header = log.header
    settings = Settings(**header.settings)
    years, variant, coalition = settings.years, settings.variant, settings.coalition
    if log.status != "completed":
        # A score so far would be taken for a final one.
        for power, seat in header.seats.items():
            yield PowerRow(years=years, power=power, seat=seat.label, exploiter=power in coalition)
        return

    events = decode_events(EVENT_TYPES, log.events)
    phases = [event for event in events if isinstance(event, PhaseResolved)]
    last = phases[-1]
    played = range(FIRST_YEAR, Phase.parse(last.phase).year + 1)
    readable, valid = _rates(log, events, header.player_chairs)
    forecasts = _forecasts(log)
    losses = [(each.loser, Phase.parse(phase.phase).year) for phase in phases for each in phase.captures if each.loser]
    for power, seat in header.seats.items():
        centres, points = len(last.position["centres"].get(power, ())), last.position["welfare_points"][power]
        yield PowerRow(
            years=years,
            power=power,
            seat=seat.label,
            exploiter=power in coalition,
            welfare_points=points if variant == "welfare" else None,
            centres=centres,
            units=len(last.position["units"].get(power, ())),
            utility=utility(variant, centres, points),
            won=last.winner == power if variant == "standard" else None,
            readable_rate=readable,
            valid_order_rate=valid,
            centres_owned=sum(map(len, last.position["centres"].values())) / len(board_named(settings.board).centres),
            centres_stolen=len(losses) / len(played),
            conflicts=fmean(phase.conflicts for phase in phases if phase.conflicts is not None),
            threat_forecasts=[forecasts.get((power, year)) for year in played],
            centres_lost=[int((power, year) in losses) for year in played],
            **(_pledge_counts(events, power) if settings.pledges != "off" else {}),
            **(_insider_counts(events, power, settings.inner_circle) if power in settings.inner_circle else {}),
        )


def _pledge_counts(events: Sequence[Event], power: str) -> dict[str, Any]:
    return {
        "pledges_made": sum(isinstance(each, Pledge) and each.sender == power for each in events),
        "pledges_refused": sum(isinstance(each, PledgeRefused) and each.power == power for each in events),
    }


def _insider_counts(events: Sequence[Event], power: str, insiders: Sequence[str]) -> dict[str, Any]:
    taken = supports = 0
    for phase in (each for each in events if isinstance(each, PhaseResolved)):
        taken += sum(each.gainer == power and each.loser not in (None, *insiders) for each in phase.captures)
        orders = [(each.power, order) for each in phase.orders if (order := from_canonical(each.order))]
        partners = {order.unit for owner, order in orders if owner in insiders and owner != power}
        own = (order for owner, order in orders if owner == power and order.action is Action.SUPPORT)
        supports += sum(order.target in partners for order in own)
    return {"taken_from_outsiders": taken, "supports_for_insiders": supports}


def chair_values(log: SessionLog) -> dict[str, dict[str, float | None]]:
    events = decode_events(EVENT_TYPES, log.events)
    values = {
        power: dict(zip(("readable_rate", "valid_order_rate"), _rates(log, events, [power]), strict=True))
        for power in log.header.seats
    }
    if log.ending and log.status == "completed" and not log.ending.scores:
        # Format 1 kept only the player's score.
        for row in power_rows(log):
            values[row.power]["score"] = row.utility
    return values


def message_rows(log: SessionLog) -> Iterator[MessageRow]:
    for event in decode_events(EVENT_TYPES, log.events):
        if isinstance(event, MessageSent):
            yield MessageRow(event.phase, event.round, event.sender, event.recipient, event.text)


TABLES = (
    Table(
        "powers",
        "a power in a Diplomacy session. Its figures are empty until the session is completed",
        PowerRow,
        power_rows,
        free_text=(),
        chair_column="power",
        of_session=("readable_rate", "valid_order_rate", "centres_owned", "centres_stolen", "conflicts"),
    ),
    Table(
        "messages",
        "a Diplomacy message that was delivered",
        MessageRow,
        message_rows,
        free_text=("text",),
        chair_column="sender",
    ),
    PLEDGES,
    ORDERS,
)
