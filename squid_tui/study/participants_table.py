"""The `participants` table. It is made from the store alone, and holds no recruiter's id or token."""

import logging
from collections.abc import Iterator
from typing import Annotated, Any

from msgspec import DecodeError, Struct
from msgspec.structs import asdict

from engine.records import about
from engine.store.store import Store
from squid_tui.study.definition import Study
from squid_tui.study.flags import conduct
from squid_tui.study.records import Records
from squid_tui.study.state import Participant, question_page

log = logging.getLogger(__name__)


class ParticipantRow(Struct, frozen=True, kw_only=True):
    participant: Annotated[str, about("The pseudonym, as in the other tables.")]
    study: Annotated[str, about("The study's name, which is also its participants' `player`.")]
    game: Annotated[str, about("The game's name.")]
    pilot: Annotated[bool, about("1 for a pilot, who counts for nothing.")]
    entrance: Annotated[str | None, about("`lab`, `link` or `prolific`.")]
    status: Annotated[
        str,
        about(
            "`arrived` or `declined` without consent; then `active`, `abandoned`, `screened_out` by the "
            "comprehension check, `released` for want of a table, `withdrawn` or `completed`."
        ),
    ]
    condition: Annotated[str | None, about("Its name; within participants, the order, as `a > b`. Given at consent.")]
    fingerprints: Annotated[list[str], about("Of each game that they were given, in order.")]
    seeds: Annotated[list[int], about("Of each game that they were given, in order.")]
    games_ended: Annotated[int, about("Scored games that they played to an ending; a withdrawal is none.")]
    check_tries: Annotated[int, about("Tries at the comprehension check that they finished.")]
    check_passed: Annotated[bool | None, about("1 if the last of those was all right; empty if there was none.")]
    pasted_chars: Annotated[int | None, about("Characters pasted in the scored games.")]
    blurs: Annotated[int | None, about("Times that they left the window during an ask of the scored games.")]
    fast_share: Annotated[float | None, about("Share of their timed answers that took under `flags.fast_seconds`.")]
    flags: Annotated[list[str], about("Any of `pasting`, `leaving` and `fast`. A flag excludes nobody.")]
    excluded: Annotated[bool, about("1 if the study file's `[exclude]` names them.")]
    excluded_because: Annotated[str | None, about("The reason.")]
    pay: Annotated[
        float | None, about("All that they are owed, bonus and waiting included; empty until they have an outcome.")
    ]
    bonus: Annotated[float | None, about("The part of it that their points earned.")]
    currency: Annotated[str, about("As the study file names it.")]
    arrived_at: Annotated[str, about("UTC.")]
    seconds: Annotated[float | None, about("From consent to the outcome, breaks included and the debrief not.")]
    answers: Annotated[
        dict[str, str | float | None], about("To the questions before and after, by name; null if skipped.")
    ]
    erased_from_study: Annotated[int, about("How many of the study's arrivals were erased, and so have no row.")]
    medium: Annotated[
        str | None, about("Where they answered in the scored games: `terminal`, `browser` or `mixed`; else empty.")
    ]
    device: Annotated[
        str | None,
        about("`phone`, `tablet`, `computer` or `mixed`, by what their browser says of itself; empty in a terminal."),
    ]
    waiting_seconds: Annotated[
        float | None, about("In a study's lobby, up to `wait_minutes` for each game; empty without `[table]`.")
    ]
    waiting_pay: Annotated[float | None, about("The part of `pay` that this earned.")]


def participant_rows(store: Store) -> Iterator[ParticipantRow]:
    """Everyone who has arrived at any study. A link that nobody has opened has no row."""
    with store.reading() as db:
        records = Records(db)
        studies = [
            (records.current(name)[1], list(_readable(records, name)), records.erased(name))
            for name in records.studies()
        ]
    for study, participants, erased in studies:
        yield from (participant_row(store, study, each, erased) for each in participants if each.entrance)


def _readable(records: Records, study: str) -> Iterator[Participant]:
    for entry in records.entries(study):
        try:
            yield records.participant(entry.pseudonym)
        except DecodeError as error:
            log.error("Participant %s is left out, since a record of theirs is damaged (%s).", entry.pseudonym, error)


def participant_row(store: Store, latest: Study, participant: Participant, erased: int) -> ParticipantRow:
    """Everyone is flagged by the latest thresholds, and paid by the terms that they agreed to."""
    study, passed, tries = participant.study, participant.passed, participant.check_tries
    assigned_games = participant.assigned_games
    seen = conduct(store, participant, latest.file.flags)
    why, owed, bonus = participant.excluded_because, participant.owed, participant.bonus
    questions = (each for each in study.file.before + study.file.after if question_page(each) in passed)
    return ParticipantRow(
        participant=participant.pseudonym,
        study=study.name,
        game=study.game.name,
        pilot=participant.is_pilot,
        entrance=participant.entrance,
        status=participant.status,
        condition=participant.conditions,
        fingerprints=[study.fingerprint(each.condition) for each in assigned_games],
        seeds=[each.seed for each in assigned_games],
        games_ended=sum(ending.status != "withdrawn" for ending in participant.game_endings),
        check_tries=tries,
        check_passed=not participant.check_errors(tries) if tries else None,
        pasted_chars=seen.pasted_chars,
        blurs=seen.blurs,
        fast_share=seen.fast_share,
        flags=list(seen.flags),
        excluded=why is not None,
        excluded_because=why,
        pay=None if owed is None else float(owed),
        bonus=None if bonus is None else float(bonus),
        currency=study.file.pay.currency,
        arrived_at=participant.steps[0].at,
        seconds=participant.seconds,
        answers={each.name: passed[question_page(each)] for each in questions},
        erased_from_study=erased,
        medium=seen.medium,
        waiting_seconds=participant.waiting_seconds,
        waiting_pay=float(participant.waiting_pay) if study.file.table else None,
        device="mixed" if len(participant.devices) > 1 else next(iter(participant.devices), None),
    )


PARTICIPANTS = "participants"
PARTICIPANT_TYPES = (ParticipantRow,)


def exported_participants(store: Store) -> Iterator[dict[str, Any]]:
    return map(asdict, participant_rows(store))
