"""`list`: the stored sessions, oldest first."""

from argparse import Namespace

from engine.store.store import Store
from squid_tui.cli import arguments
from squid_tui.cli.columns import print_columns
from squid_tui.cli.found_asks import list_asks
from squid_tui.exports.selection import Selection
from squid_tui.exports.stored import StoredSession
from squid_tui.sessions.summaries import COLUMNS, summary

_MARKS = ("run", "retry_of", "discarded")
_HEADINGS = (*COLUMNS, *_MARKS)


def _row(session: StoredSession) -> tuple[str, ...]:
    origin = session.origin()
    return *summary(session.header, session.ending), *(origin[name] or "" for name in _MARKS)


def list_sessions(args: Namespace) -> int:
    path = arguments.store_path(args)
    rows = []
    if path.exists():
        with Store(path, write=False) as store:
            selection = Selection(store, args.where, "asks", prefer_sessions=True)
            if args.search is not None or selection.row_filters:
                return list_asks(args, selection)
            rows = [_row(each) for each in selection.headers()]
    if not rows:
        print(f"No sessions in {path} yet. Start one with `squid-tui play`.")
        return 0
    # A mark that no session has gets no column.
    shown = [place for place, _ in enumerate(_HEADINGS) if place < len(COLUMNS) or any(row[place] for row in rows)]
    print_columns([[row[place] for place in shown] for row in (_HEADINGS, *rows)])
    return 0
