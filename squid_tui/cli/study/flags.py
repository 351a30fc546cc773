"""The subcommands of `study`. Kept apart from their code, so that no other command loads it."""

from argparse import ArgumentParser
from collections.abc import Callable
from pathlib import Path

from engine.template_files import ENGLISH, LANGUAGES
from squid_tui.plugins import DEFAULT_GAME


def add_address(parser: ArgumentParser, visitors: str) -> None:
    parser.add_argument("--host", default="127.0.0.1", help="the address to listen on (default: this machine only)")
    parser.add_argument("--port", default="8000", metavar="N", help="default: 8000")
    parser.add_argument("--public-url", metavar="URL", help=f"the address that {visitors} open, behind a proxy")


def add_study_commands(study: ArgumentParser, add_store: Callable[[ArgumentParser], None]) -> None:
    commands = study.add_subparsers(dest="subcommand", metavar="COMMAND", required=True)

    def command(name: str, summary: str, *, has_file: bool = True) -> ArgumentParser:
        parser = commands.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.")
        if has_file:
            about = "the study file (default: study.toml)"
            parser.add_argument("file", nargs="?", type=Path, default=Path("study.toml"), metavar="FILE", help=about)
        add_store(parser)
        return parser

    def add_pilot(parser: ArgumentParser) -> None:
        parser.add_argument("--pilot", action="store_true", help="those who begin now count for nothing")

    init = command("init", "write a study file, and consent and debrief texts, to start from")
    init.add_argument("--game", default=DEFAULT_GAME, metavar="GAME", help=f"default: {DEFAULT_GAME}")
    init.add_argument("--language", default=ENGLISH, choices=LANGUAGES, help="what participants read (default: en)")

    command("check", "validate a study, play it through with bots, and show what a person will face")

    add_pilot(command("lab", "seat one participant after another at this terminal"))

    serve = command("serve", "seat participants in their browsers")
    add_address(serve, "participants")
    serve.add_argument("--links", default="0", metavar="N", help="print this many new one-time links")
    add_pilot(serve)

    command("status", "show who has come how far, with times, flags and pay")
    bonuses = command("bonuses", "write what is owed, in Prolific's format for bulk bonuses")
    bonuses.add_argument("--pilot", action="store_true", help="what the pilots are owed instead")

    erase = command("erase", "remove all of one participant's data, for good", has_file=False)
    erase.add_argument("participant", metavar="PARTICIPANT", help="their pseudonym, or their Prolific id")
