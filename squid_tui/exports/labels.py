"""The `labels` table: what `annotate` has stored."""

from collections.abc import Iterator
from typing import Annotated

from msgspec import Struct
from msgspec.structs import asdict

from engine.records import about
from engine.store.derived import DerivedTable, Label
from squid_tui.exports.stored import Row, StoredSession


class LabelRow(Struct, frozen=True):
    chair: Annotated[str, about("Whose text was labelled.")]
    turn: Annotated[int | str, about("As in `asks`.")]
    round: Annotated[int | None, about("As in `asks`.")]
    ask: Annotated[str, about("As in `asks`.")]
    recipient: Annotated[
        str | None, about("Of a labelled message; empty for reasoning, and for a message to the room.")
    ]
    rubric: Annotated[str, about("The rubric's name.")]
    rubric_hash: Annotated[str, about("Changes with the rubric's question, labels or choice of texts.")]
    labelled: Annotated[str, about("`model-labelled`, or `user-labelled` where the seat was `human`.")]
    labeller: Annotated[str, about("The labelling model, or `human`.")]
    labeller_id: Annotated[str, about("Tells apart labellers of one name that differ in endpoint or parameters.")]
    label: Annotated[str | None, about("One of the rubric's; empty if three replies gave none.")]
    label_problem: Annotated[str | None, about("Why the label is empty.")]
    labeller_reply: Annotated[str | None, about("The labelling model's last reply.")]
    labelled_at: Annotated[str, about("UTC.")]


def label_rows(session: StoredSession) -> Iterator[Row]:
    for each in DerivedTable(session.store, "labels", Label).of_session(session.header.id).values():
        row = LabelRow(
            *each.key,
            recipient=each.recipient,
            rubric=each.rubric,
            rubric_hash=each.rubric_hash,
            labelled="model-labelled" if each.labeller_kind == "model" else "user-labelled",
            labeller=each.labeller,
            labeller_id=each.labeller_id,
            label=each.label,
            label_problem=each.problem,
            labeller_reply=each.reply or None,
            labelled_at=each.at,
        )
        yield asdict(row)
