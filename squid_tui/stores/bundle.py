"""A paper's supplement, as one zip file: the tables, and all that is needed to read them and to play them again."""

import json
import platform
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack
from importlib import metadata, resources
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile

import msgspec

from engine.errors import UsageError
from engine.store.store import Store
from engine.text import without_urls
from squid_tui import __version__
from squid_tui.exports.codebook import codebook
from squid_tui.exports.export import table_columns
from squid_tui.exports.selection import Selection
from squid_tui.exports.stored import Row
from squid_tui.exports.tables import all_tables
from squid_tui.exports.writers import csv_row_writer
from squid_tui.plugins import ENTRY_POINT_GROUP
from squid_tui.stores.designs import Designs, file_name
from squid_tui.stores.text_sources import TextSources
from squid_tui.stores.withholding import HumanText, Secrets, participant_without_text
from squid_tui.study.definition import Study
from squid_tui.study.participants_table import PARTICIPANTS, exported_participants
from squid_tui.study.records import Records

_LIBRARIES = ("numpy", "pandas", "scipy", "statsmodels", "matplotlib", "tiktoken", "litellm")
# The rest of a study's file has its recruiter's ids and its completion codes.
_PUBLIC_TERMS = ("study", "settings", "conditions", "pay", "comprehension", "before", "after", "flags", "table")
_WITHHELD = (
    "In sessions that people played, free text reads `(withheld)`: what they typed, and the other seats' prompts and "
    "replies, which may quote it. Their moves, timings and token counts are whole."
)
_INCLUDED = "It includes the free text that people typed, but for sessions with someone who withdrew or was erased."


class Written(NamedTuple):
    sessions: int
    with_people: int


class _TableFiles:
    """Opens a table's file at its first row, so that an empty table has none."""

    def __init__(self, folder: Path, columns: Mapping[str, Sequence[str]], stack: ExitStack, secrets: Secrets) -> None:
        self._folder, self._columns, self._stack, self._secrets = folder, columns, stack, secrets
        self.writers: dict[str, Any] = {}

    def write(self, table: str, row: Row) -> None:
        columns = self._columns[table]
        if table not in self.writers:
            file = (self._folder / f"{table}.csv").open("w", encoding="utf-8-sig", newline="")
            self.writers[table] = csv_row_writer(columns, self._stack.enter_context(file))
        self.writers[table](dict.fromkeys(columns) | self._secrets.removed_from_row(row))


def _studies(store: Store, selection: Selection, people: Sequence[Row]) -> dict[str, Study]:
    """Those with a session here. All their participants are listed, as in the report."""
    players = {each.header.player for each in selection.headers()}
    names = {row["study"] for row in people if not selection.filters or row["study"] in players}
    with store.reading() as db:
        return {name: Records(db).current(name)[1] for name in sorted(names)}


def _study_file(study: Study) -> dict[str, Any]:
    terms = {key: value for key, value in msgspec.to_builtins(study.file).items() if key in _PUBLIC_TERMS}
    fingerprints = {name: study.fingerprint(name) for name in study.conditions}
    return terms | {"fingerprints": fingerprints, "consent": study.consent, "debrief": study.debrief}


def _versions(games: set[str], releases: set[str]) -> dict[str, Any]:
    packages = (each for each in metadata.entry_points(group=ENTRY_POINT_GROUP) if each.name in games)
    return {
        "squid-tui": __version__,
        "python": platform.python_version(),
        "played_with": sorted(releases),
        "games": {each.name: f"{each.dist.name} {each.dist.version}" for each in packages if each.dist},
        "libraries": {name: metadata.version(name) for name in _LIBRARIES},
    }


def _json(value: Any) -> str:
    return json.dumps(value, indent=1, ensure_ascii=False) + "\n"


def _documents(designs: Designs, studies: Mapping[str, Study], secrets: Secrets) -> Iterator[tuple[str, str]]:
    yield from designs.files.items()
    for name, text in designs.design_files():
        yield name, without_urls(text) if name == "squid.toml" else text
    yield "designs/conditions.json", _json(designs.conditions)
    for name, study in studies.items():
        yield f"designs/study-{file_name(name)}.json", _json(secrets.removed(_study_file(study)))
    yield (
        "codebook.md",
        codebook("The columns of the files in `tables`. Flags are 0 or 1, and what is unknown is empty."),
    )


def write_bundle(store: Store, target: Path, where: Sequence[str], *, with_human_text: bool) -> Written:
    selection, designs, people = Selection(store, where), Designs(), list(exported_participants(store))
    studies = _studies(store, selection, people)
    withdrawn = {row["participant"] for row in people if row["status"] == "withdrawn"}
    seats = (seat for each in selection.headers() for seat in each.header.seats.values())
    secrets = Secrets(store, (seat.api_base for seat in seats if seat.api_base))
    exported, sources = all_tables(), TextSources(store)
    columns = {name: table_columns(table, selection) for name, table in exported.items()}
    sessions, with_people, games, releases = 0, 0, set(), set()
    with TemporaryDirectory() as scratch, ZipFile(target, "w", ZIP_DEFLATED) as archive:
        with ExitStack() as stack:
            files = _TableFiles(Path(scratch), columns, stack, secrets)
            for session in selection.sessions():
                header, is_peoples = session.header, sources.has_people(session.log)
                may_quote = with_human_text and not sources.has_withdrawal(session.log)
                text = HumanText(session) if is_peoples and not may_quote else None
                sessions, with_people = sessions + 1, with_people + is_peoples
                games.add(header.game)
                releases.add(header.release)
                designs.add(header, store.condition(header.fingerprint), with_edits=text is None)
                shared = session.shared_columns()
                # Of someone who withdrew there is only what the report needs to count them.
                for name in ["sessions"] if sources.is_withdrawn_persons_own(session.log) else exported:
                    for own in exported[name].rows(session):
                        files.write(name, shared | (text.withheld(name, own) if text else own))
            for row in (each for each in people if each["study"] in studies):
                shown = row if with_human_text else participant_without_text(row, studies[row["study"]])
                files.write(PARTICIPANTS, shown | ({"answers": {}} if row["participant"] in withdrawn else {}))
        if not sessions:
            raise UsageError(f"{store.path} has no session to bundle.")
        tables = [f"tables/{name}.csv" for name in files.writers]
        for name in tables:
            archive.write(Path(scratch, Path(name).name), name)
        readme = resources.files("squid_tui.stores").joinpath("bundle_readme.md").read_text("utf-8")
        human_text = "" if not with_people else _INCLUDED if with_human_text else _WITHHELD
        chosen = f", chosen by `{' '.join(f'--where {each}' for each in where)}`" if where else ""
        facts = {"sessions": f"{sessions:,}", "version": __version__, "tables": " ".join(tables)}
        archive.writestr("README.md", secrets.removed(readme.format(**facts, chosen=chosen, human_text=human_text)))
        archive.writestr("versions.json", _json(_versions(games, releases)))
        for name, content in _documents(designs, studies, secrets):
            archive.writestr(name, content)
    return Written(sessions, with_people)
