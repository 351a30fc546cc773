"""`list`: the stored sessions, oldest first."""

from argparse import Namespace

from rich.cells import cell_len, set_cell_size

from engine.store.store import Store
from squid_tui.cli import arguments
from squid_tui.summaries import COLUMNS, summary


def list_sessions(args: Namespace) -> int:
    path = arguments.store_path(args)
    rows = []
    if path.exists():
        with Store(path, write=False) as store:
            rows = [summary(header, ending) for header, ending in store.sessions()]
    if not rows:
        print(f"No sessions in {path} yet. Start one with `squid-tui play`.")
        return 0
    widths = [max(map(cell_len, column)) for column in zip(COLUMNS, *rows, strict=True)]
    for row in (COLUMNS, *rows):
        print("  ".join(map(set_cell_size, row, widths)).rstrip())
    return 0
