"""The `participants` table, whose rows are people rather than sessions."""

from collections.abc import Iterator
from typing import Annotated, Any

from msgspec import Struct
from msgspec.structs import asdict

from engine.records import about
from engine.store.store import Store
from squid_tui.study.table import ParticipantRow, erased_counts, participant_rows

PARTICIPANTS = "participants"


class Erasures(Struct):
    erased_from_study: Annotated[int, about("How many of the study's arrivals were erased, and so have no row.")]


PARTICIPANT_TYPES = (ParticipantRow, Erasures)


def exported_participants(store: Store) -> Iterator[dict[str, Any]]:
    erased = erased_counts(store)
    for row in participant_rows(store):
        yield asdict(row) | asdict(Erasures(erased.get(row.study, 0)))
