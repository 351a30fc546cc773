"""Takes people out of a lobby: to a table, in one transaction, or out of the study."""

from collections.abc import Sequence

from engine.condition import digest
from engine.store.register import run_key
from engine.store.store import Store, add_session
from squid_tui.study.plans import game_plan
from squid_tui.study.records import Records
from squid_tui.study.slots import AssignedGame
from squid_tui.study.state import Participant, game_part
from squid_tui.study.steps import Ended, Seated


def lobby_of(participant: Participant, index: int) -> str:
    """Equal for people who may share a table: they have read the same brief, and agreed to the same table."""
    study = participant.study
    fingerprint = study.fingerprint(participant.assigned_games[index - 1].condition)
    return digest((study.name, participant.is_pilot, index, fingerprint, study.file.table, study.company))


def _can_sit(participant: Participant, index: int) -> bool:
    return not (participant.outcome or participant.seat_in(game_part(index)))


def _seed(people: Sequence[Participant], index: int, tables_before: int) -> int:
    """Each condition's tables take the seeds in order, so that all meet the same ones. Nobody meets one twice."""
    study = people[0].study
    start = (tables_before + (index - 1) * (len(study.seeds) // study.sessions)) % len(study.seeds)
    in_turn, met = (
        study.seeds[start:] + study.seeds[:start],
        {seat.seed for each in people for seat in each.steps_of(Seated)},
    )
    return next((seed for seed in in_turn if seed not in met), in_turn[0])


def seat_together(store: Store, pseudonyms: Sequence[str], index: int) -> list[str]:
    """Seats them all for that game, or nobody. Returns those who are in the way, by being seated, gone or erased."""
    with store.writing() as db:
        records = Records(db)
        people = [records.participant(each) for each in pseudonyms if records.entry(each)]
        able = {each.pseudonym for each in people if _can_sit(each, index)}
        if unable := [each for each in pseudonyms if each not in able]:
            return unable
        first, study = people[0], people[0].study
        name = first.assigned_games[index - 1].condition
        series = f"tables-{digest((study.name, first.is_pilot, index, name))}"
        seed = _seed(people, index, records.count_sessions(series))
        plan = game_plan(study, AssignedGame(name, seed), index, pilot=first.is_pilot, people=len(people))
        chairs = dict(zip(study.chairs_on(plan.condition, seed), pseudonyms, strict=False))
        header = plan.with_header(stand_in=study.stand_in, participants=chairs).header
        add_session(db, header, plan.condition.record, run_key(series, header.id))
        for chair, pseudonym in chairs.items():
            records.note(pseudonym, Seated(game_part(index), header.id, chair, seed))
    return []


def release(store: Store, pseudonym: str, index: int) -> None:
    with store.writing() as db:
        records = Records(db)
        if records.entry(pseudonym) and _can_sit(records.participant(pseudonym), index):
            records.note(pseudonym, Ended("released"))
