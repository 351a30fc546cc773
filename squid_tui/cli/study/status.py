"""`study status`: how far everyone has come. It also records the file's flags and exclusions."""

from argparse import Namespace
from collections.abc import Callable, Sequence
from statistics import median

from msgspec.structs import replace

from engine.errors import quoted, suggestion
from engine.store.store import Store
from squid_tui.cli.columns import print_columns
from squid_tui.cli.dispatch import complain
from squid_tui.cli.study.startup import existing_store
from squid_tui.cli.study.status_tables import print_tables
from squid_tui.study.definition import Study
from squid_tui.study.file import StudyFile
from squid_tui.study.loading import read_file
from squid_tui.study.participants_table import ParticipantRow, participant_row
from squid_tui.study.pay import money
from squid_tui.study.records import Records
from squid_tui.study.slots import arms
from squid_tui.study.state import Participant
from squid_tui.study.steps import Reviewed, Troubled
from squid_tui.study.texts import counted

Rows = Sequence[ParticipantRow]

_ERRORS_SHOWN = 10


def status(args: Namespace) -> int:
    file = read_file(args.file)
    with existing_store(args) as store:
        _record_review(store, file)
        with store.reading() as db:
            records = Records(db)
            _, study = records.current(file.study.name)
            everyone, erased = records.participants(study.name), records.erased(study.name)
        rows = [participant_row(store, study, each, erased) for each in everyone if each.entrance]
    real = [row for row in rows if not row.pilot]
    done = sum(row.status == "completed" and not row.excluded for row in real)
    print(f"{study.name}: {done} of {study.file.study.participants} completed and not excluded.\n")
    print_columns(_funnel(study, real))
    others = {
        "pilot": len(rows) - len(real),
        "unopened link": len(everyone) - len(rows),
        "erased participant": erased,
    }
    if any(others.values()):
        print("Not counted above: " + ", ".join(counted(count, noun) for noun, count in others.items() if count) + ".")
    if study.file.table:
        with existing_store(args) as store:
            print_tables(store, everyone)
    if rows:
        print()
        print_columns(
            [("participant", "condition", "status", "minutes", "pay", "notes"), *(_line(study, r) for r in rows)]
        )
    if any(row.flags for row in rows):
        print(f"A flag excludes nobody. To exclude someone, name them under [exclude] in {args.file}.")
    _print_errors(everyone)
    return 0


def _record_review(store: Store, file: StudyFile) -> None:
    """Reports work from the store alone. Nothing else in the file takes effect here."""
    with store.reading() as db:
        records = Records(db)
        flags = records.current(file.study.name)[1].file.flags
        reasons = {each.pseudonym: each.excluded_because for each in records.participants(file.study.name)}
    for name in file.exclude.keys() - reasons.keys():
        complain(f"[exclude] names {quoted(name)}{suggestion(name, reasons)}, who is no participant of this study.")
    changed = [name for name, reason in reasons.items() if file.exclude.get(name) != reason]
    if not changed and flags == file.flags:
        return
    with Store(store.path) as writable, writable.writing() as db:
        records = Records(db)
        _, study = records.current(file.study.name)
        records.adopt(replace(study, file=replace(study.file, flags=file.flags)))
        for name in changed:
            records.note(name, Reviewed(file.exclude.get(name)))
    for name in changed:
        print(f"Recorded: {name} is {'excluded' if name in file.exclude else 'no longer excluded'}.")
    if flags != file.flags:
        print("Recorded: the new thresholds of [flags].")


def _funnel(study: Study, rows: Rows) -> list[Sequence[object]]:
    names = [" > ".join(order) for order in arms(study)]
    groups = [[row for row in rows if row.condition == name] for name in names] + [list(rows)]

    def count(label: str, is_so: Callable[[ParticipantRow], object]) -> Sequence[object]:
        return label, *(sum(bool(is_so(row)) for row in group) for group in groups)

    def median_minutes(group: Rows) -> str:
        seconds = [row.seconds for row in group if row.status == "completed" and row.seconds is not None]
        return f"{median(seconds) / 60:.1f}" if seconds else "-"

    return [
        ("", *names, "total"),
        # A condition is given only at consent.
        ("arrived", *["-"] * len(names), len(rows)),
        count("consented", lambda row: row.condition),
        *[count("passed the check", lambda row: row.check_passed)] * bool(study.file.comprehension.questions),
        count("played every game", lambda row: row.games_ended == study.sessions),
        count("completed", lambda row: row.status == "completed"),
        ("median minutes", *map(median_minutes, groups)),
        ("",) * (len(groups) + 1),
        ("declined", *["-"] * len(names), sum(row.status == "declined" for row in rows)),
        count("active", lambda row: row.status == "active"),
        count("abandoned", lambda row: row.status == "abandoned"),
        count("screened out", lambda row: row.status == "screened_out"),
        *[count("released", lambda row: row.status == "released")] * bool(study.file.table),
        count("withdrawn", lambda row: row.status == "withdrawn"),
        count("flagged", lambda row: row.flags),
        count("excluded", lambda row: row.excluded),
    ]


def _line(study: Study, row: ParticipantRow) -> Sequence[object]:
    evidence = {
        "pasting": f"{row.pasted_chars} characters",
        "leaving": counted(row.blurs or 0, "time"),
        "fast": f"{row.fast_share or 0:.0%} of answers",
    }
    notes = [*["pilot"] * row.pilot, *(f"{flag}: {evidence[flag]}" for flag in row.flags)]
    if row.excluded:
        notes.append(f"excluded: {row.excluded_because}")
    minutes = "-" if row.seconds is None else f"{row.seconds / 60:.1f}"
    pay = "-" if row.pay is None else money(row.pay, replace(study.file.pay, currency=row.currency))
    return row.participant, row.condition or "-", row.status, minutes, pay, "; ".join(notes)


def _print_errors(everyone: Sequence[Participant]) -> None:
    errors = sorted((step.at, each.pseudonym, step.problem) for each in everyone for step in each.steps_of(Troubled))
    if errors:
        latest = f", the last {_ERRORS_SHOWN} of {len(errors)}" if len(errors) > _ERRORS_SHOWN else ""
        print(f"\nErrors that participants met{latest}:")
        print_columns(errors[-_ERRORS_SHOWN:])
