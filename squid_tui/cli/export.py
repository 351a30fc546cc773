"""`export`: a table, to a file or to standard output."""

import os
import stat
import sys
from argparse import Namespace
from itertools import chain, islice
from pathlib import Path

from engine.errors import UsageError
from engine.store.store import Store
from squid_tui.cli import arguments
from squid_tui.cli.files import check_export_path, replacing
from squid_tui.exports.export import Export
from squid_tui.exports.tables import find_table
from squid_tui.exports.writers import write_csv, write_jsonl


def export(args: Namespace) -> int:
    table = find_table(args.table).name
    target = Path(args.output).expanduser() if args.output not in (None, "-") else None
    is_csv = args.format == "csv" if args.format else not (target and target.suffix.lower() == ".jsonl")
    if target:
        check_export_path(target, arguments.store_path(args), "csv" if is_csv else "jsonl")
    write = write_csv if is_csv else write_jsonl
    # A CSV file starts with a byte order mark, or Excel misreads it. A pipe gets none.
    is_file = target is not None or stat.S_ISREG(os.fstat(sys.stdout.fileno()).st_mode)
    encoding = "utf-8-sig" if is_csv and is_file else "utf-8"
    with Store(arguments.store_path(args), write=False) as store:
        chosen = Export(store, table, args.where)
        # A selection that matches nothing is refused before anything is written.
        rows = chosen.rows()
        first = list(islice(rows, 1))
        try:
            with (
                replacing(target, encoding)
                if target
                else open(sys.stdout.fileno(), "w", encoding=encoding, newline="", closefd=False)
            ) as output:
                write(chosen.columns, chain(first, rows), output)
        except BrokenPipeError:
            raise
        except OSError as error:
            raise UsageError(f"Cannot write the output: {error.strerror}.") from None
    return 0
