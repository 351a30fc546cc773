"""`list`: the stored sessions, oldest first."""

from argparse import Namespace

from engine.store.store import Store
from squid_tui.cli import arguments
from squid_tui.cli.columns import print_columns
from squid_tui.sessions.summaries import COLUMNS, summary


def list_sessions(args: Namespace) -> int:
    path = arguments.store_path(args)
    rows = []
    if path.exists():
        with Store(path, write=False) as store:
            rows = [summary(header, ending) for header, ending in store.sessions()]
    if not rows:
        print(f"No sessions in {path} yet. Start one with `squid-tui play`.")
        return 0
    print_columns([COLUMNS, *rows])
    return 0
