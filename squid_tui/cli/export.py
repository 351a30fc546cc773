"""`export`: a table, to a file or to standard output."""

import os
import stat
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from engine.errors import UsageError
from engine.store.store import Store
from squid_tui.cli import arguments
from squid_tui.exports.tables import Export, find_table
from squid_tui.exports.writers import write_csv, write_jsonl


def export(args: Namespace) -> int:
    table = find_table(args.table)
    target = Path(args.output).expanduser() if args.output not in (None, "-") else None
    is_csv = args.format == "csv" if args.format else not (target and target.suffix.lower() == ".jsonl")
    with Store(arguments.store_path(args), write=False) as store:
        if target and _is_a_store(target, store.path):
            raise UsageError(f"{target} is a store, and would be lost. Name another file with --output.")
        rows = Export(store, table)
        try:
            with _opened(target, is_csv) as output:
                (write_csv if is_csv else write_jsonl)(rows.columns, rows.rows(), output)
        except BrokenPipeError:
            raise
        except OSError as error:
            raise UsageError(f"Cannot write {target or 'the output'}: {error.strerror}.") from None
    return 0


def _is_a_store(target: Path, store: Path) -> bool:
    if target.resolve() in (Path(f"{store.resolve()}{suffix}") for suffix in ("", "-wal", "-shm")):
        return True
    if not (target.is_file() and os.access(target, os.R_OK)):
        return False
    with target.open("rb") as file:
        return file.read(15) == b"SQLite format 3"


@contextmanager
def _opened(target: Path | None, is_csv: bool) -> Iterator[TextIO]:
    """A CSV file starts with a byte order mark, or Excel misreads it. A pipe gets none."""
    file_encoding = "utf-8-sig" if is_csv else "utf-8"
    if target is None:
        descriptor = sys.stdout.fileno()
        encoding = file_encoding if stat.S_ISREG(os.fstat(descriptor).st_mode) else "utf-8"
        with open(descriptor, "w", encoding=encoding, newline="", closefd=False) as output:
            yield output
    elif target.exists() and not target.is_file():
        with target.open("w", encoding="utf-8", newline="") as output:
            yield output
    else:
        # An export that fails leaves the earlier one whole.
        target = target.resolve()
        partial = target.with_name(f".{target.name}.{os.getpid()}")
        try:
            with partial.open("w", encoding=file_encoding, newline="") as output:
                yield output
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)
