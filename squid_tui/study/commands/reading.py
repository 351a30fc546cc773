"""Opens the store of a study that is under way."""

from argparse import Namespace

from engine.errors import UsageError
from engine.store.store import Store
from squid_tui.cli import arguments


def existing_store(args: Namespace) -> Store:
    if not (path := arguments.store_path(args)).exists():
        raise UsageError(
            f"There is no store at {path}. Begin with `study lab` or `study serve`, or name one with --db."
        )
    return Store(path, write=False)
