"""`store merge`, `store discard` and `store bundle`."""

from argparse import Namespace
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING

from engine.errors import UsageError, listing, quoted
from engine.store.marks import discard_reasons, set_discarded
from engine.store.store import Store
from engine.text import one_line
from squid_tui.cli import arguments
from squid_tui.cli.dispatch import complain
from squid_tui.cli.files import bundle_path, replacing_file
from squid_tui.exports.selection import Selection

if TYPE_CHECKING:
    from squid_tui.stores.merge import Fate, Merged

MAX_REASON_CHARS = 200
_FATES: dict["Fate", str] = {
    "added": "added",
    "continued": "played further there, and brought up to date",
    "present": "already here",
    "set_aside": "set aside, since this store has its own play of them",
    "erased": "left out, since someone in them was erased",
}


def _sessions(count: int) -> str:
    return f"{count:,} session{'s' * (count != 1)}"


def _print_merged(source: Path, merged: "Merged", db_flag: str) -> None:
    counts = {words: merged.sessions[fate] for fate, words in _FATES.items() if fate in merged.sessions}
    print(f"{one_line(str(source))}: {_sessions(merged.sessions.total())}.")
    for words, count in counts.items():
        print(f"  {count:,} {words}")
    people = merged.people
    if people.added:
        print(f"  Participants added: {people.added:,}.")
    if people.set_aside:
        print(f"  Participants set aside, since they took part here too: {listing(sorted(people.set_aside), 'and')}.")
    for each in people.to_erase:
        complain(f"{each} was erased from {source}, and is still here. Run `squid-tui study erase {each}{db_flag}`.")


def merge(args: Namespace) -> int:
    from squid_tui.adapters.inspect_logs import LOG_SUFFIXES, as_store
    from squid_tui.stores.merge import merge as merge_into

    target, paths = arguments.store_path(args), [Path(each).expanduser() for each in args.stores]
    for path in paths:
        if not path.is_file():
            raise UsageError(f"There is no store at {path}.")
        if target.exists() and path.samefile(target):
            raise UsageError(f"{path} is the store that is merged into. Name only the others, or another with --db.")
    unknown, is_done = 0, True
    with ExitStack() as stack:
        # All are opened first, so that a wrong file changes nothing.
        files = [stack.enter_context(as_store(path)) if path.suffix.lower() in LOG_SUFFIXES else path for path in paths]
        sources = [stack.enter_context(Store(file, write=False)) for file in files]
        store = stack.enter_context(Store(target))
        for path, source in zip(paths, sources, strict=True):
            merged = merge_into(store, source)
            _print_merged(path, merged, arguments.store_flag(args))
            unknown, is_done = merged.people.unknown_erasures, is_done and not merged.people.to_erase
    if unknown:
        complain(
            f"Warning: older erasures, made before stores kept a hash of the pseudonym: {unknown:,}. If the other "
            "store still had those people, they are back. Check your own records, and erase them again."
        )
    return int(not is_done)


def _reason(given: str | None) -> str:
    from squid_tui.reports.tables.cells import REASON

    # The report reads "n/a" and its like as an empty cell.
    if not REASON(reason := one_line(given or "")) or len(reason) > MAX_REASON_CHARS:
        example = "--reason 'wrong API key'"
        raise UsageError(f"Say why, in up to {MAX_REASON_CHARS} characters, such as {example}. The report shows it.")
    return reason


def discard(args: Namespace) -> int:
    if not args.where:
        raise UsageError("Choose the sessions with --where, such as --where run=NAME. `list --where` shows them first.")
    if args.undo and args.reason is not None:
        raise UsageError("--undo takes no --reason.")
    reason, path = None if args.undo else _reason(args.reason), arguments.store_path(args)
    with Store(path, write=False) as store:
        chosen, before = Selection(store, args.where).ids or [], discard_reasons(store)
    if changed := [each for each in chosen if before.get(each) != reason]:
        with Store(path) as store:
            set_discarded(store, changed, reason)
    same = len(chosen) - len(changed)
    if reason:
        print(f"Discarded {_sessions(len(changed))}: {quoted(reason, 200)}." + f" {same:,} already were." * bool(same))
        print("They stay in the store and in exports, and count in no figure. --undo in place of --reason undoes it.")
    else:
        print(f"Restored {_sessions(len(changed))}." + f" {same:,} had not been discarded." * bool(same))
    return 0


def bundle(args: Namespace) -> int:
    from squid_tui.stores.bundle import write_bundle

    target = bundle_path(args.file, path := arguments.store_path(args))
    with Store(path, write=False) as store, replacing_file(target) as partial:
        written = write_bundle(store, partial, args.where, with_human_text=args.include_human_text)
    print(f"Wrote {target}, with {_sessions(written.sessions)}. Its README.md says how to remake the report.")
    if written.with_people:
        kept = "includes what they typed" if args.include_human_text else "leaves out what they typed"
        print(f"People played in {written.with_people:,} of them, and the bundle {kept}.")
    return 0
