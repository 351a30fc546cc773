"""`list` for asks: those that hold a text, or match `--where`, each with the command that opens it."""

import shlex
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import suppress

from engine.errors import SquidError, UsageError
from engine.records import Attempt
from engine.store.search_index import Search, folded, unindexed_sessions, update_index
from engine.store.store import Store, leaving_out_if_damaged
from engine.text import one_line
from squid_tui.cli import arguments
from squid_tui.exports.selection import Selection

MAX_SEARCH_CHARS = 1000
_AROUND = 50
# Fewer sessions than this are read in less time than it takes to index them.
_WORTH_INDEXING = 100

Hit = tuple[str, Attempt, str]


def _excerpt(text: str, wanted: str) -> str:
    text = " ".join(text.split())
    # Folding can change a text's length, so this is only near the place.
    start = max(0, folded(text).find(wanted) - _AROUND) if wanted else max(0, len(text) - 2 * _AROUND)
    end = start + len(wanted) + 2 * _AROUND
    return f"{'…' * bool(start)}{text[start:end]}{'…' * (end < len(text))}"


def _catch_up(store: Store) -> None:
    """A store of an older format is not upgraded for this, and one that cannot be written is read whole."""
    if store.is_current and len(missing := unindexed_sessions(store)) >= _WORTH_INDEXING:
        with suppress(SquidError), Store(store.path) as writable:
            print(f"Indexing {len(missing):,} sessions, once.", file=sys.stderr)
            update_index(writable)


def _searched(selection: Selection, text: str) -> Iterator[Hit]:
    if not 0 < len(folded(text)) <= MAX_SEARCH_CHARS:
        raise UsageError(f"--search needs a text of 1 to {MAX_SEARCH_CHARS:,} characters.")
    _catch_up(selection.store)
    search, chosen = Search(selection.store, text), None if selection.ids is None else set(selection.ids)
    for session in search.sessions:
        if chosen is None or session in chosen:
            with leaving_out_if_damaged(session):
                hits = list(search.hits(session))
                if hits and selection.row_filters:
                    kept = {(each.key, each.number) for each in selection.attempts(selection.session(session))}
                    hits = [hit for hit in hits if (hit[0].key, hit[0].number) in kept]
                yield from (
                    (session, each, f"{place}: {_excerpt(found, search.wanted)}") for each, place, found in hits
                )


def _selected(selection: Selection) -> Iterator[Hit]:
    for session in selection.sessions():
        for attempt in selection.attempts(session):
            said = attempt.exchange.reply if attempt.exchange else attempt.reasoning
            yield session.header.id, attempt, f"{attempt.problem or ''} «{_excerpt(said, '')}»".strip()
    selection.check_rows()


def list_asks(args: Namespace, selection: Selection) -> int:
    store, count = arguments.store_flag(args), 0
    for session, attempt, words in _selected(selection) if args.search is None else _searched(selection, args.search):
        count += 1
        again = f", try {attempt.number}" if attempt.number > 1 else ""
        print(f"{one_line(attempt.player)}{again} · {one_line(words)}")
        print(f"    squid-tui replay {session} --at {one_line(shlex.quote(attempt.key.address))}{store}")
    print(f"{count:,} found." if count else "Nothing was found.", file=sys.stderr)
    return 0
