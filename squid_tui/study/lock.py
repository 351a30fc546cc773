"""Once a participant has begun, the games may not change under those who follow."""

from collections.abc import Iterator
from pathlib import Path

from engine.errors import UsageError, listing, quoted
from engine.records import ConditionRecord
from engine.store.store import Store
from squid_tui.sessions.agents import is_agent
from squid_tui.study.definition import Study
from squid_tui.study.records import Records


def check_lock(records: Records, study: Study) -> None:
    if any(each.consent and not each.is_pilot for each in records.participants(study.name)):
        refuse_changes(records.current(study.name)[1], study)


def check_lock_at(store_path: Path, study: Study) -> None:
    """For commands that admit nobody, and so make no store."""
    if store_path.exists():
        with Store(store_path, write=False) as store, store.reading() as db:
            check_lock(Records(db), study)


def game_changes(begun: Study, wanted: Study) -> list[str]:
    return list(dict.fromkeys(_changes(begun, wanted)))


def refuse_changes(begun: Study, wanted: Study) -> None:
    if changes := game_changes(begun, wanted):
        raise UsageError(
            f"Participants have begun {begun.name}, so its games cannot change: {'; '.join(changes)}. "
            "Undo that, or give study.name a new name to begin another study."
        )


def _changes(begun: Study, wanted: Study) -> Iterator[str]:
    if begun.game.name != wanted.game.name:
        yield f"study.game was {begun.game.name} and is {wanted.game.name}"
        return
    for key, was, now in (
        ("the conditions", listing(begun.conditions, "and"), listing(wanted.conditions, "and")),
        ("study.design", begun.file.study.design, wanted.file.study.design),
        ("study.sessions", begun.sessions, wanted.sessions),
        ("study.chair", begun.chair or "unset", wanted.chair or "unset"),
        ("table.people", begun.table_size, wanted.table_size),
        ("table.answer_seconds", *(each.file.table and each.file.table.answer_seconds for each in (begun, wanted))),
        ("table.stand_in", *(each.stand_in and each.stand_in.label for each in (begun, wanted))),
    ):
        if was != now:
            yield f"{key} changed from {was} to {now}"
    if begun.company and wanted.company and begun.company.identity != wanted.company.identity:
        parts = "source code" if is_agent(begun.company) else "model, endpoint and parameters"
        yield f"study.company no longer has the {parts} of {begun.company.label}"
    if wanted.seeds[: len(begun.seeds)] != begun.seeds:
        yield "study.seeds lost or reordered seeds, and may only gain them at the end"
    for name, record in begun.conditions.items():
        for change in _fingerprint_changes(record, wanted.conditions.get(name, record)):
            yield f"in {name}, {change}"


def _fingerprint_changes(was: ConditionRecord, now: ConditionRecord) -> Iterator[str]:
    if was.rules_version != now.rules_version:
        yield f"this release has version {now.rules_version} of the rules, not {was.rules_version}"
    for key in was.settings | now.settings:
        before, after = was.settings.get(key), now.settings.get(key)
        if before != after:
            name = "incentive (written from [pay])" if key == "incentive" else key
            yield f"{name} changed from {quoted(str(before), 120)} to {quoted(str(after), 120)}"
    for name in was.templates | now.templates:
        if was.templates.get(name) != now.templates.get(name):
            yield f"the text of {name} changed"
