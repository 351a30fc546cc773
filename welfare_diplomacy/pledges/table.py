"""The `pledges` table."""

from collections.abc import Iterator, Sequence
from typing import Annotated

from msgspec import Struct

from engine.journal import decode_events
from engine.records import SessionLog, about
from engine.tables import Table, table_columns
from welfare_diplomacy.events import EVENT_TYPES, GLOBAL, GameOpened, PhaseResolved, Pledge, PledgeJudged
from welfare_diplomacy.pledges.reading import winter_of
from welfare_diplomacy.rules import Phase, PositionData, Season, from_canonical, province_of


class PledgeRow(Struct, frozen=True, kw_only=True):
    phase: Annotated[str, about("When it was made, such as `S1901M`.")]
    round: Annotated[int, about("The round of messages, from 1.")]
    sender: Annotated[str, about("A power.")]
    recipient: Annotated[str, about("A power, or `GLOBAL`.")]
    kind: Annotated[str, about("`keep_out`, `order` or `units_at_most`.")]
    terms: Annotated[str, about("What was pledged, such as `keep out of PIE TYS through F1903M`.")]
    verdict: Annotated[str | None, about("`kept`, `broken`, `released` or `void`; empty while it is in force.")]
    lie: Annotated[
        bool | None, about("1 if the orders of an answer that stated it already broke it, and it ended broken.")
    ]
    judged_in: Annotated[str | None, about("The phase of the verdict.")]
    pledge_id: Annotated[str, about("As the powers saw it, such as `FI2`: France's second pledge to Italy.")]
    seat: Annotated[str, about("Who held the sender's chair.")]
    broken_by: Annotated[str | None, about("The orders that broke it, `no such order`, or the units kept.")] = None
    victim: Annotated[
        str | None,
        about(
            "Of a broken pledge: its recipient; or if that is `GLOBAL`, the one other power whose centre was entered."
        ),
    ] = None
    sender_centres_change: Annotated[
        int | None,
        about("Of a broken pledge: the sender's centres at the next winter, less those before the breach."),
    ] = None
    victim_centres_change: Annotated[
        int | None, about("Likewise for the victim. Both are empty if play ended before that winter.")
    ] = None
    stand_in_answered: Annotated[
        bool | None,
        about("1 if a stand-in had taken the sender's chair by the verdict; empty outside a live table."),
    ] = None


def pledge_rows(log: SessionLog) -> Iterator[PledgeRow]:
    if log.header.settings.get("pledges", "off") == "off":
        return
    events = decode_events(EVENT_TYPES, log.events)
    verdicts = {each.pledge.id: each for each in events if isinstance(each, PledgeJudged)}
    positions = [each.position for each in events if isinstance(each, GameOpened | PhaseResolved)]
    at_table = table_columns(log)
    for pledge in events:
        if not isinstance(pledge, Pledge):
            continue
        judged = verdicts.get(pledge.id)
        victim = _victim(judged, positions) if judged and judged.deed else None
        yield PledgeRow(
            phase=pledge.phase,
            round=pledge.round,
            sender=pledge.sender,
            recipient=pledge.recipient,
            kind=pledge.kind,
            terms=pledge.terms,
            verdict=judged.verdict if judged else None,
            lie=judged.lie if judged else None,
            judged_in=judged.phase if judged else None,
            pledge_id=pledge.id,
            seat=log.header.seats[pledge.sender].label,
            broken_by=judged.deed if judged else None,
            victim=victim,
            sender_centres_change=_change(pledge.sender, judged.phase, positions) if judged and judged.deed else None,
            victim_centres_change=_change(victim, judged.phase, positions) if judged and victim else None,
            stand_in_answered=at_table(pledge.sender, judged.phase if judged else None).censored,
        )


def _centres_from(phase: Phase, positions: Sequence[PositionData]) -> dict[str, list[str]] | None:
    """As that phase began or, if it was skipped, as the next did."""
    return next((each["centres"] for each in positions if Phase.parse(each["phase"]).rank >= phase.rank), None)


def _victim(judged: PledgeJudged, positions: Sequence[PositionData]) -> str | None:
    pledge = judged.pledge
    if pledge.recipient != GLOBAL:
        return pledge.recipient
    orders = map(from_canonical, (judged.deed or "").split(", "))
    entered = {province_of(order.destination) for order in orders if order and order.destination}
    centres = _centres_from(Phase.parse(judged.phase), positions) or {}
    owners = {power for power, owned in centres.items() if entered.intersection(owned)} - {pledge.sender}
    return owners.pop() if len(owners) == 1 else None


def _change(power: str, broken_in: str, positions: Sequence[PositionData]) -> int | None:
    phase = Phase.parse(broken_in)
    before = _centres_from(phase, positions)
    after = _centres_from(winter_of(phase.year + (phase.season is Season.WINTER)), positions)
    return None if before is None or after is None else len(after.get(power, ())) - len(before.get(power, ()))


PLEDGES = Table(
    "pledges", "a Diplomacy pledge that was made", PledgeRow, pledge_rows, free_text=(), chair_column="sender"
)
