"""Opens a study and its store, before a subcommand uses them."""

import asyncio
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager

from engine.errors import UsageError
from engine.store.store import Store
from squid_tui.cli import arguments
from squid_tui.cli.dispatch import complain
from squid_tui.sessions.playing import SeatFactory
from squid_tui.sessions.toml_files import blaming
from squid_tui.study.admission import Admission
from squid_tui.study.definition import Study
from squid_tui.study.loading import load_study
from squid_tui.study.warnings import cautions


def check_company(study: Study) -> None:
    """Finds a missing key or provider. It calls no model."""

    async def open_and_close() -> None:
        seat_factory = SeatFactory()
        await seat_factory.open(filter(None, [study.company]))
        await seat_factory.close()

    with blaming("study.company"):
        asyncio.run(open_and_close())


def warn(args: Namespace, study: Study) -> bool:
    """Repeats the cautions of `study check` where real people will come. Returns whether there were any."""
    found = [] if args.pilot else cautions(study, args.file.parent, arguments.store_path(args))
    for caution in found:
        complain(f"Warning: {caution}")
    return bool(found)


@contextmanager
def opened(args: Namespace) -> Iterator[tuple[Study, Admission]]:
    study = load_study(args.file)
    with blaming(args.file):
        check_company(study)
    with Store(arguments.store_path(args)) as store:
        with blaming(args.file):
            admission = Admission.open(store, study, pilot=args.pilot)
        yield study, admission


def existing_store(args: Namespace) -> Store:
    if not (path := arguments.store_path(args)).exists():
        raise UsageError(
            f"There is no store at {path}. Begin with `study lab` or `study serve`, or name one with --db."
        )
    return Store(path, write=False)
