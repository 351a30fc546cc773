"""Sessions that are made from another: a fork, or a twin to be played beside it."""

from dataclasses import replace

from engine.asks import Answer, AskKey
from engine.condition import Condition
from engine.forks import inheritance
from engine.records import DICTATED, Attempt, Purpose, SeatSpec, SessionLog, now
from squid_tui.sessions.plans import Plan
from squid_tui.sessions.seating import Seating, player_of


def fork(
    log: SessionLog,
    key: AskKey,
    condition: Condition,
    *,
    seat: SeatSpec | None = None,
    answer: Answer | None = None,
    purpose: Purpose = "debug",
) -> Plan:
    """Keeps the parent's past. The wording of `condition`, the chair's new seat and the answer hold from `key` on."""
    header = log.header
    seats = header.seats | ({key.chair: seat} if seat else {})
    usual = seats[header.player_chairs[0]]
    plan = Plan.new(condition, Seating(seats, player_of(seats, usual)), header.seed, header.repeat, purpose)
    past = inheritance(log, key)
    if answer:
        values, reasoning = answer.values, answer.reasoning
        past.append(
            Attempt(
                key=key, number=1, player=DICTATED, player_kind="human", at=now(), values=values, reasoning=reasoning
            )
        )
    return replace(plan, past=tuple(past)).with_header(forked_from=header.id, forked_at=key, stand_in=header.stand_in)


def paired(plan: Plan, seat: SeatSpec, *, reveal: bool) -> Plan:
    """The same game and company, with `seat` in the player's place."""
    header = plan.header
    chairs = plan.people or header.player_chairs
    seating = Seating(header.seats | dict.fromkeys(chairs, seat), seat)
    purpose: Purpose = "demo" if reveal else header.purpose
    twin = Plan.new(plan.condition, seating, header.seed, purpose=purpose).with_header(beside=header.id)
    return plan.with_header(beside=twin.header.id, purpose=purpose).beside(twin)
