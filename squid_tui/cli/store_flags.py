"""The subcommands of `store`. Kept apart from their code, so that no other command loads it."""

from argparse import ArgumentParser
from collections.abc import Callable

AddFlag = Callable[[ArgumentParser], None]


def add_store_commands(store: ArgumentParser, add_store: AddFlag, add_where: AddFlag) -> None:
    commands = store.add_subparsers(dest="subcommand", metavar="COMMAND", required=True)

    def command(name: str, summary: str) -> ArgumentParser:
        parser = commands.add_parser(name, help=summary, description=f"{summary.capitalize()}.")
        add_store(parser)
        return parser

    merge = command("merge", "bring other stores' sessions and participants into this one")
    merge.add_argument(
        "stores", nargs="+", metavar="OTHER.db", help="stores, or logs of Inspect AI; these are only read"
    )

    discard = command("discard", "take mistaken sessions out of every figure, without deleting them")
    add_where(discard)
    discard.add_argument("--reason", metavar="TEXT", help="why; the report shows it")
    discard.add_argument("--undo", action="store_true", help="count these sessions again")

    bundle = command("bundle", "write a paper's supplement: tables, codebook, designs, templates and versions")
    bundle.add_argument("file", metavar="FILE.zip")
    add_where(bundle)
    bundle.add_argument("--include-human-text", action="store_true", help="also include what people typed")
