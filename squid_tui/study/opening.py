"""All that happens before `study lab` or `study serve` admits anyone."""

import asyncio
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager

from engine.store.store import Store
from squid_tui.cli import arguments
from squid_tui.cli.dispatch import complain
from squid_tui.sessions import Cast
from squid_tui.study.cautions import cautions
from squid_tui.study.loading import load_study
from squid_tui.study.roster import Roster
from squid_tui.study.terms import Study
from squid_tui.toml_files import blaming


def check_company(study: Study) -> None:
    """Finds a missing key or provider. It calls no model."""

    async def open_and_close() -> None:
        cast = Cast()
        await cast.open(filter(None, [study.company]))
        await cast.close()

    with blaming("study.company"):
        asyncio.run(open_and_close())


def warn(args: Namespace, study: Study) -> bool:
    """Repeats the cautions of `study check` where real people will come. Returns whether there were any."""
    found = [] if args.pilot else cautions(study, args.file.parent)
    for caution in found:
        complain(f"Warning: {caution}")
    return bool(found)


@contextmanager
def opened(args: Namespace) -> Iterator[tuple[Study, Roster]]:
    study = load_study(args.file)
    with blaming(args.file):
        check_company(study)
    with Store(arguments.store_path(args)) as store:
        with blaming(args.file):
            roster = Roster.open(store, study, pilot=args.pilot)
        yield study, roster
